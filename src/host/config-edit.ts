// Changes one key of a TOML file and no other byte. An edit counts only if the parser then reads just what was meant.
import { Failure } from "./failure.ts";
import { parseToml, plainKey } from "./toml.ts";

const HEADER = /^\s*\[+([^\]]+)\]/;
/** A key, which may be commented out, with its `=`; its value; and what follows that. */
const ASSIGNMENT = /^(\s*)(#\s*)?(([\w."' -]+)=\s*)("(?:[^"\\]|\\.)*"|'[^']*'|[^#\s]*)(.*)$/s;

const nameIn = (written: string): string => plainKey(written.replace(/["'\s]/g, ""));

/** The files that might say what is wanted, likeliest first. Each line holds its own ending. */
function* attempts(lines: string[], key: string, literal: string | undefined): Generator<string[]> {
  const newline = /\r?\n|\r/.exec(lines.join(""))?.[0] ?? "\n";
  const inserted = (at: number, line: string): string[] =>
    lines.toSpliced(at, 0, /[^\r\n]$/.test(lines[at - 1] ?? "") ? newline + line : line + newline);
  const tables: { at: number; prefix: string }[] = [];
  for (const [at, line] of lines.entries()) {
    const header = HEADER.exec(line)?.[1];
    if (header) tables.push({ at, prefix: `${nameIn(header)}.` });
    const [, indent, hash, opening, name = "", , rest = ""] = ASSIGNMENT.exec(line) ?? [];
    if ((tables.at(-1)?.prefix ?? "") + nameIn(name) !== key) continue;
    if (literal) yield lines.with(at, `${indent}${opening}${literal}${rest}`);
    else if (!hash) yield lines.toSpliced(at, 1, ...(rest.trim() ? [`${indent}${rest.trimStart()}`] : []));
  }
  if (!literal) return yield lines;
  for (const { at, prefix } of tables.filter((table) => key.startsWith(table.prefix))) {
    yield inserted(at + 1, `${key.slice(prefix.length)} = ${literal}`);
  }
  // Before the first table, and before the comment that introduces it.
  const firstTable = tables[0]?.at;
  const isContent = (line: string): boolean => (firstTable === undefined ? /\S/ : /^\s*[^#\s]/).test(line);
  yield inserted(lines.slice(0, firstTable).findLastIndex(isContent) + 1, `${key} = ${literal}`);
}

/** With no `value`, the key is removed. */
export function withSetting(text: string, key: string, value?: string | number | boolean): string {
  const wanted = parseToml(text, "it");
  if (value === undefined) wanted.delete(key);
  else wanted.set(key, value);
  for (const lines of attempts(text.split(/(?<=\n|\r(?!\n))/), key, JSON.stringify(value))) {
    try {
      if (Bun.deepEquals(parseToml(lines.join(""), "it"), wanted)) return lines.join("");
    } catch {
      // That line was inside a string, or the key is set further down.
    }
  }
  throw new Failure("invalid", `${key} is written in a way that has to be changed by hand`);
}
