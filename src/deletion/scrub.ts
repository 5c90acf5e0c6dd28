// A deleted row's bytes linger in the index, in pages that were split, and in the write-ahead log.

import { sql } from "kysely";
import { purgeIndex } from "../search/upkeep.ts";
import { metaValue, setMeta } from "../store/meta.ts";
import type { Store } from "../store/store.ts";

const SCRUB_DUE = "scrub_due";

export const noteScrubDue = (store: Store, deletionId: string): Promise<void> => setMeta(store, SCRUB_DUE, deletionId);

export const isScrubDue = async (store: Store): Promise<boolean> => (await metaValue(store, SCRUB_DUE)) !== undefined;

/** Rewrites the database after a deletion. It stays due if a reader keeps the log from being emptied. */
export async function scrub(store: Store): Promise<void> {
  const due = await metaValue(store, SCRUB_DUE);
  if (due === undefined || store.isSnapshot) return;
  await purgeIndex(store);
  if (store.dialect === "sqlite") {
    await sql`vacuum`.execute(store.db);
    const { rows } = await sql<{ busy: number }>`pragma wal_checkpoint(truncate)`.execute(store.db);
    if (rows[0]?.busy) return;
  }
  await store.db.deleteFrom("meta").where("key", "=", SCRUB_DUE).where("value", "=", due).execute();
}
