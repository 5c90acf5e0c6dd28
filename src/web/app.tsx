// The web view: pages rendered here, with no script. docs/web.md describes it.

import { type ErrorHandler, Hono } from "hono";
import { csrf } from "hono/csrf";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { Failure } from "../host/failure.ts";
import { describeProblem } from "../host/problems.ts";
import { inStep } from "../operations/in-step.ts";
import type { Pages } from "../server/app.ts";
import { type Authorised, statusOf } from "../server/guards.ts";
import { logError } from "../server/log.ts";
import type { Service } from "../server/service.ts";
import { ICON, STYLESHEET } from "./assets.ts";
import { Heading, Layout } from "./parts/layout.tsx";
import { Reason } from "./parts/text.tsx";
import { editorRoutes } from "./routes/editor.tsx";
import { historyRoutes } from "./routes/history.tsx";
import { noteRoutes } from "./routes/notes.tsx";
import { showProject } from "./routes/project.tsx";
import { showProjects } from "./routes/projects.tsx";
import { showSearch } from "./routes/search.tsx";
import { sessionRoutes } from "./routes/sessions.tsx";
import { signInRoutes } from "./routes/sign-in.tsx";
import { wikiRoutes } from "./routes/wiki.tsx";
import { HOME, PROJECT_ROUTE } from "./urls.ts";

const HEADERS = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'"],
    formAction: ["'self'"],
    baseUri: ["'none'"],
    frameAncestors: ["'none'"],
  },
  // With none at all, a browser posts our own forms with `Origin: null`.
  referrerPolicy: "same-origin",
  xFrameOptions: "DENY",
  strictTransportSecurity: false,
});

const showError: ErrorHandler = (error, http) => {
  const status = error instanceof Failure ? statusOf(error.code) : error instanceof HTTPException ? error.status : 500;
  if (status === 500) logError("a page failed", error);
  const title = status === 404 ? "Not found" : status === 500 ? "Something went wrong" : "That did not work";
  const reason = status === 500 ? "The server's log says why." : describeProblem(error.message) || "It was refused.";
  return http.html(
    <Layout title={title}>
      <Heading title={title} />
      <div class="stack narrow">
        <Reason of={reason} />
        <a href={HOME}>All projects</a>
      </div>
    </Layout>,
    status,
  );
};

function createWeb(service: Service): Hono<Authorised> {
  const web = new Hono<Authorised>().onError(showError).use(HEADERS, csrf());
  for (const { route, type, text } of [STYLESHEET, ICON]) {
    web.get(route, (http) =>
      http.body(text, 200, { "Content-Type": type, "Cache-Control": "max-age=31536000, immutable" }),
    );
  }
  return web
    .use((http, next) => {
      // What has been deleted must not live on in the browser's cache.
      http.header("Cache-Control", "no-store");
      return next();
    })
    .route("/", signInRoutes(service))
    .use(({ var: { context } }, next) => (context.store.user ? next() : inStep(context, next)))
    .get("/", showProjects)
    .get("/search", showSearch)
    .get(PROJECT_ROUTE, showProject)
    .get(`${PROJECT_ROUTE}/search`, showSearch)
    .route(PROJECT_ROUTE, sessionRoutes)
    .route(PROJECT_ROUTE, noteRoutes)
    .route(PROJECT_ROUTE, wikiRoutes)
    .route(PROJECT_ROUTE, editorRoutes)
    .route(PROJECT_ROUTE, historyRoutes)
    .all("*", (http) => {
      const { pathname, search } = new URL(http.req.url);
      if (pathname.endsWith("/")) return http.redirect(pathname.slice(0, -1) + search);
      throw new Failure("not_found", "There is no page at this address.");
    });
}

export const pages: Pages = (service) =>
  new Hono<Authorised>().get("/", (http) => http.redirect(HOME)).route(HOME, createWeb(service));
