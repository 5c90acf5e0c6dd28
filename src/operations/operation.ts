import { z } from "zod";
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import type { Context } from "./context.ts";

/** Something that a user can ask for. The command line, MCP and HTTP are fronts over these. */
export interface Operation<Input extends z.ZodObject = z.ZodObject, Result = unknown> {
  name: string;
  description: string;
  input: Input;
  /** It changes nothing that the user could notice, so it also works on a read-only data directory. */
  onlyReads?: boolean;
  /** It talks to the team server itself, so no sync is run around it. */
  syncsItself?: boolean;
  run(context: Context, input: z.output<Input>): Promise<Result>;
}

export const operation = <Input extends z.ZodObject, Result>(
  definition: Operation<Input, Result>,
): Operation<Input, Result> => definition;

/** An operation on this machine's own files. The store is not opened for it, so it may be absent or broken. */
export interface HostOperation<Input extends z.ZodObject, Result>
  extends Pick<Operation<Input>, "name" | "description" | "input"> {
  runOn(host: Host, input: z.output<Input>): Promise<Result>;
}

export const hostOperation = <Input extends z.ZodObject, Result>(
  definition: HostOperation<Input, Result>,
): HostOperation<Input, Result> => definition;

/** `nameOf` gives what the caller knows an input as. */
export function parseInput<Input extends z.ZodObject>(
  { input }: { input: Input },
  raw: unknown,
  nameOf = (key: string): string => key,
): z.output<Input> {
  const parsed = input.safeParse(raw, {
    error: (issue) => (issue.input === undefined ? "this is required" : undefined),
  });
  if (parsed.success) return parsed.data;
  throw new Failure(
    "invalid",
    parsed.error.issues.map(({ path, message }) => `${nameOf(path.join("."))}: ${message}`).join("; "),
  );
}

/** The argument by which most operations can be pointed away from the current directory's project. */
export const scope = { project: z.string().optional().describe("Default: this directory's") };

export const flag = (description: string) => z.boolean().default(false).describe(description);
