// A deleted row's bytes linger in the index, in pages that were split, and in the write-ahead log.

import { sql } from "kysely";
import { dataPath } from "../host/data-dir.ts";
import type { Host } from "../host/host.ts";
import { purgeIndex } from "../search/upkeep.ts";
import { metaValue } from "../store/meta.ts";
import { GLOBAL } from "../store/page-tables.ts";
import { hasWiki } from "../store/pages.ts";
import type { Store } from "../store/store.ts";
import { removeIfEmpty } from "../wiki/files.ts";
import { SCRUB_DUE } from "./apply.ts";

export const isScrubDue = async (store: Store): Promise<boolean> => (await metaValue(store, SCRUB_DUE)) !== undefined;

/** A purged project's name would live on in its folder, and its pages' names in the queue of files to write. */
export async function forgetFolders({ db }: Store, host: Host): Promise<void> {
  const mirrored = db.selectFrom("wiki_folders").select("project_id");
  const isGone = sql<boolean>`project_id <> ${GLOBAL} and project_id not in (select id from projects)`;
  await db.deleteFrom("unmirrored").where(isGone).where("project_id", "not in", mirrored).execute();
  const gone = await db
    .deleteFrom("wiki_folders")
    .where(isGone)
    .where("project_id", "not in", db.selectFrom("unmirrored").select("project_id"))
    .returning("folder")
    .execute();
  for (const { folder } of gone) removeIfEmpty(dataPath(host, "wiki", folder));
}

/** The grants of a purged project stay, so that its members can go on working in it. What they called it does not. */
async function forgetGrantedNames({ db }: Store): Promise<void> {
  await db
    .updateTable("grants")
    .set((grant) => ({ name: grant.ref("project_id") }))
    .where("project_id", "not in", db.selectFrom("projects").select("id"))
    .execute();
}

/** Rewrites the database after a deletion. It stays due if a reader keeps the log from being emptied. */
export async function scrub(store: Store, host: Host): Promise<void> {
  const due = await metaValue(store, SCRUB_DUE);
  if (due === undefined || store.isSnapshot) return;
  await forgetFolders(store, host);
  await forgetGrantedNames(store);
  if (!hasWiki(store)) await store.db.deleteFrom("unmirrored").execute();
  await purgeIndex(store);
  if (store.dialect === "sqlite") {
    await sql`vacuum`.execute(store.db);
    const { rows } = await sql<{ busy: number }>`pragma wal_checkpoint(truncate)`.execute(store.db);
    if (rows[0]?.busy) return;
  }
  await store.db.deleteFrom("meta").where("key", "=", SCRUB_DUE).where("value", "=", due).execute();
}
