// The first of two steps: from the index alone, which documents are worth reading, and how rare each term is.
import { type FullTextIndex, findRows } from "../store/full-text.ts";
import type { Store } from "../store/store.ts";
import { keysOf, prominent } from "./keys.ts";
import type { QueryTerm } from "./query.ts";
import { rarity, type Weights } from "./rank.ts";

const CANDIDATES_MIN = 20;
const CANDIDATES_PER_HIT = 2;
/** A candidate can turn out to be expired, gone or a repeat. */
const READ_MAX_ROUNDS = 4;
const ROWS_PER_LOOKUP_MIN = 20;
/** Many pages hold every word of a query this short, so the index is also asked which of them dwell on the words. */
const SHORT_QUERY_TERMS = 4;

export interface Collection<Document> {
  index: FullTextIndex;
  shelves: string[];
  size: number;
  /** How many index entries a query may read. A common term gets only its newest rows. */
  budgetRows: number;
  /** The documents among these that still exist and may be shown. */
  read(seqs: number[]): Promise<Document[]>;
}

async function shortlist(store: Store, { index, shelves, size, budgetRows }: Collection<unknown>, query: QueryTerm[]) {
  const terms = query.map(({ term }) => term);
  const isShort = index === "page_keys" && terms.length <= SHORT_QUERY_TERMS;
  // Asking for all terms at once finds an old document that the newest rows of each would miss.
  const groups = [...terms.map((term) => [term]), terms, ...(isShort ? terms.map((term) => [prominent(term)]) : [])];
  const limit = Math.max(ROWS_PER_LOOKUP_MIN, Math.floor(budgetRows / (groups.length * shelves.length)));
  const keys = groups.flatMap((group) => shelves.map((shelf) => keysOf(group, shelf)));
  const found = await findRows(store, index, keys, limit);
  const rowsOf = (group: number) =>
    ([] as number[]).concat(...found.slice(group * shelves.length, (group + 1) * shelves.length));

  const weights = new Map<string, number>();
  const worth = new Map<number, number>();
  const lists = query.map(({ term, weight, fragment }, at) => {
    const rows = rowsOf(at);
    weights.set(term, weight * rarity(size, rows.length));
    return { term, fragment, rows };
  });
  const credit = (rows: number[], term: string, admits: boolean) => {
    const weight = weights.get(term) ?? 0;
    for (const seq of rows) {
      const before = worth.get(seq);
      if (admits || before !== undefined) worth.set(seq, (before ?? 0) + weight);
    }
  };
  for (const { term, rows, fragment } of lists) if (!fragment) credit(rows, term, true);
  for (const { term, rows, fragment } of lists) if (fragment) credit(rows, term, false);
  const whole = [...weights.values()].reduce((sum, weight) => sum + weight, 0);
  for (const seq of rowsOf(terms.length)) worth.set(seq, whole);
  if (isShort) for (const [at, term] of terms.entries()) credit(rowsOf(terms.length + 1 + at), term, false);
  return { weights, worth };
}

/** Takes the `count` best out of `worth`, the newer first among equals. */
function takeBest(worth: Map<number, number>, count: number): number[] {
  const floor = Float64Array.from(worth.values()).sort().at(-count) ?? 0;
  const best: [seq: number, worth: number][] = [];
  worth.forEach((value, seq) => {
    if (value >= floor) best.push([seq, value]);
  });
  const seqs = best
    .sort((a, b) => b[1] - a[1] || b[0] - a[0])
    .slice(0, count)
    .map(([seq]) => seq);
  for (const seq of seqs) worth.delete(seq);
  return seqs;
}

export async function candidates<Document>(
  store: Store,
  collection: Collection<Document>,
  query: QueryTerm[],
  hits: number,
): Promise<{ documents: Document[]; weights: Weights }> {
  const documents: Document[] = [];
  if (collection.size === 0 || query.length === 0) return { documents, weights: new Map() };
  const { weights, worth } = await shortlist(store, collection, query);
  const wanted = Math.max(CANDIDATES_MIN, hits * CANDIDATES_PER_HIT);
  for (let round = 0; round < READ_MAX_ROUNDS && worth.size > 0 && documents.length < hits; round++) {
    documents.push(...(await collection.read(takeBest(worth, wanted))));
  }
  return { documents, weights };
}
