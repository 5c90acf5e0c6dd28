// What a route has of its request. Memory is reached only through `ask`, with the viewer's own context.
import type { Context as Http } from "hono";
import { z } from "zod";
import { Failure } from "../host/failure.ts";
import { paging } from "../operations/browse/paging.ts";
import { type Operation, parseInput } from "../operations/operation.ts";
import type { Authorised } from "../server/guards.ts";

export type Visit = Http<Authorised>;

/** Empty on a page about all projects. */
export const projectOf = (visit: Visit): string => visit.req.param("project")?.slice(1) ?? "";

/** Runs an operation in the project that the address names. */
export const ask = <Input extends z.ZodObject, Result>(
  visit: Visit,
  operation: Operation<Input, Result>,
  input: Partial<Record<keyof z.input<Input>, unknown>> = {},
): Promise<Result> =>
  operation.run(visit.var.context, parseInput(operation, { ...input, project: projectOf(visit) || undefined }));

/** The text fields of a posted form. */
export async function formOf(http: Http): Promise<Record<string, string | undefined>> {
  const form = await http.req.formData().catch(() => {
    throw new Failure("invalid", "The request does not hold a form.");
  });
  return Object.fromEntries(
    [...form.entries()].flatMap(([name, value]) => (typeof value === "string" ? [[name, value]] : [])),
  );
}

export const pageNumberOf = (visit: Visit): number =>
  parseInput({ input: z.object(paging) }, { page: visit.req.query("page") }).page;
