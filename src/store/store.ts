import type { Kysely } from "kysely";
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
  /** The data directory cannot be written. Changes last only as long as the process, so no file may be touched. */
  isSnapshot: boolean;
}

/** Runs `work` atomically, inside the caller's transaction if there is one. It must use only the store it is given. */
export function write<Result>(store: Store, work: (store: Store) => Promise<Result>): Promise<Result> {
  return store.db.isTransaction ? work(store) : store.db.transaction().execute((db) => work({ ...store, db }));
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
