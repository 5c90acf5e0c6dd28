import { type ErrorHandler, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { version } from "../../package.json";
import { Failure } from "../host/failure.ts";
import { describeProblem } from "../host/problems.ts";
import { metaValue } from "../store/meta.ts";
import { apiRoutes } from "./api.ts";
import { type Authorised, checkHostAndOrigin, limitBody, requireToken, statusOf } from "./guards.ts";
import { logError } from "./log.ts";
import { serveMcp } from "./mcp.ts";
import type { Service } from "./service.ts";
import { syncRoutes } from "./sync.ts";
import { upkeep } from "./upkeep.ts";

const answerError: ErrorHandler = (error, http) => {
  if (error instanceof Failure) return http.json({ error: describeProblem(error.message) }, statusOf(error.code));
  if (error instanceof HTTPException) {
    if (error.status === 401) http.header("WWW-Authenticate", "Bearer");
    if (error.status === 429) http.header("Retry-After", "1");
    return http.json({ error: error.message }, error.status);
  }
  logError(`${http.req.method} failed`, error);
  return http.json({ error: "The server failed. Its log says why." }, 500);
};

/** Routes for a browser. They come before the token is asked for, and so must sign their visitors in themselves. */
export type Pages = (service: Service) => Hono<Authorised>;

export function createApp(service: Service, allowedHosts: string[], pages?: Pages): Hono<Authorised> {
  const app = new Hono<Authorised>().onError(answerError);
  app.get("/healthz", async (http) => {
    await metaValue((await service.context()).store, "version");
    return http.json({ status: "ok", version });
  });
  app.use(checkHostAndOrigin(allowedHosts), limitBody);
  if (pages) app.route("/", pages(service));
  app.use(requireToken(service));
  const settleSoon = upkeep(service.context);
  // The last run may have ended between taking a deletion and clearing its text from the files.
  settleSoon();
  app.post("*", (_, next) => next().finally(settleSoon));
  app.route("/sync", syncRoutes);
  app.route("/api/v1", apiRoutes);
  app.all("/mcp", serveMcp);
  app.all("*", () => {
    throw new Failure("not_found", "There is nothing at this address.");
  });
  return app;
}
