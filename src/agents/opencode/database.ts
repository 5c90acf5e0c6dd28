// OpenCode keeps all sessions in one SQLite file. One of them is addressed as `<file>#<session id>`.
import { Database } from "bun:sqlite";
import { existsSync } from "node:fs";
import { decoded, type Fields } from "../../host/fields.ts";
import type { Times } from "../transcript.ts";

const BUSY_WAIT_MS = 200;

type Stored = { id: string; data: string };

function open(file: string): Database {
  const database = new Database(file, { readonly: true });
  database.run(`pragma busy_timeout = ${BUSY_WAIT_MS}`);
  return database;
}

function addressOf(path: string): { file: string; id: string } | undefined {
  const [, file, id] = /^(.+\.db)#(\w+)$/.exec(path) ?? [];
  return file && id && existsSync(file) ? { file, id } : undefined;
}

export function sessionsIn(file: string): string[] | undefined {
  if (!/opencode[^\\/]*\.db$/.test(file)) return undefined;
  using database = open(file);
  const sessions = database.query<{ id: string }, []>("select id from session").all();
  return sessions.map(({ id }) => `${file}#${id}`);
}

export function timesOf(path: string): Times | undefined {
  const address = addressOf(path);
  if (!address) return undefined;
  using database = open(address.file);
  // A part can change without its session's row being touched.
  const query = `select time_created as createdAt, max(time_updated,
    coalesce((select time_updated from part where session_id = ?1 order by rowid desc limit 1), 0)) as changedAt
    from session where id = ?1`;
  return database.query<Times, [string]>(query).get(address.id) ?? undefined;
}

function* rows(file: string, id: string): Generator<Fields> {
  using database = open(file);
  const parsed = ({ id, data }: Stored): Fields => ({ ...decoded(data), id });
  const session = "select id, directory, parent_id as parentID from session where id = ?";
  yield { session: database.query<Fields, [string]>(session).get(id) };
  const messages = database.query<Stored, [string]>(
    "select id, data from message where session_id = ? order by time_created, id",
  );
  const parts = database.query<Stored, [string]>("select id, data from part where message_id = ? order by id");
  for (const message of messages.all(id)) yield { info: parsed(message), parts: parts.all(message.id).map(parsed) };
}

/** The session, and then its messages as `opencode export` gives them. */
export function storedRows(path: string): Iterable<Fields> | undefined {
  const address = addressOf(path);
  return address && rows(address.file, address.id);
}
