import { scan, standsAlone } from "./tokens.ts";

/** A pasted log is searched by its beginning. */
const QUERY_MAX_CHARS = 4000;
const QUERY_MAX_TERMS = 96;

/** Hiragana mostly writes particles and endings, so a pair that holds one says less. */
const HIRAGANA_WEIGHT = 0.4;

export interface QueryTerm {
  term: string;
  weight: number;
  /** One character of a longer word, as 認 of 認証. It adds to a match but cannot make one: 確認 is another word. */
  fragment: boolean;
}

/** Any text is a query. There are no operators, so there is nothing to escape and no syntax to get wrong. */
export function parseQuery(whole: string): QueryTerm[] {
  const text = whole.slice(0, QUERY_MAX_CHARS);
  const terms = new Map<string, QueryTerm>();
  scan(text, (term, start, end) => {
    const isPart =
      term.length === 1 && standsAlone(term) && [text.charAt(start - 1), text.charAt(end)].some(standsAlone);
    const fragment = isPart && terms.get(term)?.fragment !== false;
    terms.set(term, { term, weight: /\p{sc=Hiragana}/u.test(term) ? HIRAGANA_WEIGHT : 1, fragment });
  });
  return [...terms.values()].slice(0, QUERY_MAX_TERMS);
}
