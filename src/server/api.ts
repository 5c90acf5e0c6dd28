// The operations that only read, as JSON. Their inputs are the query string's parameters.
import { Hono } from "hono";
import { z } from "zod";
import { showHandoff } from "../operations/handoff/threads.ts";
import { listNotes } from "../operations/notes.ts";
import { type Operation, parseInput } from "../operations/operation.ts";
import { listRecentPages, readPage } from "../operations/pages/read.ts";
import { readObservations } from "../operations/projects/observations.ts";
import { listProjects } from "../operations/projects/projects.ts";
import { listSessions } from "../operations/projects/sessions.ts";
import { search } from "../operations/search.ts";
import type { Authorised } from "./guards.ts";

const ROUTES: Record<string, Operation> = {
  "/projects": listProjects,
  "/search": search,
  "/projects/:project/search": search,
  "/projects/:project/notes": listNotes,
  "/projects/:project/pages": listRecentPages,
  "/projects/:project/pages/:path{.+}": readPage,
  "/projects/:project/sessions": listSessions,
  "/projects/:project/sessions/:session_id": readObservations,
  "/projects/:project/handoffs/:id": showHandoff,
};

/** What is not a number or a flag is left as it is, for the operation to refuse. */
function typed(type: unknown, values: string[]): unknown {
  const [value = ""] = values;
  if (type === "array") return values;
  if (type === "boolean") return z.stringbool().safeParse(value).data ?? value;
  return type === "integer" || type === "number" ? Number(value) : value;
}

export const apiRoutes = new Hono<Authorised>();
for (const [path, operation] of Object.entries(ROUTES)) {
  const { properties = {} } = z.toJSONSchema(operation.input, { io: "input" });
  apiRoutes.get(path, async ({ req, json, var: { context } }) => {
    const given = Object.entries(req.queries()).map(([key, values = []]) => {
      const property = properties[key];
      return [key === "q" ? "query" : key, typed(typeof property === "object" && property.type, values)];
    });
    const input = parseInput(operation, { ...Object.fromEntries(given), ...req.param() });
    return json((await operation.run(context, input)) as object);
  });
}
