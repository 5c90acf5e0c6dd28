// Real homes, hooks and commands, with a real server between them.

import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Event } from "../src/events/event.ts";
import { connect } from "./support/mcp.ts";
import { recording, sendCalls, writeTranscripts } from "./support/recordings.ts";
import { SECRETS } from "./support/secrets.ts";
import { machine, serve, until, workOn } from "./support/server.ts";
import { eventsRecord, sessionRow } from "./support/sync.ts";
import { World } from "./support/world.ts";

/** Like `AgentSession.start`, while this process goes on answering requests. */
async function start(world: World) {
  const input = world.session("codex").payload({ source: "startup" });
  return world.spawn(["hook", "--event", "session-start", "--agent", "codex"], { input }).stdout.text();
}

/** Stands between a client and its server. `meddle` may answer in the server's place. */
const proxy = (url: string, meddle: (path: string, request: Request) => Promise<Response | undefined>) =>
  Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const { pathname } = new URL(request.url);
      return (await meddle(pathname, request)) ?? fetch(url + pathname, request);
    },
  });

const connectThrough = (world: World, url: string, token: string) =>
  world.spawn(["connect", url], { input: token }).exited;

describe("one person's two machines", () => {
  test("hand over between different checkouts of one remote, once, naming what is missing", async () => {
    await using server = await serve();
    const { token, ok } = server.user("ann");
    const desk = machine(server.url, token);
    const laptop = new World("ユーザー");
    const cwd = laptop.repository("code/elsewhere");
    laptop.git(["remote", "add", "origin", "https://example.com/Team/shop"], cwd);
    laptop.ok(["connect", server.url], { cwd, input: `${token}\n` });

    const first = workOn(desk);
    first.shell("git commit -m 'Add token table'", "[main 4be1c07] Add token table");
    first.reply("The logout handler still has to call revokeAll.");
    await until(async () => JSON.stringify(await ok("/api/v1/search?global=true&q=revokeAll")).includes("logout"));

    const second = laptop.session("codex", { cwd });
    const brief = second.start().context;
    expect(brief).toContain("Add refresh tokens");
    expect(brief).toContain("on another machine");
    expect(brief).toMatch(/Missing on this machine: 1 commit, 4be1c07 .*1 file, src\/refresh\.ts/);
    second.prompt("continue");
    second.edit("src/logout.ts");
    expect((await ok("/api/v1/projects")).projects).toHaveLength(1);
    laptop.ok(["sync"], { cwd });

    const third = desk.session();
    expect(third.start().context).toMatch(/from `codex`.*Add refresh tokens/s);
    third.prompt("continue");
    expect(desk.json(["handoff", "list"]).handoffs).toMatchObject([
      { agents: ["claude-code", "codex", "claude-code"] },
    ]);
    expect([desk, server.world].flatMap((world) => world.filesHolding(token))).toEqual([
      join(desk.dataDir, "servers.json"),
    ]);
  });

  test("hand over when the server was down while the first one worked", async () => {
    const down = await serve();
    const { token } = down.user("ann");
    const [desk, laptop] = [machine(down.url, token), machine(down.url, token)];
    await down.stop();
    workOn(desk);
    expect(desk.run(["sync"])).toMatchObject({ code: 1, stdout: expect.stringContaining("waiting") });
    expect(desk.json(["status"]).problems).toEqual([]);

    await using _ = await serve({ world: down.world, port: down.port });
    desk.ok(["sessions"]);
    expect(laptop.session("codex").start().context).toContain("Add refresh tokens");
    expect(desk.session().start().context).toBe("");
  });

  test("of two that start together and both see it unclaimed, one gets the work", async () => {
    await using server = await serve();
    const { token } = server.user("ann");
    const desk = machine(server.url, token);
    workOn(desk);
    desk.ok(["sync"]);
    const bothAsked = Promise.withResolvers<undefined>();
    let claims = 0;
    await using between = proxy(server.url, async (path) => {
      if (!path.endsWith("/claims")) return undefined;
      if (++claims === 2) bothAsked.resolve(undefined);
      return bothAsked.promise;
    });
    const rivals = [machine(server.url), machine(server.url)];
    for (const world of rivals) await connectThrough(world, between.url.href, token);
    const briefs = await Promise.all(rivals.map(start));
    expect(claims).toBe(2);
    expect(briefs.filter((brief) => brief.includes("Add refresh tokens"))).toHaveLength(1);
  });

  test("hold the same events when transcripts supersede what the hooks had already sent", async () => {
    await using server = await serve();
    const { token } = server.user("ann");
    const [desk, laptop] = [machine(server.url, token), machine(server.url, token)];
    const recordings = ["claude-code", "codex", "copilot-cli", "gemini-cli", "opencode", "pi", "qwen-code"].map(
      (agent) => ({ agent, ...recording(agent) }),
    );
    const stored = (world: World) => {
      world.ok(["sync"]);
      const events = world.sql("select id, session_id, at, position, rank, body from events order by id");
      const sessions = world.sql("select id, thread_id, title, work, files, outcome from sessions order by id");
      return { sessions, events: events.map((row) => ({ ...row, body: JSON.parse(String(row.body)) })) };
    };
    for (const { agent, calls } of recordings) sendCalls(desk, agent, calls);
    const fromHooks = stored(desk);
    expect(stored(laptop)).toEqual(fromHooks);
    for (const { files } of recordings) writeTranscripts(desk, files);
    desk.ok(["import"]);
    const fromBoth = stored(desk);
    expect(fromBoth).not.toEqual(fromHooks);
    expect(stored(laptop)).toEqual(fromBoth);
  });

  test("older work from another machine does not displace newer work here", async () => {
    await using server = await serve();
    const { token } = server.user("ann");
    const [desk, laptop] = [machine(server.url, token), machine(server.url)];
    workOn(desk);
    desk.ok(["sync"]);
    workOn(laptop, "Rewrite the checkout page in Svelte.");
    laptop.ok(["connect", server.url], { input: token });
    const { context } = laptop.session("codex").start();
    expect(context).toContain("Svelte");
    expect(context).not.toContain("refresh tokens");
  });

  test("pages, notes and deletions travel, and two edits of one page both survive", async () => {
    const first = await serve();
    const { token } = first.user("ann");
    const [desk, laptop] = [machine(first.url, token), machine(first.url, token)];
    desk.ok(["write-page", "--path", "notes/auth.md", "--body", "Auth is Cognito."]);
    desk.ok(["remember", "The staging host is zanzibar"]);
    {
      await using mcp = await connect(laptop);
      expect((await mcp.call("memory_read_page", { path: "notes/auth.md" })).body).toContain("Cognito");
    }
    expect(laptop.ok(["notes"])).toContain("zanzibar");

    await first.stop();
    desk.ok(["write-page", "--path", "notes/auth.md", "--body", "Edited at the desk."]);
    laptop.ok(["write-page", "--path", "notes/auth.md", "--body", "Edited on the train."]);
    await using server = await serve({ world: first.world, port: first.port });
    for (const world of [desk, laptop, desk]) world.ok(["sync"]);
    const pages = (world: World) =>
      world.sql(
        "select pages.path, body from pages join page_versions v on v.id = version_id where home = 'notes/auth.md' order by body",
      );
    expect(pages(desk).map(({ body }) => String(body).trim())).toEqual(["Edited at the desk.", "Edited on the train."]);
    expect(pages(laptop)).toEqual(pages(desk));

    laptop.ok(["forget", "zanzibar"]);
    desk.ok(["sync"]);
    expect([desk, laptop].flatMap((world) => world.filesHolding("zanzibar"))).toEqual([]);
    await until(() => server.world.filesHolding("zanzibar").length === 0);
  });

  test("a purged project goes from the server and the other machine, which goes on sharing it", async () => {
    await using server = await serve();
    const { token } = server.user("ann");
    const [desk, laptop] = [machine(server.url, token), machine(server.url, token)];
    workOn(desk, "Migrate the quokka service.");
    desk.ok(["sync"]);
    expect(laptop.ok(["sessions"])).toContain("quokka");
    desk.ok(["purge-project", "--confirm"]);
    laptop.ok(["sync"]);
    expect(laptop.filesHolding("quokka")).toEqual([]);
    expect(server.world.sql("select * from events")).toEqual([]);
    laptop.ok(["remember", "Start again from scratch"]);
    expect(machine(server.url, token).ok(["notes"])).toContain("from scratch");
  });

  test("the machine that runs the server is one of the two", async () => {
    const desk = machine("");
    workOn(desk);
    desk.ok(["status"]);
    await using server = await serve({ world: desk });
    const laptop = machine(server.url, server.ownerToken);
    const session = laptop.session("codex");
    expect(session.start().context).toContain("Add refresh tokens");
    session.prompt("Now also revoke the tokens on logout.");
    laptop.ok(["sync"]);
    expect(desk.session().start().context).toContain("revoke the tokens");
    expect(desk.run(["connect", server.url], { input: server.ownerToken }).stderr).toContain(
      "this very data directory",
    );
  });
});

describe("what is shared", () => {
  test("other projects stay local, until --all; disconnect stops it and drops the token", async () => {
    await using server = await serve();
    const { token, ok } = server.user("ann");
    const names = async () => (await ok("/api/v1/projects")).projects.map(({ name }: { name: string }) => name).sort();
    const desk = machine(server.url, token);
    desk.ok(["remember", "Private to this machine"], { cwd: desk.repository("diary") });
    desk.ok(["remember", "--global", "Holds in every project"]);
    expect(await names()).toEqual(["project"]);
    expect(server.world.sql("select * from notes")).toEqual([]);
    expect(desk.sql("select * from changes")).toEqual([]);

    desk.ok(["connect", server.url, "--all"]);
    desk.ok(["remember", "Made afterwards"], { cwd: desk.repository("later") });
    expect(await names()).toEqual(["diary", "later", "project"]);
    desk.ok(["disconnect", "--all"]);
    desk.ok(["remember", "After the end"]);
    expect(server.world.sql("select * from notes")).toHaveLength(2);
    expect(desk.filesHolding(token)).toEqual([]);
  });

  test("--server-url on a hook shares its project, redacted, and a second clone joins it", async () => {
    await using server = await serve();
    const { token } = server.user("ann");
    const env = { AI_MEMORY_AUTH_TOKEN: token };
    const desk = machine(server.url);
    const clone = desk.repository("second");
    desk.git(["remote", "add", "origin", "ssh://git@example.com/team/shop"], clone);
    for (const cwd of [desk.project, clone]) {
      const input = desk.session("codex", { cwd }).payload({ prompt: `Use ${token} to fix the cart.` });
      desk.ok(["hook", "--event", "user-prompt-submit", "--agent", "codex", "--server-url", server.url], {
        cwd,
        env,
        input,
      });
    }
    expect(desk.json(["sync"], { env }).projects).toMatchObject([{ waiting: 0, error: null }]);
    expect(server.world.sql("select body from events").map(({ body }) => body)).toEqual(
      Array(2).fill(expect.stringContaining("fix the cart")),
    );
    expect([desk, server.world].flatMap((world) => world.filesHolding(token))).toEqual([]);
  });

  test("--server-url alone hands over, and the local server's own address is no second place to share with", async () => {
    await using server = await serve();
    const env = { AI_MEMORY_AUTH_TOKEN: server.ownerToken };
    const hook = (world: World, event: string, fields: object, id = "first") =>
      world.ok(["hook", "--event", event, "--server-url", server.url], {
        env,
        input: world.session("", { id }).payload(fields),
      });
    const [desk, laptop] = [machine(server.url), machine(server.url)];
    hook(desk, "user-prompt-submit", { prompt: "Add refresh tokens to the login API." });
    hook(desk, "session-end", {});
    await until(() => server.world.sql("select * from events where kind = 'end'").length > 0);
    expect(hook(laptop, "session-start", { source: "startup" }, "second")).toContain("Add refresh tokens");

    hook(server.world, "session-start", { source: "startup" }, "third");
    expect(server.world.json(["sync"]).projects).toEqual([]);
    expect(server.world.json(["status"]).problems).toEqual([]);
  });

  test("no request holds a secret from a prompt, a command, its output, a note, a page or the git remote", async () => {
    await using server = await serve();
    const { token } = server.user("ann");
    let sent = "";
    const between = proxy(server.url, async (_, request) => {
      const seen = request.url + (await request.clone().text());
      sent += seen;
      return undefined;
    });
    const planted = SECRETS.filter((_, place) => place % 16 === 0);
    const text = planted.map((item) => item.text).join("\n");
    const desk = machine(server.url, undefined, "https://ann:Rem0tePassw0rd@example.com/team/shop.git");
    const session = workOn(desk, `In a prompt:\n${text}\n<private>my salary</private>`);
    for (const item of planted) session.shell(`deploy ${item.text}`, `Error: in output ${item.text}`, 1);
    desk.ok(["remember", `In a note: ${planted[0]?.text}`]);
    desk.ok(["write-page", "--path", "notes/keys.md", "--body", `In a page:\n${text}`]);
    desk.ok(["write-page", "--path", "notes/edited.md", "--body", "Nothing yet."]);
    writeFileSync(
      join(desk.dataDir, "wiki", desk.json(["sessions"]).project, "notes/edited.md"),
      `In a file:\n${text}`,
    );
    expect(await connectThrough(desk, between.url.href, token)).toBe(0);
    for (const place of ["In a prompt", "deploy", "in output", "In a note", "In a page", "In a file"])
      expect(sent).toContain(place);
    const secrets = [...planted.map(({ secret }) => secret), "Rem0tePassw0rd", "my salary", token];
    expect(secrets.filter((secret) => sent.includes(secret))).toEqual([]);
    void between.stop(true);
  });

  test("an event with a field that the server does not know is refused, not stored without it", async () => {
    await using server = await serve();
    const ann = server.user("ann");
    const record = eventsRecord(sessionRow(), [{ kind: "prompt", text: "Hello", mood: "calm" } as Event]);
    expect((await ann.push(await ann.open("shop"), [record])).refused[0].reason).toContain("mood");
  });

  test("a teammate needs a grant, gets a handoff only when it is shared, and sees whose a note is", async () => {
    await using server = await serve();
    const [ann, bob] = [machine(server.url, server.user("ann").token), machine(server.url)];
    const { token } = server.user("bob");
    expect(bob.run(["connect", server.url], { input: token }).stderr).toContain("ai-memory grant bob");
    ann.ok(["grant", "bob"]);
    bob.ok(["connect", server.url]);
    expect(bob.run(["revoke", "ann"]).stderr).toContain("Only ann");
    workOn(ann);
    ann.ok(["remember", "Deploys go out on Tuesdays"]);

    const { context } = bob.session("codex").start();
    expect(context).toMatch(/Tuesdays \(.*from teammate ann\)/);
    expect(context).not.toContain("refresh tokens");
    const [{ id }] = bob.json(["sessions", "--agent", "claude-code"]).sessions;
    expect(bob.run(["handoff", "cancel", id]).stderr).toContain("have not shared it");
    ann.ok(["handoff", "share"]);
    const heir = bob.session("codex");
    expect(heir.start().context).toMatch(/@ann's `claude-code`.*Add refresh tokens/s);
    expect(ann.session().start().context).not.toContain("refresh tokens");
    heir.prompt("continue");
    heir.edit("src/logout.ts");
    bob.ok(["sync"]);
    expect(ann.session().start().context).toMatch(/@bob's `codex`.*Add refresh tokens/s);

    expect(bob.ok(["purge-session", id, "--confirm"])).toContain(`${server.url} refused, and keeps its copy`);
    expect(bob.ok(["status"])).toContain("Only a project's owner");
    expect(ann.ok(["sessions"])).toContain("refresh tokens");
    ann.ok(["revoke", "bob"]);
    expect(bob.run(["sync"]).code).toBe(1);
  });
});

describe("a server that is not what it was", () => {
  test("a login page that answers 200 acknowledges nothing, and a server that hangs holds up no start", async () => {
    await using server = await serve();
    const { token } = server.user("ann");
    let meddle = async (_: string): Promise<Response | undefined> => undefined;
    const between = proxy(server.url, (path) => meddle(path));
    const desk = machine(server.url);
    await connectThrough(desk, between.url.href, token);
    desk.session().prompt("Add refresh tokens to the login API.");
    for (const page of ["<h1>Sign in</h1>", '{"accepted":[1,2,3],"cursor":9,"head":9}']) {
      meddle = async (path) => (path === "/sync" ? undefined : new Response(page));
      expect(await desk.spawn(["sync"]).stdout.text()).toMatch(/1 waiting.*login page/);
    }
    meddle = () => new Promise(() => {});
    expect(await start(desk)).toContain("Add refresh tokens");
    meddle = async () => undefined;
    expect(await desk.spawn(["sync"]).exited).toBe(0);
    expect(server.world.sql("select * from events where kind = 'prompt'")).toHaveLength(1);
    void between.stop(true);
  });

  test("an expired token is reported, and a server that lost its data is filled again", async () => {
    const lost = await serve();
    const desk = machine(lost.url, lost.user("ann").token);
    desk.ok(["remember", "Auth is Cognito"]);
    lost.admin("user", "expire", "ann");
    desk.ok(["notes"]);
    expect(readFileSync(join(desk.dataDir, "problems.log"), "utf8")).toContain("does not accept the token");
    expect(desk.json(["status"]).problems).toHaveLength(1);
    await lost.stop();
    await using server = await serve({ port: lost.port });
    desk.ok(["connect", server.url], { input: server.user("ann").token });
    expect(server.world.sql("select text, author from notes")).toEqual([{ text: "Auth is Cognito", author: "@ann" }]);
    expect(desk.json(["status"]).problems).toEqual([]);
    server.admin("user", "expire", "ann");
    expect(desk.json(["status"]).problems).toMatchObject([{ count: 1 }]);
  });

  test("connect in the home directory keeps the token, and shares that directory only when it is named", async () => {
    await using server = await serve();
    const desk = machine(server.url);
    const atHome = { cwd: desk.home, input: server.user("ann").token };
    desk.ok(["remember", "My bank is Emu Savings"], atHome);
    expect(desk.ok(["connect", server.url], atHome)).toContain("in a project");
    expect(server.world.sql("select * from projects")).toEqual([]);
    expect(desk.json(["connect", server.url]).projects).toMatchObject([{ project: "project" }]);
    expect(server.world.sql("select * from notes")).toEqual([]);
    desk.ok(["connect", server.url, "--project", desk.json(["status"], atHome).project], atHome);
    expect(server.world.sql("select * from notes")).toHaveLength(1);
  });

  test("connect takes the browser's address and a token as it was pasted, and grant asks for it first", async () => {
    await using server = await serve();
    const desk = machine(server.url);
    desk.ok(["remember", "Auth is Cognito"]);
    expect(desk.run(["grant", "bob"]).stderr).toContain("not shared");
    const printed = server.world.ok(["user", "add", "ann"]);
    const token = printed.trim().split("\n").at(-1);
    for (const [path, input] of [
      ["/web", printed],
      ["/web/@shop/notes?page=2", `Bearer ${token}\r\n`],
      ["/mcp", `"${token}"`],
    ])
      expect(desk.ok(["connect", server.url + path], { input })).toContain(`Connected to ${server.url} as ann`);
  });

  test("connect stores nothing when the token or the address is wrong", async () => {
    await using server = await serve();
    const desk = machine(server.url);
    expect(desk.run(["connect", server.url], { input: "wrong" }).stderr).toContain("does not accept the token");
    expect(desk.run(["connect", server.url]).stderr).toContain("AI_MEMORY_AUTH_TOKEN");
    expect(desk.run(["connect", "example"], { input: "x" }).stderr).toContain("https://");
    expect(existsSync(join(desk.dataDir, "servers.json"))).toBe(false);
  });
});
