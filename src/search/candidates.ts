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
const SHORT_QUERY_TERMS = 5;

export interface Collection<Document> {
  index: FullTextIndex;
  shelves: string[];
  size: number;
  /** How many index entries a query may read. A common term gets only its newest rows. */
  budgetRows: number;
  /** The documents among these that still exist and may be shown. */
  read(seqs: number[]): Promise<Document[]>;
}

interface Lookup {
  /** The terms that a row must hold, all of them. */
  keys: string[];
  /** The terms whose weights it then earns. */
  earns: string[];
  /** Whether that is enough to make it a candidate. */
  admits: boolean;
}

/** What to ask the index besides each term alone. In a long query the rare terms decide without help. */
function tieBreakers(index: FullTextIndex, terms: string[]): Lookup[] {
  if (terms.length > SHORT_QUERY_TERMS) return [];
  return [
    // An old document with every term can be missing from the newest rows of each.
    ...(terms.length > 1 ? [{ keys: terms, earns: terms, admits: true }] : []),
    // Many pages can hold every term, and few are about them.
    ...(index === "page_keys" ? terms.map((term) => ({ keys: [prominent(term)], earns: [term], admits: false })) : []),
  ];
}

async function shortlist(store: Store, { index, shelves, size, budgetRows }: Collection<unknown>, query: QueryTerm[]) {
  const lookups: Lookup[] = [
    ...query.map(({ term, fragment }) => ({ keys: [term], earns: [term], admits: !fragment })),
    ...tieBreakers(
      index,
      query.map(({ term }) => term),
    ),
  ];
  const groups = lookups.flatMap(({ keys }) => shelves.map((shelf) => keysOf(keys, shelf)));
  const found = await findRows(
    store,
    index,
    groups,
    Math.max(ROWS_PER_LOOKUP_MIN, Math.floor(budgetRows / groups.length)),
  );
  const rowsOf = (at: number) =>
    ([] as number[]).concat(...found.slice(at * shelves.length, (at + 1) * shelves.length));

  const weights = new Map(query.map(({ term, weight }, at) => [term, weight * rarity(size, rowsOf(at).length)]));
  const worth = new Map<number, number>();
  for (const [at, { earns, admits }] of [...lookups.entries()].sort(
    (a, b) => Number(b[1].admits) - Number(a[1].admits),
  )) {
    const earned = earns.reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
    for (const seq of rowsOf(at)) {
      const before = worth.get(seq);
      if (admits || before !== undefined) worth.set(seq, (before ?? 0) + earned);
    }
  }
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
