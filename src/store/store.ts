import { type Kysely, sql } from "kysely";
import type { Tables } from "./tables.ts";

/** An open database, or a transaction on one. */
export interface Store {
  db: Kysely<Tables>;
  dialect: "sqlite" | "postgres";
  /** The machine and the person that new records are credited to. */
  origin: string;
  author: string;
  /** The user of a team server that it acts for. It then shows only their projects, and no file may be read for them. */
  user?: string;
  /** What it stores has come from the server, and is not to be sent back. */
  isPulling?: boolean;
  /** The data directory cannot be written. Changes last only as long as the process, so no file may be touched. */
  isSnapshot: boolean;
  /** Its commits do not wait for the disk, so a power cut can undo them. What they came from must be kept. */
  isHurried?: boolean;
}

const WRITE_LOCK = sql.lit(49_374);

/**
 * SQLite has one writer at a time, and all that reads before it writes relies on that. PostgreSQL is made to match,
 * except that the writers of one project each can run side by side, each holding its feed's row.
 */
async function takeTurn(db: Kysely<Tables>, projectId: string | undefined): Promise<void> {
  await sql`select ${sql.raw(projectId ? "pg_advisory_xact_lock_shared" : "pg_advisory_xact_lock")}(${WRITE_LOCK})`.execute(
    db,
  );
  if (projectId) await sql`select 1 from feeds where project_id = ${projectId} for update`.execute(db);
}

/**
 * Runs `work` atomically, inside the caller's transaction if there is one. It must use only the store it is given.
 * `onlyIn` promises that it touches no other project than this served one.
 */
export function write<Result>(store: Store, work: (store: Store) => Promise<Result>, onlyIn?: string): Promise<Result> {
  if (store.db.isTransaction) return work(store);
  return store.db.transaction().execute(async (db) => {
    if (store.dialect === "postgres") await takeTurn(db, onlyIn);
    return work({ ...store, db });
  });
}

/** For upkeep that must see every project, and shows none of it to whoever asked. */
export const unconfined = (store: Store): Store => (store.user ? { ...store, db: store.db.withoutPlugins() } : store);

const ROWS_PER_STATEMENT = 500;

/** Both databases limit the parameters of one statement. */
export function* batches<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += ROWS_PER_STATEMENT) {
    yield items.slice(start, start + ROWS_PER_STATEMENT);
  }
}
