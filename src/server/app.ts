import { type ErrorHandler, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { version } from "../../package.json";
import { Failure, messageOf } from "../host/failure.ts";
import { describeProblem } from "../host/problems.ts";
import { metaValue } from "../store/meta.ts";
import { createWeb } from "../web/app.tsx";
import { HOME } from "../web/urls.ts";
import { checkHostAndOrigin, limitBody, requireToken, statusOf } from "./guards.ts";
import type { Service } from "./service.ts";

const answerError: ErrorHandler = (error, http) => {
  if (error instanceof Failure) return http.json({ error: describeProblem(error.message) }, statusOf(error.code));
  if (error instanceof HTTPException) {
    if (error.status === 401) http.header("WWW-Authenticate", "Bearer");
    if (error.status === 429) http.header("Retry-After", "1");
    return http.json({ error: error.message }, error.status);
  }
  console.error(`ai-memory: ${http.req.method} failed: ${describeProblem(messageOf(error))}`);
  return http.json({ error: "The server failed. Its log says why." }, 500);
};

export function createApp(service: Service, allowedHosts: string[]): Hono {
  const app = new Hono().onError(answerError);
  app.get("/healthz", async (http) => {
    await metaValue(service.context.store, "version");
    return http.json({ status: "ok", version });
  });
  app.use(checkHostAndOrigin(allowedHosts), limitBody);
  app.get("/", (http) => http.redirect(HOME));
  app.route(HOME, createWeb(service));
  app.all("*", requireToken(service), () => {
    throw new Failure("not_found", "There is nothing at this address.");
  });
  return app;
}
