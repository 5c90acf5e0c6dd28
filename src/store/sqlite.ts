import { Database } from "bun:sqlite";
import { accessSync, constants, existsSync, mkdirSync } from "node:fs";
import { type Kysely, sql } from "kysely";
import { dataPath, refuseForeignDataDir } from "../host/data-dir.ts";
import { Failure, messageOf } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { migrate } from "./migrate.ts";
import { explained, isLocked, kyselyOver } from "./sqlite-driver.ts";
import type { Store } from "./store.ts";
import type { Tables } from "./tables.ts";

export const LOCK_WAIT_MS = 15_000;
const WAL_MAX_BYTES = 4 * 1024 * 1024;

// Saving one page takes more statements than Bun keeps prepared by default.
Database.MAX_QUERY_CACHE_SIZE = 100;

export interface OpenOptions {
  /** The caller only reads, so where nothing can be written a snapshot will do. */
  onlyReads?: boolean;
  /** Work on a snapshot even where the store could be written. */
  asSnapshot?: boolean;
  /** The caller has a deadline: it waits this long for all its locks together, and does not wait for the disk. */
  lockWaitMs?: number;
}

/** What is wrong with the database, after reading all of it. */
export async function damageIn({ db }: Store): Promise<string | undefined> {
  const { rows } = await sql<{ integrity_check: string }>`pragma integrity_check(1)`.execute(db);
  return rows[0]?.integrity_check === "ok" ? undefined : rows[0]?.integrity_check;
}

function openFile(path: string, { lockWaitMs }: OpenOptions): Database {
  const sqlite = new Database(path);
  const deadline = performance.now() + (lockWaitMs ?? LOCK_WAIT_MS);
  sqlite.run(`pragma busy_timeout = ${lockWaitMs ?? LOCK_WAIT_MS}`);
  for (;;) {
    try {
      sqlite.run("pragma journal_mode = wal");
      break;
    } catch (error) {
      // Switching a new file to WAL does not wait for other processes that are doing the same.
      if (!isLocked(error) || performance.now() > deadline) {
        sqlite.close();
        throw explained(error);
      }
      Bun.sleepSync(5);
    }
  }
  sqlite.run(
    `pragma synchronous = ${lockWaitMs ? "normal" : "full"}; pragma secure_delete = on;
     pragma journal_size_limit = ${WAL_MAX_BYTES}`,
  );
  // A statement that changes many pages would keep their old contents in a file of its own.
  if (lockWaitMs) sqlite.run("pragma temp_store = memory");
  return sqlite;
}

/** A private copy in memory, into which the spool can still be folded. */
function openSnapshot(path: string): Database {
  if (!existsSync(path)) return new Database(":memory:");
  // With no log beside it the file is complete, and SQLite must not try to create one.
  const uri = `${Bun.pathToFileURL(path).href}?${existsSync(`${path}-wal`) ? "mode=ro" : "immutable=1"}`;
  const SQLITE_OPEN_READONLY_URI = 0x41;
  using source = new Database(uri, SQLITE_OPEN_READONLY_URI);
  // These two header bytes say "WAL", which a database in memory cannot have.
  return Database.deserialize(source.serialize().fill(1, 18, 20));
}

/** Why the store cannot be written, if it cannot. */
function refusalToWrite(host: Host, path: string): unknown {
  try {
    mkdirSync(host.dataDir, { recursive: true });
    accessSync(host.dataDir, constants.W_OK);
    if (existsSync(path)) accessSync(path, constants.W_OK);
    return undefined;
  } catch (error) {
    return error;
  }
}

export async function openSqlite(host: Host, options: OpenOptions = {}): Promise<Store> {
  await refuseForeignDataDir(host);
  const path = dataPath(host, "database");
  const cause = refusalToWrite(host, path);
  const isSnapshot = options.asSnapshot || cause !== undefined;
  if (isSnapshot && !options.onlyReads)
    throw Object.assign(new Failure("unavailable", `${host.dataDir} cannot be written to.`), { cause });
  let db: Kysely<Tables> | undefined;
  try {
    db = isSnapshot ? kyselyOver(openSnapshot(path)) : kyselyOver(openFile(path, options), path, options.lockWaitMs);
    const author = host.env.USER || host.env.USERNAME || "";
    return await migrate({
      db,
      dialect: "sqlite",
      origin: "",
      author,
      isSnapshot,
      isHurried: Boolean(options.lockWaitMs),
    });
  } catch (error) {
    await db?.destroy();
    if (error instanceof Failure) throw error;
    throw Object.assign(new Failure("unavailable", `Cannot open ${path}: ${messageOf(error)}.`), { cause: error });
  }
}

/** The last connection to close writes the log into the database and waits for the disk, unless it may only read. */
export async function closeLeavingLog(host: Host, { db }: Store): Promise<void> {
  using reader = new Database(dataPath(host, "database"), { readonly: true });
  reader.run("pragma user_version");
  await db.destroy();
}
