// The server's doors, on both databases.
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { idOf, randomId } from "../src/events/ids.ts";
import { hasPostgres, startPostgres } from "./support/postgres.ts";
import { serve } from "./support/server.ts";
import { caller, eventsRecord, ORIGIN, sessionRow } from "./support/sync.ts";

const postgres = hasPostgres ? await startPostgres() : undefined;
afterAll(() => postgres?.stop());

async function mcp(url: string, token: string) {
  const client = new Client({ name: "test-agent", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  async function call(name: string, input: Record<string, unknown>) {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    return { isError, text: content[0]?.type === "text" ? content[0].text : "" };
  }
  return { client, call, [Symbol.asyncDispose]: () => client.close() };
}

const note = (text: string, changes = {}) => ({
  kind: "note",
  origin: ORIGIN,
  id: randomId(),
  text,
  session_id: null,
  at: Date.now(),
  ...changes,
});
const page = (body: string, changes = {}) => ({
  ...{ kind: "page", origin: ORIGIN, id: randomId(), path: "notes/plan.md", parent_id: null, deleted: 0 },
  ...{ frontmatter: {}, body, writer: "person", sources: [], at: Date.now(), ...changes },
});
const deletion = (fields: object) => ({
  kind: "deletion",
  origin: ORIGIN,
  deletion: { id: randomId(), at: Date.now(), project_id: "any", places: [], ...fields },
});

describe.each(hasPostgres ? ["sqlite", "postgres"] : ["sqlite"])("on %s", (dialect) => {
  let server: Awaited<ReturnType<typeof serve>>;
  let ann: ReturnType<typeof server.user>;
  let bob: typeof ann;
  let [vault, blog] = ["", ""];
  const session = sessionRow();
  const [annsNote, annsPage] = [note("The quokka note"), page("The quokka page")];
  const vaultAsPulled = async () => JSON.stringify((await ann.push(vault, [], 0)).records);

  beforeAll(async () => {
    server = await serve({ databaseUrl: dialect === "postgres" ? await postgres?.database() : undefined });
    [ann, bob] = [server.user("ann"), server.user("bob")];
    [vault, blog] = [await ann.open("vault"), await bob.open("blog")];
    await ann.push(vault, [
      eventsRecord(session, [{ kind: "prompt", text: "Fix the quokka leak" }]),
      annsNote,
      annsPage,
    ]);
    await bob.push(blog, [
      eventsRecord(sessionRow(), [{ kind: "prompt", text: "Fix the feed's leak" }]),
      page("A plan for the leak"),
    ]);
    await using owner = await mcp(`${server.url}/mcp`, server.ownerToken);
    await owner.call("memory_write_page", {
      scope: "global",
      path: "_rules/own.md",
      body: "The quokka rule",
      pinned: true,
    });
  });
  afterAll(async () => expect(await server.stop()).toBe(""));

  test("no token, a foreign Origin or Host, and a path with ../ are refused", async () => {
    const status = async (path: string, headers = {}, method = "GET") =>
      (await fetch(server.url + path, { method, headers })).status;
    expect(await status("/healthz")).toBe(200);
    for (const path of ["/sync", "/sync/projects", "/mcp", "/api/v1/projects", "/anything"]) {
      for (const method of ["GET", "POST"]) {
        expect([await status(path, {}, method), await status(path, { authorization: "Bearer wrong" }, method)]).toEqual(
          [401, 401],
        );
      }
    }
    const authorization = `Bearer ${server.ownerToken}`;
    expect(await status("/api/v1/projects", { authorization, origin: server.url })).toBe(200);
    for (const header of [{ origin: "https://other.example" }, { origin: "null" }, { host: "other.example" }]) {
      expect(await status("/api/v1/projects", { authorization, ...header })).toBe(403);
    }

    const file = server.world.write("private.md", "numbat");
    for (const token of [ann.token, server.ownerToken]) {
      await using tools = await mcp(`${server.url}/mcp?project=vault`, token);
      for (const path of [file, "../../../../../project/private.md", "..\\..\\token"]) {
        expect(await tools.call("memory_read_page", { path })).toMatchObject({
          isError: true,
          text: expect.stringContaining("cannot be a page's path"),
        });
        expect((await tools.call("memory_write_page", { path, body: "x" })).isError).toBe(true);
        expect(
          (await caller(server.url, token).request(`/api/v1/projects/vault/pages/${encodeURIComponent(path)}`)).status,
        ).toBe(400);
      }
    }
    expect((await ann.push(vault, [page("x", { path: "../../private.md" })])).refused).toHaveLength(1);
    expect(readFileSync(file, "utf8")).toBe("numbat");
  });

  test("no tool or route shows a user another's project or the owner's global pages, or changes them", async () => {
    const before = await vaultAsPulled();
    await using tools = await mcp(`${server.url}/mcp`, bob.token);
    const values = {
      ...{ query: "leak rule note page", body: "Overwritten", summary: "Overwritten", signal: "wrong" },
      ...{ session_id: session.id, handoff_id: session.id, cwd: server.world.project },
    };
    const aims = [
      ...["vault", "VAULT", vault, "blog"].map((project) => ({ project, path: "notes/plan.md" })),
      ...["_global", "blog"].map((project) => ({ project, path: "_rules/own.md" })),
      { scope: "global", path: "_rules/own.md" },
      { global: true, path: "notes/plan.md" },
      { scopes: [{ project: "vault" }], path: "notes/plan.md" },
    ];
    const said: string[] = [];
    for (const { name, inputSchema } of (await tools.client.listTools()).tools) {
      for (const aim of aims) {
        const input = Object.entries({ ...values, ...aim }).filter(([key]) => key in (inputSchema.properties ?? {}));
        said.push((await tools.call(name, Object.fromEntries(input))).text);
      }
    }
    const paths = [
      "search?q=leak",
      "notes",
      "pages",
      "pages/notes/plan.md",
      "sessions",
      `sessions/${session.id}`,
      `handoffs/${session.id}`,
    ];
    for (const path of paths) {
      expect((await ann.request(`/api/v1/projects/vault/${path}`)).text).toContain("quokka");
      expect((await bob.request(`/api/v1/projects/vault/${path}`)).status).toBe(404);
      said.push((await bob.request(`/api/v1/projects/blog/${path}`)).text);
    }
    for (const path of ["/api/v1/projects", "/api/v1/search?q=leak+rule&global=true", "/sync"]) {
      const { text } = await bob.request(path);
      expect(text).not.toMatch(new RegExp(`vault|${vault}`));
      said.push(text);
    }
    for (const path of ["", "/claims", "/members"]) {
      const body = { cursor: 0, records: [], record: {}, grant: "bob" };
      expect((await bob.request(`/sync/projects/${vault}${path}`, body)).status).toBe(404);
    }
    expect((await bob.request("/sync/projects", { key: `remote:${idOf("vault")}`, name: "vault" })).status).toBe(403);
    expect((await bob.request("/sync/projects", { key: `own:${idOf("x")}`, name: "x", as: "vault" })).status).toBe(404);
    expect(said.join()).toContain("A plan for the leak");
    expect(said.filter((text) => text.includes("quokka"))).toEqual([]);
    expect(await vaultAsPulled()).toBe(before);
    expect(
      (await caller(server.url, server.ownerToken).ok("/api/v1/projects/_global/pages/_rules/own.md")).body,
    ).toContain("quokka");
  });

  test("the web pages lead a user to all of their own, and to nothing of another's", async () => {
    await bob.push(blog, [page("Drafts wait a day", { path: "notes/drafts.md" })]);
    const signIn = { method: "POST", headers: { origin: server.url }, redirect: "manual" } as const;
    const answer = await fetch(`${server.url}/web/sign-in`, {
      ...signIn,
      body: new URLSearchParams({ token: bob.token }),
    });
    const headers = { cookie: answer.headers.getSetCookie()[0]?.split(";")[0] ?? "" };
    const get = (path: string) => fetch(server.url + path, { headers });
    const found = new Set(["/web", "/web/search?q=leak"]);
    for (const path of found) {
      const response = await get(path);
      const html = await response.text();
      expect([path, response.status, /quokka|vault/.test(html)]).toEqual([path, 200, false]);
      for (const [, link = ""] of html.matchAll(/href="(\/web[^"#]*)/g)) found.add(link.replaceAll("&amp;", "&"));
    }
    const own = [...found].filter((path) => path.includes("@blog"));
    expect(own).toContain("/web/@blog/wiki/notes/drafts.md");
    async function shown(path: string, project: string) {
      const response = await get(path.replace("@blog", `@${project}`));
      return [response.status, (await response.text()).replaceAll(project, "")];
    }
    // Another's project looks exactly like one that does not exist.
    for (const path of own) expect(await shown(path, "vault")).toEqual(await shown(path, "nowhere"));
  });

  test("a record reaches no other project by id, and one bad record blocks no other", async () => {
    const before = await vaultAsPulled();
    const prompt = [{ kind: "prompt", text: "Continue" } as const];
    const follower = sessionRow({ thread_id: session.id, forked_from: session.id, shared: 1 });
    const bad = [
      eventsRecord(session, prompt),
      { kind: "claims", origin: ORIGIN, receiver_id: null, at: 1, sources: [{ id: session.id, work: 9 }] },
      note("Mine", { id: annsNote.id }),
      note("Mine", { session_id: session.id }),
      page("Mine", { parent_id: annsPage.id }),
      deletion({ kind: "session", session_id: session.id }),
      deletion({ kind: "session", session_id: annsNote.id }),
      { kind: "events", origin: ORIGIN, session: follower, events: [{ id: 1 }] },
      "nonsense",
    ];
    const { accepted, refused } = await bob.push(blog, [...bad, eventsRecord(follower, prompt)]);
    expect([refused.length, accepted]).toEqual([bad.length, [bad.length + 1]]);
    expect(JSON.stringify(await bob.ok(`/api/v1/projects/blog/handoffs/${follower.id}`))).not.toContain("quokka");
    const own = await bob.open("scratch");
    expect((await bob.push(own, [deletion({ kind: "project", project_id: vault })])).accepted).toEqual([1]);
    expect(await vaultAsPulled()).toBe(before);
    expect((await ann.ok("/api/v1/projects/vault/sessions")).sessions).toHaveLength(1);
  });

  test("a member writes only in their own name, and two people's projects can have one name", async () => {
    const [team, other] = [await ann.open("team"), await bob.open("team", "another remote")];
    expect(other).not.toBe(team);
    expect((await bob.request("/api/v1/projects/team/notes")).status).toBe(200);
    await ann.ok(`/sync/projects/${team}/members`, { grant: "bob" });
    const anns = sessionRow();
    await ann.push(team, [eventsRecord(anns, [{ kind: "prompt", text: "Fix the cart" }])]);
    const { refused } = await bob.push(team, [
      eventsRecord(anns, [{ kind: "prompt", text: "Ann never said this" }]),
      { kind: "claims", origin: ORIGIN, receiver_id: randomId(), at: 1, sources: [{ id: anns.id, work: 1 }] },
      deletion({ kind: "project" }),
      note("Use tabs", { author: "@ann", teammate: "ann" }),
    ]);
    expect(refused.map(({ number }: { number: number }) => number)).toEqual([1, 2, 3]);
    expect((await ann.push(team, [], 1)).records).toMatchObject([{ teammate: "bob", record: { text: "Use tabs" } }]);
  });

  test("an MCP client with no hooks hands over through the server, and export writes its pages", async () => {
    await ann.open("chat");
    await using tools = await mcp(`${server.url}/mcp?project=chat`, ann.token);
    await tools.call("memory_handoff_begin", {
      summary: "The importer skips empty rows now.",
      next_steps: ["Add a test"],
    });
    expect(JSON.parse((await tools.call("memory_handoff_accept", {})).text).handoff.summary).toContain(
      "skips empty rows",
    );
    expect(JSON.parse((await tools.call("memory_handoff_accept", {})).text).handoff).toBeNull();
    await tools.call("memory_write_page", { path: "決定/認証.md", body: "Cognito を使う" });
    const { folder } = server.admin("export", "out");
    expect(readFileSync(join(folder, "chat/決定/認証.md"), "utf8")).toContain("Cognito を使う");
    expect(() => server.admin("export", "out")).toThrow("not empty");
  });

  test("a token stops working when it is rotated or expired", async () => {
    const status = async (token: string) => (await caller(server.url, token).request("/sync")).status;
    const old = server.user("Cy").token;
    const { token } = server.admin("user", "rotate-token", "cy");
    expect([await status(old), await status(token)]).toEqual([401, 200]);
    server.admin("user", "expire", "cy");
    expect(await status(token)).toBe(401);
    expect(server.admin("user", "list").users).toContainEqual(expect.objectContaining({ name: "cy", expired: true }));
    expect(() => server.user("cy")).toThrow("already a user");
  });
});

test("bodies and rates are limited, and one user's rate is not another's", async () => {
  await using server = await serve({ env: { AI_MEMORY_SERVER__REQUESTS_PER_SECOND: "2" } });
  const [ann, bob] = [server.user("ann"), server.user("bob")];
  expect((await ann.request("/sync/projects", "x".repeat(17 * 1024 * 1024))).status).toBe(413);
  const answers = await Promise.all(Array.from({ length: 40 }, () => ann.request("/sync")));
  expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200, 429]));
  expect((await bob.request("/sync")).status).toBe(200);
  expect(server.world.run(["serve", "--bind", `127.0.0.1:${server.port}`]).stderr).toContain("is in use");
});

test.skipIf(!hasPostgres)(
  "two replicas take 50 clients while one is killed: nothing is lost, doubled or claimed twice",
  async () => {
    const [CLIENTS, ROUNDS, HANDOFFS] = [50, 4, 10];
    const databaseUrl = await postgres?.database();
    await using doomed = await serve({ databaseUrl });
    await using survivor = await serve({ databaseUrl });
    const ann = doomed.user("ann");
    const replicas = [ann, caller(survivor.url, ann.token)] as const;
    const projects = [await ann.open("one"), await ann.open("two")] as const;
    const sources = Array.from({ length: HANDOFFS }, () => sessionRow());
    const sent: string[] = [];
    const prompts = (session: object, count: number) => {
      const record = eventsRecord(session, Array(count).fill({ kind: "prompt", text: "Fix the cart" }));
      sent.push(...record.events.map(({ id }) => id));
      return record;
    };
    for (const [place, source] of sources.entries()) await ann.push(projects[place % 2 ? 1 : 0], [prompts(source, 1)]);

    let [answered, failovers] = [0, 0];
    async function client(number: number) {
      const project = projects[number % 2 ? 1 : 0];
      async function send(path: string, body: object) {
        const answer = await replicas[number < CLIENTS / 2 ? 0 : 1].ok(path, body).catch(() => {
          failovers++;
          return replicas[1].ok(path, body);
        });
        if (++answered === CLIENTS * 2) void doomed.stop();
        return answer;
      }
      const session = sessionRow();
      const claim = {
        kind: "claims",
        origin: ORIGIN,
        receiver_id: session.id,
        at: Date.now(),
        sources: [{ id: sources[number % HANDOFFS]?.id, work: 1 }],
      };
      const verdicts: boolean[] = [];
      for (let round = 0; round < ROUNDS; round++) {
        const { accepted } = await send(`/sync/projects/${project}`, {
          records: [{ number: 1, record: prompts(session, 5) }],
        });
        expect(accepted).toEqual([1]);
        if (round === 1 || round === 3)
          verdicts.push((await send(`/sync/projects/${project}/claims`, { cursor: 0, record: claim })).granted);
      }
      expect(verdicts[1]).toBe(verdicts[0] as boolean);
      return verdicts[0] ? [number % HANDOFFS] : [];
    }
    const won = (await Promise.all(Array.from({ length: CLIENTS }, (_, number) => client(number)))).flat();
    expect(failovers).toBeGreaterThan(0);
    expect(won.sort()).toEqual([...sources.keys()]);

    const pulled: string[] = [];
    for (const project of projects) {
      for (let answer = { cursor: 0, head: 1, records: [] }; answer.cursor < answer.head;) {
        answer = await replicas[1].push(project, [], answer.cursor);
        for (const { record } of answer.records as { record: { events?: { id: string }[] } }[]) {
          pulled.push(...(record.events ?? []).map(({ id }) => id));
        }
      }
    }
    expect(pulled.sort()).toEqual(sent.sort());
  },
);
