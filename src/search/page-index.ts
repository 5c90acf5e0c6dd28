// The index follows the pages inside the transaction that changes them, so the two never disagree.
import { putKeys, removeKeys } from "../store/full-text.ts";
import { frontmatterOf, type Page } from "../store/pages.ts";
import type { Store } from "../store/store.ts";
import { COMMON_SHELF, keysOf, prominent, shelfOf } from "./keys.ts";
import { analyse } from "./rank.ts";

const PROMINENT_MIN_USES = 3;

function keyTerms(analysed: string): string[] {
  const uses = new Map<string, number>();
  analysed.split("\n").forEach((line, row) => {
    for (const term of line ? line.split(" ") : []) {
      uses.set(term, (uses.get(term) ?? 0) + (row === 0 ? PROMINENT_MIN_USES : 1));
    }
  });
  return [...uses].flatMap(([term, count]) => (count >= PROMINENT_MIN_USES ? [term, prominent(term)] : term));
}

export async function unindexPage(store: Store, seq: number): Promise<void> {
  await store.db.deleteFrom("indexed_pages").where("seq", "=", seq).execute();
  await store.db.deleteFrom("page_vectors").where("seq", "=", seq).execute();
  await removeKeys(store, "page_keys", seq);
}

/** Replaces whatever the index held for this page. Its path and tags count as part of its title. */
export async function indexPage(
  store: Store,
  page: Pick<Page, "seq" | "project_id" | "path" | "title" | "frontmatter" | "body" | "digest">,
): Promise<void> {
  const { seq, project_id, path, title, body } = page;
  const tags = [frontmatterOf(page).tags].flat().filter((tag) => typeof tag === "string");
  const terms = analyse([title, path.replace(/\.md$/i, ""), ...tags].join(" "), body);
  await store.db
    .insertInto("indexed_pages")
    .values({ seq, terms })
    .onConflict((conflict) => conflict.column("seq").doUpdateSet({ terms }))
    .execute();
  await store.db.deleteFrom("page_vectors").where("seq", "=", seq).where("digest", "!=", page.digest).execute();
  const keyed = keyTerms(terms);
  await putKeys(store, "page_keys", [[seq, `${keysOf(keyed, shelfOf(project_id))} ${keysOf(keyed, COMMON_SHELF)}`]]);
}
