/** BM25, plus a reward for query terms that stand close together or in the title. Pure. */
import { termsOf } from "./tokens.ts";

const SATURATION = 0.8;
const LENGTH_PENALTY = 0.6;
/** Below 1, one rare word outweighs several ordinary ones less easily. */
const RARITY_EXPONENT = 0.75;
/** About a sentence, and about a paragraph. */
const PASSAGE_WORDS = [8, 32];
const PASSAGE_WEIGHT = 0.5;
const TITLE_WEIGHT = 1;
/** An unspaced script gives about three terms for each word. */
const WORDS_PER_UNSPACED_TERM = 1 / 3;
const FIRST_UNSPACED_CODE = 0x0e00;
const FUSION_DAMPING = 60;
const SPACE = 0x20;
const NEWLINE = 0x0a;

/** What each term of a query is worth in the documents being searched. */
export type Weights = ReadonlyMap<string, number>;

/** A query term, at a position in whatever unit the caller measures passages in. */
export interface Occurrence {
  term: string;
  at: number;
}

export interface Score {
  total: number;
  words: number;
  passages: number;
  title: number;
  /** The line of the text on which its best passage begins, from 0. */
  line: number;
}

export const rarity = (documents: number, matching: number): number =>
  Math.log(1 + (Math.max(0, documents - matching) + 0.5) / (matching + 0.5)) ** RARITY_EXPONENT;

/** A document as ranking reads it: the title's terms on the first line, then a line for each line of the text. */
export const analyse = (title: string, text: string): string =>
  [title, ...text.split("\n")].map((line) => termsOf(line).join(" ")).join("\n");

/** The stretch shorter than `span` whose distinct terms are worth most. */
export function bestPassage<T extends Occurrence>(occurrences: readonly T[], weights: Weights, span: number) {
  const counts = new Map<string, number>();
  let best: { worth: number; first?: T } = { worth: 0 };
  let worth = 0;
  let left = 0;
  const count = (term: string, change: 1 | -1) => {
    const before = counts.get(term) ?? 0;
    counts.set(term, before + change);
    if (before === 0 || before + change === 0) worth += change * (weights.get(term) ?? 0);
  };
  for (const { term, at } of occurrences) {
    count(term, 1);
    let first = occurrences[left];
    for (; first && at - first.at >= span; first = occurrences[++left]) count(first.term, -1);
    // The margin keeps rounding from preferring a later passage of the same terms.
    if (worth > best.worth + 1e-9) best = { worth, first };
  }
  return best;
}

/** Tells most terms apart without making a string of them, which is most of what reading would cost. */
const outline = (text: string, start: number, end: number): number =>
  text.charCodeAt(start) * 256 + text.charCodeAt(end - 1) + end - start;

function read(analysed: string, weights: Weights, outlines: ReadonlySet<number>) {
  const occurrences: (Occurrence & { line: number })[] = [];
  let length = 0;
  for (let start = 0, end = 0, line = -1; end <= analysed.length; end++) {
    const code = end < analysed.length ? analysed.charCodeAt(end) : NEWLINE;
    if (code > SPACE) continue;
    if (end > start) {
      const term = outlines.has(outline(analysed, start, end)) && analysed.slice(start, end);
      if (term && weights.has(term)) occurrences.push({ term, at: length, line });
      length += analysed.charCodeAt(start) >= FIRST_UNSPACED_CODE ? WORDS_PER_UNSPACED_TERM : 1;
    }
    if (code === NEWLINE) line++;
    start = end + 1;
  }
  return { occurrences, length };
}

/** Scores documents in the form that `analyse` gives them, and returns them best first. Ties keep their order. */
export function rank<T extends { terms: string }>(documents: readonly T[], weights: Weights): (T & { score: Score })[] {
  const outlines = new Set(weights.keys().map((term) => outline(term, 0, term.length)));
  const readings = documents.map((document) => ({ document, ...read(document.terms, weights, outlines) }));
  const usualLength = readings.reduce((sum, { length }) => sum + length, 0) / readings.length;
  const scored = readings.map(({ document, occurrences, length }) => {
    const halfway = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * length) / usualLength);
    let words = 0;
    let title = 0;
    for (const [term, found] of Map.groupBy(occurrences, (occurrence) => occurrence.term)) {
      const weight = weights.get(term) ?? 0;
      words += (weight * found.length * (SATURATION + 1)) / (found.length + halfway);
      if (found[0]?.line === -1) title += TITLE_WEIGHT * weight;
    }
    const inText = occurrences.filter(({ line }) => line >= 0);
    const best = PASSAGE_WORDS.map((span) => bestPassage(inText, weights, span));
    const passages = PASSAGE_WEIGHT * best.reduce((sum, { worth }) => sum + worth, 0);
    const line = best[0]?.first?.line ?? 0;
    return { ...document, score: { total: words + passages + title, words, passages, title, line } };
  });
  return scored.sort((a, b) => b.score.total - a.score.total);
}

/** Reciprocal rank fusion: merges lists whose scores cannot be compared. */
export function fuse<T extends { id: string }>(lists: readonly (readonly T[])[]): T[] {
  const fused = new Map<string, { item: T; worth: number }>();
  for (const list of lists) {
    list.forEach((item, place) => {
      const entry = fused.get(item.id) ?? { item, worth: 0 };
      entry.worth += 1 / (FUSION_DAMPING + place + 1);
      fused.set(item.id, entry);
    });
  }
  return [...fused.values()].sort((a, b) => b.worth - a.worth).map(({ item }) => item);
}
