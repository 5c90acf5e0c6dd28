// A short way to declare tables and indexes that means the same to both databases.
import type { ColumnDefinitionBuilder, CreateTableBuilder } from "kysely";
import type { Store } from "./store.ts";

type Table = CreateTableBuilder<string, string>;
type Column = ColumnDefinitionBuilder;

/** PostgreSQL returns a `bigint` as a string. A double holds any time or offset exactly. */
const TYPES = { text: "text", integer: "integer", number: "double precision" } as const;

/** A type, with `?` when it may be null, or a default value. */
type Shape = keyof typeof TYPES | `${keyof typeof TYPES}?` | { type: keyof typeof TYPES; initially: string | number };

export function table({ db }: Store, name: string, columns: Record<string, Shape>, key?: string[]): Table {
  const created = Object.entries(columns).reduce(
    (built: Table, [column, shape]) =>
      typeof shape === "object"
        ? built.addColumn(column, TYPES[shape.type], (rules) => rules.notNull().defaultTo(shape.initially))
        : built.addColumn(column, TYPES[shape.replace("?", "") as keyof typeof TYPES], (rules) =>
            shape.endsWith("?") ? rules : rules.notNull(),
          ),
    db.schema.createTable(name),
  );
  return key ? created.addPrimaryKeyConstraint(`${name}_key`, key) : created;
}

/** Adds `seq`, a row number that the database gives and never gives again. */
export const numbered = ({ dialect }: Store, built: Table): Table =>
  dialect === "sqlite"
    ? built.addColumn("seq", "integer", (rules: Column) => rules.primaryKey().autoIncrement())
    : built.addColumn("seq", "serial", (rules: Column) => rules.primaryKey());

export const index = ({ db }: Store, on: string, ...columns: string[]) =>
  db.schema
    .createIndex(`${on}_by_${columns.join("_")}`)
    .on(on)
    .columns(columns);
