// The models' queries on both databases, and for a user who may see only their own projects.
import { afterAll, describe, expect, test } from "bun:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { alone, reserve, spentToday } from "../src/models/ledger.ts";
import { dueSession } from "../src/models/summarise.ts";
import { openPostgres } from "../src/store/postgres.ts";
import { hasPostgres, startPostgres } from "./support/postgres.ts";
import { ModelWorld, saying } from "./support/provider.ts";
import { serve } from "./support/server.ts";

const postgres = hasPostgres ? await startPostgres() : undefined;
afterAll(() => postgres?.stop());

describe.each(postgres ? ["SQLite", "PostgreSQL"] : ["SQLite"])("a server on %s", (dialect) => {
  test("shows a model, and finds by meaning, only what the user who asks may see", async () => {
    using world = new ModelWorld();
    const databaseUrl = dialect === "PostgreSQL" ? await postgres?.database() : undefined;
    for (const part of ["PROVIDER", "BASE_URL", "MODEL"]) {
      world.settings[`AI_MEMORY_EMBEDDING_${part}`] = world.settings[`AI_MEMORY_LLM_${part}`];
    }
    await using server = await serve({ world, databaseUrl, env: world.settings });

    async function member(name: string, body: string) {
      const { token, open } = server.user(name);
      await open(name);
      const client = new Client({ name, version: "1" });
      const requestInit = { headers: { authorization: `Bearer ${token}` } };
      const url = new URL(`${server.url}/mcp?project=${name}`);
      await client.connect(new StreamableHTTPClientTransport(url, { requestInit }));
      const call = async (tool: string, input = {}) =>
        JSON.stringify((await client.callTool({ name: tool, arguments: input })).content);
      await call("memory_write_page", { path: "auth.md", body });
      return { call, [Symbol.asyncDispose]: () => client.close() };
    }
    await using _ann = await member("ann", "Credentials are kept by the quokka.");
    await using bob = await member("bob", "Credentials are checked by Cognito.");
    const database = { AI_MEMORY_DATABASE_URL: databaseUrl };
    expect(await world.result(["embed", "--all"], database)).toMatchObject({ embedded: 2, remaining: 0 });

    const found = await bob.call("memory_query", { query: "login", global: true });
    world.answer = () => saying(["overview", "Cognito guards the door."]);
    expect(await bob.call("memory_explore")).toContain("Cognito guards the door.");
    expect(found).toContain("Cognito");
    expect(found + world.calls.at(-1)?.raw).not.toContain("quokka");
  });
});

test.if(hasPostgres)("on PostgreSQL, racing calls keep within the budget and take turns", async () => {
  const store = await openPostgres((await postgres?.database()) ?? "");
  const race = (work: () => Promise<unknown>) => Promise.all(Array.from({ length: 8 }, work));
  await race(() => reserve(store, "llm", 300, 1000));
  expect(await spentToday(store, "llm")).toEqual({ tokens: 900, calls: 3 });
  const second = await alone(store, "llm", 60_000, () => race(() => alone(store, "llm", 60_000, async () => "ran")));
  expect(second).toEqual(Array(8).fill(undefined));
  expect(await alone(store, "llm", 60_000, async () => "ran")).toBe("ran");
  expect(await dueSession(store)).toBeUndefined();
  await store.db.destroy();
});
