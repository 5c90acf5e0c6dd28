// Copies what can still be read of a damaged database into a new one. All that is derived is left to be made again.
import { Database } from "bun:sqlite";
import { sql } from "kysely";
import { addChores } from "../store/chores.ts";
import { setMeta } from "../store/meta.ts";
import { type Store, write } from "../store/store.ts";
import type { Tables } from "../store/tables.ts";
import { derivePage } from "../wiki/versions.ts";

/** Deletions are not here: the journal has them, and applies them to these rows again. */
const RECORDS: (keyof Tables)[] = [
  "projects",
  "checkouts",
  "sessions",
  "events",
  "transcripts",
  "claims",
  "notes",
  "withheld",
  "page_versions",
  "page_sources",
  "page_feedback",
  "page_files",
  "wiki_folders",
  "proposals",
  "users",
  "grants",
  "feeds",
  "changes",
];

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
  await db.deleteFrom("events").where("session_id", "not in", db.selectFrom("sessions").select("id")).execute();
  await db.deleteFrom("events").where(sql<boolean>`not json_valid(body)`).execute();
  // A file whose version was lost is read in again as a new one.
  await db
    .deleteFrom("page_files")
    .where("version_id", "not in", db.selectFrom("page_versions").select("id"))
    .execute();
}

export function salvage(store: Store, path: string): Promise<void> {
  return write(store, async (locked) => {
    const { db } = locked;
    for (const { key, value } of readableRows(path, "meta")) {
      if (key === "origin") await setMeta(locked, key, String(value));
    }
    for (const table of RECORDS) {
      for (const row of readableRows(path, table)) {
        await db.insertInto(table).orIgnore().values(row).execute();
      }
    }
    await dropOrphans(locked);
    await db.updateTable("transcripts").set({ bookmark: null }).execute();
    for (const { id } of await db.selectFrom("sessions").select("id").execute()) await addChores(locked, id);
    const pages = await db.selectFrom("page_versions").select(["project_id", "key"]).distinct().execute();
    for (const page of pages) await derivePage(locked, page);
  });
}
