// Makes a subcommand of an operation: its flags and their help come from the input schema.

import { type Command, Option } from "commander";
import type { z } from "zod";
import { printable } from "../events/markup.ts";
import { Failure } from "../host/failure.ts";
import { currentHost, type Host } from "../host/host.ts";
import { type Context, openContext } from "../operations/context.ts";
import { inStep } from "../operations/in-step.ts";
import { type HostOperation, type Operation, parseInput } from "../operations/operation.ts";

export interface Front<Input extends z.ZodObject, Result> {
  /** Inputs that are given by position. */
  positional?: (keyof z.input<Input> & string)[];
  /** An input that is given either by its flag or as the only argument. */
  eitherWay?: keyof z.input<Input> & string;
  /** One-letter forms of flags. */
  short?: Partial<Record<keyof z.input<Input>, string>>;
  /** Flags that are not named after their input. */
  spelled?: Partial<Record<keyof z.input<Input>, string>>;
  /** An input that is read from stdin when it is left out, or is `-`. */
  piped?: keyof z.input<Input> & string;
  /** The result for a person. `--json` prints it as it is. */
  show(result: Result): string;
  /** Whether the result deserves a non-zero exit. */
  failed?(result: Result): boolean;
  /** Goes on from the result with the person who has just read it. Not with `--json`. */
  followUp?(host: Host, result: Result, input: z.output<Input>): Promise<void>;
}

/** Stored text can hold terminal escapes, so everything goes out through here. */
export const print = (text: string): void => console.log(printable(text));

export function hostOf(command: Command): Host {
  const { dataDir, databaseUrl } = command.optsWithGlobals();
  return { ...currentHost(dataDir), databaseUrl };
}

/** For the commands that a server's operator runs. */
export const databaseOption = (): Option =>
  new Option("--database-url <url>", "Use this PostgreSQL database").env("AI_MEMORY_DATABASE_URL");

async function askSecret(message: string, known?: string): Promise<string> {
  if (!process.stdin.isTTY) return (await Bun.stdin.text()).trim();
  const { password } = await import("@clack/prompts");
  const answer = await password({ message: known ? `${message} (Enter keeps the one you have)` : message });
  if (typeof answer === "symbol") throw new Failure("invalid", "Cancelled.");
  return (answer ?? "").trim();
}

/** Opens the store for the length of `work`. */
export async function withContext<Result>(
  host: Host,
  onlyReads: boolean | undefined,
  work: (context: Context) => Promise<Result>,
): Promise<Result> {
  const context = await openContext(host, { onlyReads });
  let hasProgressed = false;
  const progress = (message: string): void => {
    hasProgressed = true;
    const line = printable(message);
    process.stderr.write(
      process.stderr.isTTY ? `\r\x1b[K${Bun.sliceAnsi(line, 0, (process.stderr.columns || 80) - 1)}\r` : `${line}\n`,
    );
  };
  try {
    return await work({ ...context, progress, askSecret });
  } finally {
    if (hasProgressed && process.stderr.isTTY) process.stderr.write("\x1b[K");
    await context.store.db.destroy();
  }
}

/** The schema beneath `.optional()` and `.default()`. */
const bare = (schema: z.core.$ZodType): z.core.$ZodType =>
  "innerType" in schema._zod.def ? bare(schema._zod.def.innerType as z.core.$ZodType) : schema;

const typeOf = (schema: z.core.$ZodType): string => bare(schema)._zod.def.type;

function optionFor(key: string, schema: z.ZodType, short: string | undefined): Option {
  const type = typeOf(schema);
  const flags = `${short ? `-${short}, ` : ""}--${key.replaceAll("_", "-")}${type === "boolean" ? "" : ` <${type === "number" ? "n" : "value"}>`}`;
  const option = new Option(flags, schema.description);
  // `--no-llm` sets `no_llm`, and is not the negation of some `llm`.
  option.negate = false;
  if (type === "enum") return option.choices([...(bare(schema)._zod.values ?? [])].map(String));
  if (type === "number") return option.argParser(Number);
  return type === "array" ? option.argParser((value, earlier: string[] = []) => [...earlier, value]) : option;
}

export function addCommand<Input extends z.ZodObject, Result>(
  parent: Command,
  operation: Operation<Input, Result> | HostOperation<Input, Result>,
  { positional = [], eitherWay, short = {}, spelled = {}, piped, show, failed, followUp }: Front<Input, Result>,
): Command {
  const command = parent.command(operation.name).description(operation.description);
  const shape: Record<string, z.ZodType> = operation.input.shape;
  for (const key of positional) {
    const schema = shape[key] as z.ZodType;
    const label = typeOf(schema) === "array" ? `${key}...` : key;
    command.argument(schema.safeParse(undefined).success ? `[${label}]` : `<${label}>`, schema.description);
  }
  if (eitherWay) command.argument(`[${eitherWay}]`, `The same as --${eitherWay}`);
  const options = Object.entries(shape)
    .filter(([key]) => !positional.includes(key as never))
    .map(([key, schema]) => ({
      key,
      option: optionFor(spelled[key as keyof typeof spelled] ?? key, schema, short[key as keyof typeof short]),
    }));
  for (const { option } of options) command.addOption(option);
  // Scripts written for the Rust ai-memory pass this. There is only one.
  if ("run" in operation) command.addOption(new Option("--workspace <name>").hideHelp());

  return command.option("--json", "Print the result as JSON").action(async () => {
    const given = command.optsWithGlobals();
    const raw = {
      ...Object.fromEntries(options.map(({ key, option }) => [key, given[option.attributeName()]])),
      ...Object.fromEntries(positional.map((key, index) => [key, command.processedArgs[index]])),
    };
    if (eitherWay && command.args.length > 0) {
      if (raw[eitherWay] !== undefined)
        throw new Failure("invalid", `The ${eitherWay} is given twice, once with --${eitherWay}.`);
      raw[eitherWay] = command.args[0];
    }
    if (piped && (raw[piped] === "-" || (raw[piped] === undefined && !process.stdin.isTTY))) {
      raw[piped] = (await Bun.stdin.text()) || undefined;
    }
    const input = parseInput(operation, raw, (name) => options.find(({ key }) => key === name)?.option.long ?? name);
    const host = hostOf(command);
    const result = await ("runOn" in operation
      ? operation.runOn(host, input)
      : withContext(host, operation.onlyReads, (context) => {
          const run = () => operation.run(context, input);
          return operation.syncsItself ? run() : inStep(context, run);
        }));
    print(given.json ? JSON.stringify(result, null, 2) : show(result));
    if (failed?.(result)) process.exitCode = 1;
    if (!given.json) await followUp?.(host, result, input);
  });
}
