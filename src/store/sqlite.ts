import { Database, type SQLQueryBindings } from "bun:sqlite";
import { accessSync, constants, existsSync, mkdirSync, statSync } from "node:fs";
import {
  CompiledQuery,
  type DatabaseConnection,
  Kysely,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
  sql,
} from "kysely";
import { dataPath, refuseForeignDataDir } from "../host/data-dir.ts";
import { codeOf, Failure, messageOf } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { migrate } from "./migrate.ts";
import type { Store } from "./store.ts";
import type { Tables } from "./tables.ts";

const LOCK_WAIT_MS = 15_000;
const WAL_MAX_BYTES = 4 * 1024 * 1024;

export interface OpenOptions {
  /** The caller only reads, so where nothing can be written a snapshot will do. */
  onlyReads?: boolean;
  /** The caller has a deadline: it waits this long for a lock, and does not wait for the disk. */
  lockWaitMs?: number;
}

/** A transaction that starts as a reader fails at once, without waiting, when it turns to write. */
class ImmediateDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw("begin immediate"));
  }
}

export const isDamage = (error: unknown): boolean =>
  /^SQLITE_(?:CORRUPT|NOTADB)/.test(codeOf(error)) || (error instanceof Failure && isDamage(error.cause));

/** SQLite's own words name neither the store nor the way out. */
function explained(error: unknown): unknown {
  if (!(error instanceof Error) || codeOf(error) === "SQLITE_CORRUPT_VTAB") return error;
  if (isDamage(error)) error.message = `The store is damaged (${error.message}). Run \`ai-memory doctor --repair\``;
  if (codeOf(error).startsWith("SQLITE_BUSY")) error.message = "Another process keeps the store locked";
  return error;
}

/** What is wrong with the database, after reading all of it. */
export async function damageIn({ db }: Store): Promise<string | undefined> {
  const { rows } = await sql<{ integrity_check: string }>`pragma integrity_check(1)`.execute(db);
  return rows[0]?.integrity_check === "ok" ? undefined : rows[0]?.integrity_check;
}

const inodeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino;

function kyselyOver(sqlite: Database, path?: string): Kysely<Tables> {
  const inode = path && inodeOf(path);
  function attempt<Result>(step: () => Result): Result {
    try {
      return step();
    } catch (error) {
      throw explained(error);
    }
  }
  const database: SqliteDatabase & { inTransaction: boolean } = {
    close: () => sqlite.close(),
    get inTransaction() {
      return sqlite.inTransaction;
    },
    prepare(text) {
      // A fold would otherwise move the spool into the file that a restore or a repair has set aside.
      if (text === "commit" && path && inodeOf(path) !== inode) {
        throw new Failure("conflict", "The store was replaced while this was running. Try again.");
      }
      const statement = attempt(() => sqlite.query<unknown, SQLQueryBindings[]>(text));
      return {
        reader: statement.columnNames.length > 0,
        all: (parameters) => attempt(() => statement.all(...(parameters as SQLQueryBindings[]))),
        run: (parameters) => attempt(() => statement.run(...(parameters as SQLQueryBindings[]))),
        iterate: (parameters) => statement.iterate(...(parameters as SQLQueryBindings[])),
      };
    },
  };
  const dialect = new SqliteDialect({ database });
  dialect.createDriver = () => new ImmediateDriver({ database });
  return new Kysely({ dialect });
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
      if (!codeOf(error).startsWith("SQLITE_BUSY") || performance.now() > deadline) {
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

function isWritable(host: Host, path: string): boolean {
  try {
    mkdirSync(host.dataDir, { recursive: true });
    accessSync(host.dataDir, constants.W_OK);
    if (existsSync(path)) accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export async function openSqlite(host: Host, options: OpenOptions = {}): Promise<Store> {
  await refuseForeignDataDir(host);
  const path = dataPath(host, "database");
  const isSnapshot = !isWritable(host, path);
  if (isSnapshot && !options.onlyReads) throw new Failure("unavailable", `${host.dataDir} cannot be written to.`);
  let db: Kysely<Tables> | undefined;
  try {
    db = isSnapshot ? kyselyOver(openSnapshot(path)) : kyselyOver(openFile(path, options), path);
    const author = host.env.USER || host.env.USERNAME || "";
    return await migrate({ db, dialect: "sqlite", origin: "", author, isSnapshot });
  } catch (error) {
    await db?.destroy();
    if (error instanceof Failure) throw error;
    throw Object.assign(new Failure("unavailable", `Cannot open ${path}: ${messageOf(error)}.`), { cause: error });
  }
}
