// All that differs by dialect in search: which numbered rows hold which keys. A key is one word to both databases.
import { type RawBuilder, sql } from "kysely";
import { codeOf, Failure, messageOf } from "../host/failure.ts";
import { isDamage } from "./sqlite-driver.ts";
import type { Store } from "./store.ts";

/** Each index, and the table whose `seq` numbers its rows. Apart, so that a million events do not slow the pages. */
const SOURCES = { page_keys: "pages", event_keys: "events" } as const;

export type FullTextIndex = keyof typeof SOURCES;
const INDEXES = Object.keys(SOURCES) as FullTextIndex[];

/** Lists travel as one JSON parameter, so that each statement is prepared once. */
interface Statements {
  create: RawBuilder<unknown>[];
  /** From an object of `seq` to keys, separated by spaces. */
  put(rows: string): RawBuilder<unknown>;
  find(groups: string, limit: number): RawBuilder<{ found: string | null }>;
  compact: RawBuilder<unknown>;
}

function sqlite(name: FullTextIndex): Statements {
  const index = sql.table(name);
  return {
    create: [
      sql`create virtual table ${index}
          using fts5(keys, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '_^'")`,
      // Each write adds a segment, and a lookup visits them all. Pages come one at a time, and are cheap to merge.
      ...(name === "page_keys" ? [sql`insert into ${index} (${index}, rank) values ('crisismerge', 3)`] : []),
    ],
    put: (rows) => sql`replace into ${index} (rowid, keys) select cast(key as integer), value from json_each(${rows})`,
    find: (groups, limit) => sql`
      select (select group_concat(rowid) from (
        select rowid from ${index} where ${index} match '"' || replace(wanted.value, ' ', '" "') || '"'
        order by rowid desc limit ${limit}
      )) as found from json_each(${groups}) as wanted order by wanted.rowid`,
    // A deletion only marks a row. Its words stay in the file until the segments are merged.
    compact: sql`insert into ${index} (${index}) values ('optimize')`,
  };
}

function postgres(name: FullTextIndex): Statements {
  const index = sql.table(name);
  return {
    create: [
      sql`create table ${index} (rowid integer primary key, keys text[] collate "C" not null)`,
      // Every lookup reads the whole list of pending entries.
      sql`create index on ${index} using gin (keys) with (gin_pending_list_limit = 64)`,
    ],
    put: (rows) => sql`
      insert into ${index} select key::integer, string_to_array(value, ' ') from json_each_text(${rows}::text::json)
      on conflict (rowid) do update set keys = excluded.keys`,
    // Without `+ 0` the planner walks the primary key backwards, which for a rare word is the whole table.
    find: (groups, limit) => sql`
      select (select string_agg(rowid::text, ',') from (
        select rowid from ${index} where keys @> string_to_array(wanted.value, ' ') order by rowid + 0 desc limit ${limit}
      ) as newest) as found
      from json_array_elements_text(${groups}::text::json) with ordinality as wanted (value, place) order by place`,
    compact: sql`vacuum full ${index}`,
  };
}

const statements = ({ dialect }: Store, index: FullTextIndex) => ({ sqlite, postgres })[dialect](index);

async function run<Row>({ db }: Store, statement: RawBuilder<Row>): Promise<Row[]> {
  try {
    return (await statement.execute(db)).rows;
  } catch (error) {
    // Whatever else is damaged is past a rebuild, and says so itself.
    if (codeOf(error) !== "SQLITE_CORRUPT_VTAB" && (isDamage(error) || !/fts5|no such table/.test(messageOf(error))))
      throw error;
    throw new Failure("unavailable", `The search index is damaged (${messageOf(error)}). Run \`ai-memory reindex\`.`);
  }
}

export async function createFullText(store: Store): Promise<void> {
  for (const statement of INDEXES.flatMap((index) => statements(store, index).create)) await run(store, statement);
}

/** Empties the indexes without reading them. */
export async function resetFullText(store: Store): Promise<void> {
  for (const index of INDEXES) await store.db.schema.dropTable(index).ifExists().execute();
  await createFullText(store);
}

/** Sets the keys of each row. */
export async function putKeys(store: Store, index: FullTextIndex, rows: [seq: number, keys: string][]): Promise<void> {
  if (rows.length > 0) await run(store, statements(store, index).put(JSON.stringify(Object.fromEntries(rows))));
}

export async function removeKeys(store: Store, index: FullTextIndex, seq: number): Promise<void> {
  await run(store, sql`delete from ${sql.table(index)} where rowid = ${seq}`);
}

/** For each group of keys, separated by spaces, the newest rows that hold them all. */
export async function findRows(
  store: Store,
  index: FullTextIndex,
  groups: string[],
  limit: number,
): Promise<number[][]> {
  const rows = await run(store, statements(store, index).find(JSON.stringify(groups), limit));
  return rows.map(({ found }) => JSON.parse(`[${found ?? ""}]`));
}

/** Rewrites the indexes without any trace of a row that is gone. PostgreSQL cannot do it inside a transaction. */
export async function purgeFullText(store: Store): Promise<void> {
  for (const index of INDEXES) {
    const [table, source] = [sql.table(index), sql.table(SOURCES[index])];
    await run(store, sql`delete from ${table} where not exists (select 1 from ${source} where seq = ${table}.rowid)`);
    await run(store, statements(store, index).compact);
  }
}
