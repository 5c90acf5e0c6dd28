import type { PageRow } from "../store/page-tables.ts";
import { isUnexpired } from "../store/pages.ts";
import type { Store } from "../store/store.ts";
import { candidates } from "./candidates.ts";
import { COMMON_SHELF, shelfOf } from "./keys.ts";
import type { QueryTerm } from "./query.ts";
import { fuse, rank, type Score } from "./rank.ts";
import { type Snippet, snippetOf } from "./snippet.ts";

const BUDGET_ROWS = 40_000;

/** Standing settles close calls. It never lifts a poor match over a good one. */
const PINNED_AUTHORITY = 1.15;
const SESSION_AUTHORITY = 0.9;
const SALIENCE_EXPONENT = 0.25;
const AUTHORITY_RANGE = [0.6, 1.4] as const;

export interface PageSearch {
  /** Undefined for every project and the global scope. */
  projectIds: readonly string[] | undefined;
  limit: number;
  includeExpired?: boolean;
}

/** The pages that are closest in meaning to the query, closest first. */
export type Nearest = (search: PageSearch) => Promise<{ page: PageRow; similarity: number }[]>;

export interface PageHit extends Snippet {
  page: PageRow;
  score: Score & { authority: number; similarity?: number };
}

function authorityOf({ pinned, tier, salience }: PageRow): number {
  const standing = pinned ? PINNED_AUTHORITY : tier === "episodic" ? SESSION_AUTHORITY : 1;
  return Math.min(Math.max(standing * salience ** SALIENCE_EXPONENT, AUTHORITY_RANGE[0]), AUTHORITY_RANGE[1]);
}

async function byWords(store: Store, query: QueryTerm[], { projectIds, limit, includeExpired }: PageSearch) {
  const { db } = store;
  const counted = db.selectFrom("pages").select(({ fn }) => fn.countAll().as("size"));
  const { size } = await (projectIds
    ? counted.where("project_id", "in", projectIds)
    : counted
  ).executeTakeFirstOrThrow();

  async function read(seqs: number[]) {
    const rows = await db
      .selectFrom("pages")
      .innerJoin("indexed_pages", "indexed_pages.seq", "pages.seq")
      .selectAll("pages")
      .select("terms")
      .where("pages.seq", "in", seqs)
      .$if(!includeExpired, (pages) => pages.where(isUnexpired))
      .execute();
    return rows
      .filter(({ project_id }) => projectIds?.includes(project_id) ?? true)
      .sort((a, b) => b.updated_at - a.updated_at || b.seq - a.seq)
      .map(({ terms, ...page }) => ({ id: page.version_id, page, terms }));
  }

  const shelves = projectIds ? [...new Set(projectIds.map(shelfOf))] : [COMMON_SHELF];
  const collection = { index: "page_keys", shelves, size: Number(size), budgetRows: BUDGET_ROWS, read } as const;
  const { documents, weights } = await candidates(store, collection, query, limit);
  const ranked = rank(documents, weights).map(({ id, page, score }) => {
    const authority = authorityOf(page);
    return { id, page, score: { ...score, total: score.total * authority, authority } };
  });
  return { ranked: ranked.sort((a, b) => b.score.total - a.score.total), weights };
}

export async function searchPages(
  store: Store,
  query: QueryTerm[],
  search: PageSearch,
  nearest?: Nearest,
): Promise<PageHit[]> {
  const { ranked, weights } = await byWords(store, query, search);
  const near = ((await nearest?.(search)) ?? []).map(({ page, similarity }) => {
    const id = page.version_id;
    const wordless = { total: 0, words: 0, passages: 0, title: 0, line: 0, authority: authorityOf(page) };
    return { id, page, score: Object.assign(ranked.find((hit) => hit.id === id)?.score ?? wordless, { similarity }) };
  });
  const best = fuse([ranked, near]).slice(0, search.limit);
  if (best.length === 0) return [];
  const ids = best.map(({ id }) => id);
  const versions = await store.db.selectFrom("page_versions").select(["id", "body"]).where("id", "in", ids).execute();
  const bodies = new Map(versions.map(({ id, body }) => [id, body]));
  return best.map(({ id, page, score }) => ({ page, score, ...snippetOf(bodies.get(id) ?? "", score.line, weights) }));
}
