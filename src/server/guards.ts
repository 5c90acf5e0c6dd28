// What every request passes before a route sees it.
import { isIP } from "node:net";
import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { Failure, type FailureCode } from "../host/failure.ts";
import type { Context } from "../operations/context.ts";
import type { Service } from "./service.ts";

const BODY_MAX_BYTES = 16 * 1024 * 1024;

/** What `requireToken` leaves for the routes behind it. */
export interface Authorised {
  Variables: { context: Context };
}

const STATUSES = { invalid: 400, forbidden: 403, not_found: 404, conflict: 409, unavailable: 503 } as const;

export const statusOf = (code: FailureCode) => STATUSES[code];

/** A page on another site can point its own name at this address. It cannot do that with a bare address. */
export function checkHostAndOrigin(allowed: string[]): MiddlewareHandler {
  const names = new Set(["localhost", ...allowed].map((name) => URL.parse(`http://${name}`)?.hostname));
  return async ({ req }, next) => {
    const asked = URL.parse(`http://${req.header("host") ?? ""}`);
    if (!asked || !(names.has(asked.hostname) || isIP(asked.hostname.replace(/^\[|\]$/g, "")))) {
      throw new Failure("forbidden", "This server does not answer to that host name. See `serve --allowed-host`.");
    }
    const origin = req.header("origin");
    if (origin !== undefined && URL.parse(origin)?.host !== asked.host) {
      throw new Failure("forbidden", "Requests from other sites' pages are refused.");
    }
    await next();
  };
}

export const limitBody: MiddlewareHandler = bodyLimit({
  maxSize: BODY_MAX_BYTES,
  onError() {
    throw new HTTPException(413, { message: `A request's body is at most ${BODY_MAX_BYTES / 1024 / 1024} MiB.` });
  },
});

export const requireToken =
  (service: Service): MiddlewareHandler<Authorised> =>
  async (http, next) => {
    const viewer = await service.viewerOf(/^Bearer +(\S+)/i.exec(http.req.header("authorization") ?? "")?.[1]);
    if (!viewer) throw new HTTPException(401, { message: "Send a valid token as `Authorization: Bearer <token>`." });
    http.set("context", await service.contextFor(viewer));
    await next();
  };
