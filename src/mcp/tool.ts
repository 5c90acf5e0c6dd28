// How an operation looks to an MCP client, and how that client's arguments become the operation's input.
import type { Tool as Listing } from "@modelcontextprotocol/server";
import { z } from "zod";
import { Failure } from "../host/failure.ts";
import type { Operation } from "../operations/operation.ts";

export interface Tool {
  name: `memory_${string}`;
  operation: Operation;
  /** For a model: what it does, and when to call it. */
  description: string;
  /** Other names of an argument, as the Rust ai-memory accepts them. */
  aliases?: Record<string, string>;
  /** Arguments of the Rust ai-memory that have no meaning here. */
  ignored?: string[];
  /** Inputs that only the command line may give. */
  withheld?: string[];
  /** It can remove something. */
  destroys?: boolean;
  /** Its result holds no stored text, and is meant to be acted on. */
  unfenced?: boolean;
}

/** There is one workspace. */
const ALWAYS_IGNORED = ["workspace", "project"];

/** Every model's context pays for these, and the operation checks its input anyway. */
const UNLISTED_KEYWORDS = ["$schema", "additionalProperties", "minLength", "maxLength", "minItems", "maxItems"];

const argumentsOf = ({ operation, withheld = [] }: Tool): string[] =>
  Object.keys(operation.input.shape).filter((key) => !withheld.includes(key));

export function listingOf(tool: Tool): Listing {
  const { name, description, operation, destroys = false } = tool;
  const offered = z.object(Object.fromEntries(argumentsOf(tool).map((key) => [key, operation.input.shape[key]])));
  const inputSchema = JSON.parse(
    JSON.stringify(z.toJSONSchema(offered, { io: "input" }), (key, value: unknown) =>
      UNLISTED_KEYWORDS.includes(key) || Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER ? undefined : value,
    ),
  );
  const annotations = operation.onlyReads ? { readOnlyHint: true } : { destructiveHint: destroys };
  return { name, description, inputSchema, annotations };
}

function unquoted(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Models quote numbers, booleans and whole lists, and give one item where a list is due. */
function asMeant(schema: z.ZodType, value: unknown): unknown {
  if (typeof value !== "string") return value;
  const readings = [value, unquoted(value), [value]];
  return readings.find((reading) => reading !== undefined && schema.safeParse(reading).success) ?? value;
}

/** Models send null for an argument that they mean to leave out. */
export function inputOf(tool: Tool, given: Record<string, unknown>): Record<string, unknown> {
  const known = argumentsOf(tool);
  const aliases = new Map(Object.entries(tool.aliases ?? {}));
  const input: Record<string, unknown> = {};
  for (const [written, value] of Object.entries(given)) {
    const key = aliases.get(written) ?? written;
    if (value === null || (key === "project" && value === "")) continue;
    if (known.includes(key)) input[key] = asMeant(tool.operation.input.shape[key], given[key] ?? value);
    // Passing over a `dry_run` or a misspelt `project` would change what the caller meant to leave alone.
    else if (!tool.operation.onlyReads && ![...ALWAYS_IGNORED, ...(tool.ignored ?? [])].includes(key)) {
      throw new Failure("invalid", `${tool.name} has no argument "${key}". It takes: ${known.join(", ")}.`);
    }
  }
  return input;
}
