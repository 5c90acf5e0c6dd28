// The Rust ai-memory installs entries with the same names and nearly the same commands. They are not ours to touch.
import { Failure } from "../host/failure.ts";

/** Our executable is in `bin` of the data directory, which either has our package's name or is named after it. */
const OUR_COMMAND = /\/ai-memory-ts\/bin\/ai-memory\b|\/([^/]+)\/bin\/ai-memory\b.{0,200}? --data-dir .*\/\1( |$)/;

function stringsOf(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsOf) : [];
}

/** Whether this hook, server or plugin calls our executable, however its shell quotes that. */
export function isOurs(value: unknown): boolean {
  const words = stringsOf(value).join(" ");
  return OUR_COMMAND.test(words.replace(/\\+/g, "/").replace(/["',\]\s]+/g, " "));
}

/** Which of our hooks this is, where several share one array. */
export const eventOf = (value: unknown): string | undefined =>
  /--event\W+([\w-]+)/.exec(stringsOf(value).join(" "))?.[1];

/** A hook of the user's own may call our executable too, for something else. */
export const isOurHook = (value: unknown): boolean => isOurs(value) && eventOf(value) !== undefined;

/** Whether `line` runs `command`, perhaps with variables before it or another command after it. */
const runs = (line: string, command: string): boolean =>
  new RegExp(`(?:^|[\\s;&|])${RegExp.escape(command)}(?:$|[\\s;&|])`).test(line);

/** An entry that runs the right command is left as it is, so that whatever the user added to it survives. */
export function isUpToDate(found: unknown, wanted: unknown): boolean {
  const present = stringsOf(found);
  const needed = stringsOf(wanted);
  const has = (texts: string[], part: string) => texts.some((text) => runs(text, part));
  const sameFlags = ["--data-dir", "--server-url"].every((flag) => has(present, flag) === has(needed, flag));
  return sameFlags && needed.every((text) => (isOurHook(text) ? has(present, text) : present.includes(text)));
}

export const nameTaken = (path: string[]): Failure =>
  new Failure(
    "conflict",
    `"${path.join(".")}" belongs to another program, perhaps the Rust ai-memory. ` +
      "Remove it, or choose another name with `ai-memory install-mcp --name`",
  );
