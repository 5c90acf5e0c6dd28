// Forgetting. A sweep removes nothing that a person wrote or pinned, unless it was given an expiry.
import { DAY_MS } from "../events/wording.ts";
import type { PageVersion } from "../store/page-tables.ts";
import { historyOf, isExpired } from "../store/pages.ts";
import { type Store, write } from "../store/store.ts";
import { ages, COLD_BELOW, retentionOf } from "./ageing.ts";
import { contentOf, factsOf } from "./content.ts";
import { savePage } from "./record.ts";
import { eraseVersions, standingAt } from "./versions.ts";

const RESTORABLE_DAYS = 180;

export interface Swept {
  candidates_evaluated: number;
  evicted: { path: string; retention: number; age_days: number }[];
  expired: { path: string; expires_at: string }[];
  hard_deleted: number;
}

/** Whether a person's latest text in this history was meant to last. Somebody else's rewrite does not change that. */
function isProtected(history: PageVersion[]): boolean {
  const own = history.find(({ writer, deleted }) => writer === "person" && !deleted);
  return own !== undefined && factsOf(own.path, contentOf(own)).expires_at === null;
}

/** The histories of the pages that a sweep removed before `cutoff`. */
async function sweptBefore(store: Store, projectId: string, cutoff: number): Promise<PageVersion[][]> {
  const deletions = await store.db
    .selectFrom("page_versions")
    .select(["id", "project_id", "key"])
    .where("project_id", "=", projectId)
    .where("deleted", "=", 1)
    .where("writer", "in", ["sweep", "extraction"])
    .where("at", "<", cutoff)
    .execute();
  const histories: PageVersion[][] = [];
  for (const deletion of deletions) {
    const { head, rivals } = await standingAt(store, deletion);
    if (head?.id === deletion.id && rivals.length === 0) histories.push(await historyOf(store, deletion));
  }
  return histories.filter((history) => !isProtected(history));
}

export function sweep(store: Store, projectId: string, isDryRun: boolean, now = Date.now()): Promise<Swept> {
  return write(store, async (locked) => {
    const pages = await locked.db
      .selectFrom("pages")
      .selectAll()
      .where("project_id", "=", projectId)
      .orderBy("key")
      .execute();
    const candidates = pages.filter((page) => ages(page) || page.expires_at !== null);
    const result: Swept = { candidates_evaluated: candidates.length, evicted: [], expired: [], hard_deleted: 0 };
    for (const page of candidates) {
      const { path, expires_at, updated_at, writer } = page;
      const retention = retentionOf(page, now);
      const isCold = ages(page) && retention < COLD_BELOW && writer !== "person";
      if (!isExpired(page, now) && !isCold) continue;
      if (isProtected(await historyOf(locked, { project_id: projectId, key: page.home }))) continue;
      if (isExpired(page, now)) result.expired.push({ path, expires_at: new Date(Number(expires_at)).toISOString() });
      else result.evicted.push({ path, retention, age_days: Math.floor((now - updated_at) / DAY_MS) });
      if (isDryRun) continue;
      // A generated page is taken away in the generator's name, so that it returns if its session does.
      await savePage(locked, { projectId, path, content: null, writer: writer === "extraction" ? writer : "sweep" });
    }
    const forgotten = await sweptBefore(locked, projectId, now - RESTORABLE_DAYS * DAY_MS);
    if (!isDryRun) await eraseVersions(locked, forgotten.flat());
    return { ...result, hard_deleted: forgotten.length };
  });
}
