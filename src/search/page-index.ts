// The index follows the pages inside the transaction that changes them, so the two never disagree.
import { putKeys, removeKeys } from "../store/full-text.ts";
import type { Store } from "../store/store.ts";
import { COMMON_SHELF, keysOf, prominent, shelfOf } from "./keys.ts";
import { analyse } from "./rank.ts";

const PROMINENT_MIN_USES = 3;

export interface IndexablePage {
  /** The same for every version of the page. */
  id: string;
  project_id: string;
  path: string;
  title: string;
  body: string;
  tags?: readonly string[];
}

function keyTerms(analysed: string): string[] {
  const uses = new Map<string, number>();
  analysed.split("\n").forEach((line, row) => {
    for (const term of line ? line.split(" ") : []) {
      uses.set(term, (uses.get(term) ?? 0) + (row === 0 ? PROMINENT_MIN_USES : 1));
    }
  });
  return [...uses].flatMap(([term, count]) => (count >= PROMINENT_MIN_USES ? [term, prominent(term)] : term));
}

export async function unindexPage(store: Store, pageId: string): Promise<void> {
  const gone = await store.db.deleteFrom("indexed_pages").where("page_id", "=", pageId).returning("seq").execute();
  for (const { seq } of gone) await removeKeys(store, "page_keys", seq);
}

/** Replaces whatever the index held for this page. */
export async function indexPage(store: Store, { id, project_id, path, title, body, tags = [] }: IndexablePage) {
  await unindexPage(store, id);
  const terms = analyse([title, path.replace(/\.md$/i, ""), ...tags].join(" "), body);
  const { seq } = await store.db
    .insertInto("indexed_pages")
    .values({ page_id: id, project_id, terms })
    .returning("seq")
    .executeTakeFirstOrThrow();
  const keyed = keyTerms(terms);
  await putKeys(store, "page_keys", [[seq, `${keysOf(keyed, shelfOf(project_id))} ${keysOf(keyed, COMMON_SHELF)}`]]);
}
