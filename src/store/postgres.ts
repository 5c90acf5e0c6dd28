// Bun's PostgreSQL client under Kysely.
import { type ReservedSQL, SQL } from "bun";
import {
  CompiledQuery,
  type DatabaseConnection,
  type Driver,
  HandleEmptyInListsPlugin,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type QueryId,
  type QueryResult,
  type RootOperationNode,
  replaceWithNoncontingentExpression,
} from "kysely";
import { Failure, messageOf } from "../host/failure.ts";
import { migrate } from "./migrate.ts";
import type { Store } from "./store.ts";
import type { Tables } from "./tables.ts";

const POOL_SIZE = 10;
const CONNECT_SECONDS = 10;
/** A replica that freezes or loses its network must not keep the others' writes waiting. */
const ABANDONED_TRANSACTION = "30s";

/** PostgreSQL's text cannot hold a zero byte. */
const storable = (value: unknown): unknown => (typeof value === "string" ? value.replaceAll("\0", "\ufffd") : value);

class Connection implements DatabaseConnection {
  readonly reserved: ReservedSQL;

  constructor(reserved: ReservedSQL) {
    this.reserved = reserved;
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    const result: Row[] & { count: number | null } = await this.reserved.unsafe(sql, parameters.map(storable));
    return { rows: [...result], numAffectedRows: BigInt(result.count ?? 0) };
  }

  streamQuery(): never {
    throw new Error("Queries are not streamed.");
  }
}

const emptyLists = new HandleEmptyInListsPlugin({ strategy: replaceWithNoncontingentExpression });

/** SQLite takes `in ()`, and PostgreSQL does not. As a plugin this would be lost along with a user's confinement. */
class Compiler extends PostgresQueryCompiler {
  override compileQuery(node: RootOperationNode, queryId: QueryId): CompiledQuery {
    return super.compileQuery(emptyLists.transformQuery({ node, queryId }), queryId);
  }
}

function driverOver(pool: SQL): Driver {
  const saying = (statement: string) => async (connection: DatabaseConnection) => {
    await connection.executeQuery(CompiledQuery.raw(statement));
  };
  return {
    init: async () => {},
    acquireConnection: async () => new Connection(await pool.reserve()),
    releaseConnection: async (connection) => (connection as Connection).reserved.release(),
    beginTransaction: saying("begin"),
    commitTransaction: saying("commit"),
    rollbackTransaction: saying("rollback"),
    destroy: () => pool.close(),
  };
}

export async function openPostgres(url: string): Promise<Store> {
  const address = URL.parse(url);
  if (!address || !/^postgres(?:ql)?:$/.test(address.protocol)) {
    throw new Failure("invalid", "--database-url must look like postgres://user:password@host/database.");
  }
  const pool = new SQL(url, {
    max: POOL_SIZE,
    connectionTimeout: CONNECT_SECONDS,
    // Lists of every length would each be prepared, and kept for as long as the connection.
    prepare: false,
    connection: { idle_in_transaction_session_timeout: ABANDONED_TRANSACTION },
  });
  const db = new Kysely<Tables>({
    dialect: {
      createDriver: () => driverOver(pool),
      createAdapter: () => new PostgresAdapter(),
      createQueryCompiler: () => new Compiler(),
      createIntrospector: (kysely) => new PostgresIntrospector(kysely),
    },
  });
  try {
    return await migrate({ db, dialect: "postgres", origin: "", author: "owner", isSnapshot: false });
  } catch (error) {
    await pool.close({ timeout: 0 });
    if (error instanceof Failure) throw error;
    throw new Failure(
      "unavailable",
      `Cannot open the database at ${address.host}${address.pathname}: ${messageOf(error)}.`,
    );
  }
}
