// Kysely over `bun:sqlite`, and what SQLite's errors mean.
import type { Database, SQLQueryBindings } from "bun:sqlite";
import { statSync } from "node:fs";
import {
  CompiledQuery,
  type DatabaseConnection,
  Kysely,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
} from "kysely";
import { codeOf, Failure, messageOf } from "../host/failure.ts";
import type { Tables } from "./tables.ts";

/** A transaction that starts as a reader fails at once, without waiting, when it turns to write. */
class ImmediateDriver extends SqliteDriver {
  patienceMs?: number;

  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    const began = performance.now();
    await connection.executeQuery(CompiledQuery.raw("begin immediate"));
    const waitedMs = Math.floor(performance.now() - began);
    if (this.patienceMs === undefined || waitedMs === 0) return;
    this.patienceMs = Math.max(0, this.patienceMs - waitedMs);
    await connection.executeQuery(CompiledQuery.raw(`pragma busy_timeout = ${this.patienceMs}`));
  }
}

/** FTS5 reports damage to its own settings as a plain error. Such an index cannot even be dropped. */
const UNOPENABLE_INDEX = /invalid fts5 file format|vtable constructor failed/;

export const isDamage = (error: unknown): boolean =>
  /^SQLITE_(?:CORRUPT|NOTADB)/.test(codeOf(error)) ||
  (codeOf(error) === "SQLITE_ERROR" && UNOPENABLE_INDEX.test(messageOf(error))) ||
  (error instanceof Failure && isDamage(error.cause));

export const isLocked = (error: unknown): boolean =>
  codeOf(error).startsWith("SQLITE_BUSY") || (error instanceof Failure && isLocked(error.cause));

export const isUnwritable = (error: unknown): boolean =>
  /^(?:SQLITE_(?:FULL|IOERR|READONLY|CANTOPEN)|EROFS|EACCES|ENOSPC|EDQUOT)/.test(codeOf(error)) ||
  (error instanceof Failure && isUnwritable(error.cause));

/** SQLite's own words name neither the store nor the way out. */
export function explained(error: unknown): unknown {
  if (!(error instanceof Error) || codeOf(error) === "SQLITE_CORRUPT_VTAB") return error;
  if (isDamage(error)) error.message = `The store is damaged (${error.message}). Run \`ai-memory doctor --repair\``;
  if (isLocked(error)) error.message = "Another process keeps the store locked";
  return error;
}

export const inodeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino;

export function kyselyOver(sqlite: Database, path?: string, patienceMs?: number): Kysely<Tables> {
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
  dialect.createDriver = () => Object.assign(new ImmediateDriver({ database }), { patienceMs });
  return new Kysely({ dialect });
}
