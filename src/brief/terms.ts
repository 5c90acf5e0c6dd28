import { termsOf } from "../search/tokens.ts";

/** With fewer terms than this, a statement is chatter. */
export const TELLING_TERMS_MIN = 4;

/** Single characters and runs of hiragana are mostly grammar. */
const isTelling = (term: string): boolean => (term.length > 1 || /\d/.test(term)) && !/^[\u3041-\u3096]{2}$/.test(term);

/** The distinct terms of a text that say what it is about. */
export const topicOf = (text: string): Set<string> => new Set(termsOf(text).filter(isTelling));

/** The share of `part` that is also in `whole`. */
export function overlap(part: Set<string>, whole: Set<string>): number {
  let shared = 0;
  for (const term of part) if (whole.has(term)) shared++;
  return part.size === 0 ? 0 : shared / part.size;
}
