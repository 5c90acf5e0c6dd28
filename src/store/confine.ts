// Access control. A user's store rewrites every query to see only the projects granted to them, so that no operation
// can forget to. The global scope is the data directory's owner's, and is granted to nobody.
import {
  AliasNode,
  AndNode,
  ColumnNode,
  type DeleteQueryNode,
  type FromNode,
  IdentifierNode,
  type InsertQueryNode,
  type JoinNode,
  type OperationNode,
  OperationNodeTransformer,
  ParensNode,
  PrimitiveValueListNode,
  type QueryId,
  type RawBuilder,
  type SelectQueryNode,
  sql,
  TableNode,
  type UpdateQueryNode,
  ValueNode,
  ValuesNode,
  WhereNode,
} from "kysely";
import { Failure } from "../host/failure.ts";
import { authorOf } from "./authors.ts";
import type { Store } from "./store.ts";
import type { Tables } from "./tables.ts";

/** How a row's project is found. `open` rows hold no project's content; `closed` ones are never a user's business. */
type Reach = "projects" | "project_id" | "session_id" | "open" | "closed";

/** A new table does not compile until it has a line here. */
const REACH: Record<keyof Tables, Reach> = {
  projects: "projects",
  sessions: "project_id",
  claims: "project_id",
  notes: "project_id",
  proposals: "project_id",
  deletions: "project_id",
  pages: "project_id",
  page_versions: "project_id",
  page_feedback: "project_id",
  unmirrored: "project_id",
  indexed_sessions: "project_id",
  feeds: "project_id",
  changes: "project_id",
  grants: "project_id",
  events: "session_id",
  chores: "session_id",
  fixes: "session_id",
  summaries: "session_id",
  meta: "open",
  page_vectors: "open",
  model_spending: "open",
  withheld: "open",
  page_sources: "open",
  indexed_pages: "open",
  checkouts: "closed",
  transcripts: "closed",
  outlines: "closed",
  page_files: "closed",
  wiki_folders: "closed",
  users: "closed",
  sign_ins: "closed",
};

const nameOf = (node: OperationNode | undefined): string =>
  node && TableNode.is(node) ? node.table.identifier.name : "";

const reachOf = (table: string): Reach => REACH[table as keyof Tables] ?? "closed";

function insertedProjects({ columns = [], values }: InsertQueryNode): unknown[] {
  const place = columns.findIndex((node) => ColumnNode.is(node) && node.column.name === "project_id");
  // Rows that come from a query have been confined by it.
  if (!values || !ValuesNode.is(values)) return [];
  return values.values.map((row) => {
    if (PrimitiveValueListNode.is(row)) return row.values[place];
    const value = row.values[place];
    return value && ValueNode.is(value) ? value.value : undefined;
  });
}

class Confinement extends OperationNodeTransformer {
  readonly #user: string;
  readonly #granted: ReadonlySet<unknown>;

  constructor(user: string, granted: string[]) {
    super();
    this.#user = user;
    this.#granted = new Set(granted);
  }

  #condition(table: string): RawBuilder<unknown> {
    const reach = reachOf(table);
    if (reach === "open") return sql`1 = 1`;
    if (reach === "closed") return sql`1 = 0`;
    const column = sql.ref(`${table}.${reach === "projects" ? "id" : reach}`);
    const grant = sql`g.user_name = ${this.#user} and g.project_id`;
    return reach === "session_id"
      ? sql`exists (select 1 from sessions s, grants g where s.id = ${column} and ${grant} = s.project_id)`
      : sql`exists (select 1 from grants g where ${grant} = ${column})`;
  }

  /** A table as the rows of it that may be seen. Both databases flatten this, and use their indexes as before. */
  #visible(source: OperationNode): OperationNode {
    const table = nameOf(AliasNode.is(source) ? source.node : source);
    if (!table || reachOf(table) === "open") return source;
    const rows =
      table === "projects"
        ? sql`(select p.id, g.name, p.created_at from projects p, grants g
               where g.user_name = ${this.#user} and g.project_id = p.id)`
        : sql`(select * from ${sql.table(table)} where ${this.#condition(table)})`;
    return AliasNode.create(rows.toOperationNode(), AliasNode.is(source) ? source.alias : IdentifierNode.create(table));
  }

  #narrowed(table: string, given: WhereNode | undefined): WhereNode | undefined {
    // A session's rows can be removed after the session itself.
    const isOrphan = sql`not exists (select 1 from sessions s where s.id = ${sql.ref(`${table}.session_id`)})`;
    const allowed = this.#condition(table);
    const condition = (reachOf(table) === "session_id" ? sql`(${allowed} or ${isOrphan})` : allowed).toOperationNode();
    return WhereNode.create(given ? AndNode.create(ParensNode.create(given.where), condition) : condition);
  }

  protected override transformSelectQuery(given: SelectQueryNode, id?: QueryId): SelectQueryNode {
    const node = super.transformSelectQuery(given, id);
    const from: FromNode | undefined = node.from && {
      ...node.from,
      froms: node.from.froms.map((source) => this.#visible(source)),
    };
    const joins = node.joins?.map((join): JoinNode => ({ ...join, table: this.#visible(join.table) }));
    return { ...node, from, joins };
  }

  protected override transformUpdateQuery(given: UpdateQueryNode, id?: QueryId): UpdateQueryNode {
    const node = super.transformUpdateQuery(given, id);
    return { ...node, where: this.#narrowed(nameOf(node.table), node.where) };
  }

  protected override transformDeleteQuery(given: DeleteQueryNode, id?: QueryId): DeleteQueryNode {
    const node = super.transformDeleteQuery(given, id);
    return { ...node, where: this.#narrowed(nameOf(node.from.froms[0]), node.where) };
  }

  protected override transformInsertQuery(given: InsertQueryNode, id?: QueryId): InsertQueryNode {
    const reach = reachOf(nameOf(given.into));
    const isOutside = reach === "project_id" && insertedProjects(given).some((project) => !this.#granted.has(project));
    if (isOutside || reach === "closed" || reach === "projects") {
      throw new Failure(
        "forbidden",
        "On a team server you can write only to projects that you have shared with `ai-memory connect`, or been granted.",
      );
    }
    return super.transformInsertQuery(given, id);
  }
}

/** The store as `user` may use it. */
export async function confinedTo(store: Store, user: string): Promise<Store> {
  const grants = await store.db.selectFrom("grants").select("project_id").where("user_name", "=", user).execute();
  const granted = grants.map(({ project_id }) => project_id);
  const db = store.db.withPlugin({
    transformQuery: ({ node, queryId }) => new Confinement(user, granted).transformNode(node, queryId),
    transformResult: async ({ result }) => result,
  });
  return { ...store, db, user, author: authorOf(user) };
}
