// Copies what can still be read of a damaged database into a new one. All that is derived is left to be made again.

import { Database } from "bun:sqlite";
import { sql } from "kysely";
import { dataPath } from "../host/data-dir.ts";
import type { Host } from "../host/host.ts";
import { SERVED_ON_PORT, SHARE_ALL } from "../store/changes.ts";
import { addChores } from "../store/chores.ts";
import { setMeta } from "../store/meta.ts";
import { isPage } from "../store/pages.ts";
import { LOCK_WAIT_MS, openSqlite } from "../store/sqlite.ts";
import { explained, isDamage } from "../store/sqlite-driver.ts";
import { type Store, write } from "../store/store.ts";
import type { Tables } from "../store/tables.ts";
import { salienceAfter } from "../wiki/ageing.ts";
import { derivePage } from "../wiki/versions.ts";
import { databaseFiles, moveFiles, setAside, withScratch } from "./set-aside.ts";

/** Whether each table's rows are copied. A new table does not compile until it has a line here. */
const IS_COPIED: Record<keyof Tables, boolean> = {
  projects: true,
  checkouts: true,
  sessions: true,
  events: true,
  transcripts: true,
  claims: true,
  notes: true,
  withheld: true,
  page_versions: true,
  page_sources: true,
  page_feedback: true,
  page_files: true,
  wiki_folders: true,
  proposals: true,
  summaries: true,
  model_spending: true,
  users: true,
  grants: true,
  feeds: true,
  changes: true,
  // The journal has these, and applies them to the copied rows again.
  deletions: false,
  // Only `COPIED_META`.
  meta: false,
  // Made again, apart from what `copyUse` takes.
  pages: false,
  // These are made again.
  page_vectors: false,
  unmirrored: false,
  indexed_pages: false,
  indexed_sessions: false,
  chores: false,
  outlines: false,
  fixes: false,
  sign_ins: false,
};
const COPIED_TABLES = (Object.keys(IS_COPIED) as (keyof Tables)[]).filter((table) => IS_COPIED[table]);
const COPIED_META = ["origin", SHARE_ALL, SERVED_ON_PORT];

type Row = Record<string, string | number | null>;

/** Reads forward, stepping over each stretch of rows that cannot be read in ever longer strides. */
function* readableRows(path: string, table: string): Generator<Row> {
  let after = 0;
  let stride = 1;
  while (stride < Number.MAX_SAFE_INTEGER) {
    try {
      using damaged = new Database(path, { readwrite: true });
      // With this, SQLite accepts a file that is shorter than its header says.
      damaged.run("pragma writable_schema = on");
      const rows = damaged.query<Row, [number]>(
        `select rowid as place, * from ${table} where rowid > ? order by rowid`,
      );
      for (const { place, ...row } of rows.iterate(after)) {
        if (Number(place) <= after) continue;
        [after, stride] = [Number(place), 1];
        yield row;
      }
      return;
    } catch {
      after += stride;
      stride = Math.ceil(stride * 1.25);
    }
  }
}

/** Rows whose owner was lost would be out of reach, and events among them would keep their transcript's copy out. */
async function dropOrphans({ db }: Store): Promise<void> {
  const projects = db.selectFrom("projects").select("id");
  await db.deleteFrom("checkouts").where("project_id", "not in", projects).execute();
  await db.deleteFrom("sessions").where("project_id", "not in", projects).execute();
  for (const [table, json] of [
    ["events", "body"],
    ["summaries", "statements"],
  ] as const) {
    await db.deleteFrom(table).where("session_id", "not in", db.selectFrom("sessions").select("id")).execute();
    await db
      .deleteFrom(table)
      .where(sql<boolean>`not json_valid(${sql.ref(json)})`)
      .execute();
  }
  // A file whose version was lost is read in again as a new one.
  await db
    .deleteFrom("page_files")
    .where("version_id", "not in", db.selectFrom("page_versions").select("id"))
    .execute();
}

/** How each page was rated and read, which no version says. Where its row is lost, its feedback gives its salience. */
async function copyUse({ db }: Store, path: string): Promise<void> {
  for (const { signal, ...page } of await db.selectFrom("page_feedback").selectAll().orderBy("at").execute()) {
    const row = await db.selectFrom("pages").select("salience").where(isPage(page)).executeTakeFirst();
    if (row)
      await db
        .updateTable("pages")
        .set({ salience: salienceAfter(row.salience, signal) })
        .where(isPage(page))
        .execute();
  }
  for (const { project_id, key, salience, reads, read_at } of readableRows(path, "pages")) {
    if (typeof salience !== "number" || typeof reads !== "number" || typeof read_at !== "number") continue;
    const page = { project_id: String(project_id), key: String(key) };
    await db.updateTable("pages").set({ salience, reads, read_at }).where(isPage(page)).execute();
  }
}

function copyRecords(store: Store, path: string): Promise<void> {
  return write(store, async (locked) => {
    const { db } = locked;
    for (const { key, value } of readableRows(path, "meta")) {
      if (COPIED_META.includes(String(key))) await setMeta(locked, String(key), String(value));
    }
    for (const table of COPIED_TABLES) {
      for (const row of readableRows(path, table)) {
        await db.insertInto(table).orIgnore().values(row).execute();
      }
    }
    await dropOrphans(locked);
    await db.updateTable("transcripts").set({ bookmark: null }).execute();
    for (const { id } of await db.selectFrom("sessions").select("id").execute()) await addChores(locked, id);
    const pages = await db.selectFrom("page_versions").select(["project_id", "key"]).distinct().execute();
    for (const page of pages) await derivePage(locked, page);
    await copyUse(locked, path);
  });
}

/** A store that is damaged in part still takes writes, and those made during the copying would be left behind. */
function holdLock(path: string): Database {
  const damaged = new Database(path, { readwrite: true });
  try {
    damaged.run(`pragma busy_timeout = ${LOCK_WAIT_MS}; begin immediate`);
  } catch (error) {
    if (!isDamage(error)) throw explained(error);
  }
  return damaged;
}

/** Replaces the store once its successor is complete, so it can be interrupted. Returns where the damaged one went. */
export function salvage(host: Host): Promise<string> {
  return withScratch(dataPath(host, "damaged"), async (dataDir) => {
    const path = dataPath(host, "database");
    const store = await openSqlite({ ...host, dataDir });
    const lock = holdLock(path);
    try {
      await copyRecords(store, path);
    } finally {
      await store.db.destroy();
      lock.close();
    }
    const aside = setAside(host, "damaged", databaseFiles(host));
    moveFiles(dataDir, host.dataDir, databaseFiles({ ...host, dataDir }));
    return aside;
  });
}
