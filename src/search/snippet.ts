import { oneLine } from "../events/clip.ts";
import { bestPassage, type Occurrence, type Weights } from "./rank.ts";
import { scan } from "./tokens.ts";

const SNIPPET_CHARS = 220;
const LEAD_IN_CHARS = 40;
/** How far a cut may move to fall between words. */
const WORD_MAX_CHARS = 20;

export interface Snippet {
  /** Plain text on one line. */
  snippet: string;
  /** Where the query matched, as `snippet.slice(start, end)`: in order, and never touching. */
  matches: [start: number, end: number][];
}

function occurrencesIn(text: string, weights: Weights) {
  const found: (Occurrence & { end: number })[] = [];
  scan(text, (term, at, end) => weights.has(term) && found.push({ term, at, end }));
  return found;
}

/** The last place at or before `at` where the text can be cut: after a space if one is near, never inside a character. */
function cutBefore(text: string, at: number): number {
  if (at <= 0 || at >= text.length) return Math.max(0, Math.min(at, text.length));
  const space = text.lastIndexOf(" ", at);
  if (space >= 0 && at - space <= WORD_MAX_CHARS) return space + 1;
  return (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at;
}

/** The line that ranking pointed to, and enough of what follows to fill a snippet. */
function linesFrom(text: string, line: number): { text: string; more: boolean } {
  const [first = "", ...rest] = text.split("\n").slice(line);
  const after = rest.join(" ").trim();
  return {
    text: oneLine(`${first} ${after.slice(0, cutBefore(after, SNIPPET_CHARS))}`),
    more: after.length > SNIPPET_CHARS,
  };
}

export function snippetOf(whole: string, line: number, weights: Weights): Snippet {
  const { text, more } = linesFrom(whole, line);
  const occurrences = occurrencesIn(text, weights);
  const focus = bestPassage(occurrences, weights, SNIPPET_CHARS - LEAD_IN_CHARS - 2 * WORD_MAX_CHARS).first?.at ?? 0;
  const start = cutBefore(text, Math.min(focus - LEAD_IN_CHARS, text.length - SNIPPET_CHARS + WORD_MAX_CHARS + 1));
  const end = cutBefore(text, start + SNIPPET_CHARS);
  const opening = start > 0 ? "…" : "";
  const shift = opening.length - start;

  const matches: Snippet["matches"] = [];
  for (const occurrence of occurrences) {
    if (occurrence.at < start || occurrence.at >= end) continue;
    const stop = Math.min(occurrence.end, end) + shift;
    const last = matches.at(-1);
    if (last && occurrence.at + shift <= last[1]) last[1] = Math.max(last[1], stop);
    else matches.push([occurrence.at + shift, stop]);
  }
  return { snippet: `${opening}${text.slice(start, end).trimEnd()}${more || end < text.length ? "…" : ""}`, matches };
}
