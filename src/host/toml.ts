import { Failure, messageOf } from "./failure.ts";

const TOML_MAX_BYTES = 64 * 1024;

export const plainKey = (written: string): string => written.toLowerCase().replaceAll("-", "_");

function flatten(table: object, prefix: string, into: Map<string, unknown>): Map<string, unknown> {
  for (const [name, value] of Object.entries(table)) {
    const key = prefix + plainKey(name);
    if (typeof value === "object" && value !== null && !Array.isArray(value)) flatten(value, `${key}.`, into);
    else into.set(key, value);
  }
  return into;
}

/** Lines copied from a web page, or typed with an input method, have other spaces around their keys. */
const tidied = (text: string): string =>
  text.replace(/\r\n?/g, "\n").replace(/^[^"'\n]+/gm, (start) => start.replace(/[\u00a0\u3000]/g, " "));

/** One of our own TOML files, by dotted lower-case key. A missing file is an empty one. */
export async function readToml(path: string): Promise<Map<string, unknown>> {
  const file = Bun.file(path);
  const stats = await file.stat().catch(() => undefined);
  if (!stats) return new Map();
  if (!stats.isFile() || stats.size > TOML_MAX_BYTES) {
    throw new Failure("invalid", `${path} must be a regular file of at most ${TOML_MAX_BYTES / 1024} KiB.`);
  }
  return parseToml(await file.text(), path);
}

export function parseToml(text: string, name: string): Map<string, unknown> {
  try {
    return flatten(Bun.TOML.parse(tidied(text)), "", new Map());
  } catch (error) {
    throw new Failure("invalid", `${name} is not valid TOML: ${messageOf(error)}`);
  }
}

/** `true` and `false` as people write them, quoted or not. */
export function asFlag(value: unknown): boolean | undefined {
  const word = String(value).trim().toLowerCase();
  if (["true", "yes", "on", "1"].includes(word)) return true;
  return ["false", "no", "off", "0"].includes(word) ? false : undefined;
}
