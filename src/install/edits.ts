// Each kind of edit and its inverse, as pure functions of a file's text. An absent file is an empty text.
import type { Edit } from "../agents/setup.ts";
import { Failure } from "../host/failure.ts";
import { appendBlock, cutBlock, replaceBlock, type Span } from "./blocks.ts";
import { addJson, type Blanks, removeJson } from "./json-edits.ts";
import { isOurs } from "./ownership.ts";
import { addToml, removeToml } from "./toml-edits.ts";

export const PASSAGE_START = "<!-- ai-memory:start -->";
export const PASSAGE_END = "<!-- ai-memory:end -->";

export const markPassage = (text: string): string => `${PASSAGE_START}\n${text}\n${PASSAGE_END}`;

/** Markers count only on lines of their own, since prose may mention them. */
function findPassage(text: string): Span | undefined {
  const lines = (marker: string) => [...text.matchAll(new RegExp(`^${marker}[ \\t]*$`, "gm"))];
  const [starts, ends] = [lines(PASSAGE_START), lines(PASSAGE_END)];
  const [[start], [end]] = [starts, ends];
  if (!start && !end) return undefined;
  if (start && end && starts.length + ends.length === 2 && start.index < end.index) {
    return { start: start.index, end: end.index + end[0].length };
  }
  throw new Failure("invalid", `it must have one ${PASSAGE_START} line and then one ${PASSAGE_END} line, or neither`);
}

/** Whatever `removeEdit` needs to know about the text as it was is noted in `blanks`. */
export function addEdit(text: string, edit: Edit, blanks: Blanks): string {
  if (edit.kind === "file") {
    if (text === "" || isOurs(text)) return edit.text;
    throw new Failure("conflict", "another program wrote it, perhaps the Rust ai-memory. Move it away first");
  }
  if (edit.kind === "passage") {
    const span = findPassage(text);
    return span ? replaceBlock(text, span, markPassage(edit.text)) : appendBlock(text, markPassage(edit.text));
  }
  return edit.file.endsWith(".toml") ? addToml(text, edit) : addJson(text, edit, blanks);
}

export function removeEdit(text: string, edit: Edit, blanks: Blanks): string {
  if (edit.kind === "file") return isOurs(text) ? "" : text;
  if (edit.kind === "passage") {
    const span = findPassage(text);
    return span ? cutBlock(text, span) : text;
  }
  return edit.file.endsWith(".toml") ? removeToml(text, edit) : removeJson(text, edit, blanks);
}
