import { describe, expect, test } from "bun:test";
import { connect } from "./support/mcp.ts";
import { World } from "./support/world.ts";

/** A world in which one session has worked and ended. Its hooks start no fold, so nothing runs behind a test's back. */
function worked() {
  const world = new World();
  const session = world.session();
  session.prompt(
    "Add refresh tokens to the login API. Don't touch the billing module. We always use pnpm in this project.",
  );
  session.edit("src/refresh.ts");
  session.shell("pnpm test", "Error: Cannot find module 'jose'", 1);
  session.shell("pnpm add jose");
  session.shell("pnpm test", "12 passed");
  session.edit("src/logout.ts");
  world.ok(["finalize-session", "--agent", "claude-code"]);
  return { world, session };
}

const pathsOf = (items: { path: string }[]) => items.map(({ path }) => path);

describe("the tools that read", () => {
  test("count this project only, and answer where nothing is recorded", async () => {
    const { world } = worked();
    await using here = await connect(world);
    await using elsewhere = await connect(world, { cwd: world.repository("other") });
    await here.call("memory_write_page", { path: "_rules/style.md", body: "Tabs" });
    await here.call("memory_write_page", { path: "_slots/focus.md", body: "Auth" });
    expect((await here.call("memory_status")).counts).toMatchObject({ sessions: 1, observations: 6 });
    expect(await here.call("memory_briefing", { recent_pages_limit: 1 })).toMatchObject({
      activity_7d: { days: 7, sessions: 1, observations: 6 },
      pending_handoff_count: 1,
      standing_notes: [{ text: "We always use pnpm in this project." }],
      rules: [{ path: "_rules/style.md", written_by: "agent" }, { written_by: "extraction" }],
      slots: [{ path: "_slots/focus.md" }],
      recent_pages: [{ path: "_slots/focus.md" }],
    });
    expect(await elsewhere.call("memory_briefing")).toMatchObject({
      project: "other",
      counts: { pages_latest: 0, pages_all: 0, sessions: 0, observations: 0 },
      last_observation_at: null,
      pending_handoff_count: 0,
      standing_notes: [],
    });
    expect((await elsewhere.call("memory_explore")).gap.bucket).toBe("none");
  });

  test("tell what happened, in all or about one topic", async () => {
    await using mcp = await connect(worked().world);
    const { prose, gap } = await mcp.call("memory_explore", { focus: "jose" });
    expect(gap.bucket).toBe("fresh");
    expect(prose).toMatch(/## On that topic\n[^#]*jose.*## Latest work\n- Add refresh tokens.*## Standing notes/s);
    expect((await mcp.call("memory_explore", { focus: "zeppelin" })).prose).toContain("Nothing in it mentions");
  });

  test("page through the last ended session, by kind and by words", async () => {
    const { world, session } = worked();
    world.session("codex").prompt(`A newer session that is still open ${"😀".repeat(200)}`);
    await using mcp = await connect(world);
    const read = (input: object) => mcp.call("memory_read_session_observations", input);
    expect(await read({ kinds: ["command"], order: "desc", limit: 1, offset: 1 })).toMatchObject({
      total: 3,
      observations: [{ kind: "command", title: "pnpm add jose" }],
    });
    expect((await read({ session_id: session.id, query: "JOSE module" })).observations).toMatchObject([
      { body: "pnpm test\nexit 1\nError: Cannot find module 'jose'" },
    ]);
    const [{ id }] = world.json(["sessions"]).sessions;
    const [{ body }] = (await read({ session_id: id, kinds: ["user-prompt"], body_max_chars: 201 })).observations;
    expect([body.length, body.slice(-3)]).toEqual([200, "😀…"]);
    await using stranger = await connect(world, { cwd: world.repository("other") });
    await stranger.call("memory_write_page", { path: "a.md", body: "Text" });
    expect(await stranger.refused("memory_read_session_observations", { session_id: id })).toContain("no session");
  });

  test("give the routing passage, unfenced, exactly as install-instructions writes it", async () => {
    const world = new World();
    await using mcp = await connect(world);
    const routing = await mcp.call("memory_install_self_routing");
    expect(routing.agent_filenames).toMatchObject({ "claude-code": "CLAUDE.md", codex: "AGENTS.md" });
    expect(routing.fence_start).toBeUndefined();
    world.ok(["install-instructions", "--target", "AGENTS.md", "--apply"]);
    expect(await Bun.file(`${world.project}/AGENTS.md`).text()).toContain(routing.markered_block);
  });

  test("leave the store as it was, with the handoff still pending", async () => {
    const { world } = worked();
    world.ok(["write-page", "--path", "auth.md", "--body", "Cognito"]);
    const tables = world.sql("select name from sqlite_master where type = 'table' and sql not like '%virtual%'");
    const contents = () => Bun.hash(JSON.stringify(tables.map(({ name }) => world.sql(`select * from ${name}`))));
    await using mcp = await connect(world);
    await mcp.call("memory_status");
    const before = contents();
    for (const { name, annotations } of (await mcp.client.listTools()).tools) {
      if (annotations?.readOnlyHint) await mcp.call(name, { query: "Cognito" });
      expect([name, contents()]).toEqual([name, before]);
    }
    expect(world.session("codex").start().context).toContain("refresh tokens");
  });
});

test("a page is written, found, judged, linted, swept and deleted", async () => {
  await using mcp = await connect(new World());
  await mcp.call("memory_write_page", { path: "auth.md", body: "# Auth\nCognito. See [[missing]]." });
  await mcp.call("memory_write_page", { path: "old.md", body: "Freeze", expires_at: "2020-01-01" });
  expect((await mcp.call("memory_query", { query: "cognito" })).hits).toMatchObject([
    { path: "auth.md", title: "Auth" },
  ]);
  expect(await mcp.call("memory_read_page", { path: "auth.md" })).toMatchObject({ written_by: "agent" });
  expect(await mcp.call("memory_feedback", { path: "auth.md", signal: "stale" })).toMatchObject({
    routed_to_lint: true,
  });
  expect(JSON.stringify((await mcp.call("memory_lint", { dry_run: true })).findings)).toContain("missing");
  expect(JSON.stringify((await mcp.call("memory_forget_sweep")).expired)).toContain("old.md");
  expect(await mcp.refused("memory_read_page", { path: "old.md" })).toContain("no page");
  expect(pathsOf((await mcp.call("memory_recent")).hits)).toEqual(["auth.md"]);
  expect((await mcp.call("memory_delete_page", { path: "auth.md" })).deleted).toBe(true);
  expect((await mcp.call("memory_recent")).hits).toEqual([]);
});

test("a handoff that is begun is accepted once, and one that is cancelled never", async () => {
  const world = new World();
  await using mcp = await connect(world);
  const { handoff_id } = await mcp.call("memory_handoff_begin", { summary: "Upgraded the linter.", shared: false });
  await mcp.call("memory_handoff_cancel", { handoff_id, any_owner: true });
  expect((await mcp.call("memory_handoff_accept")).handoff).toBeNull();
  await mcp.call("memory_handoff_begin", {
    summary: "Refresh tokens are half done.",
    next_steps: ["Revoke them on logout"],
  });
  const { handoff } = await mcp.call("memory_handoff_accept");
  expect(handoff.summary).toContain("half done");
  expect(handoff.next_steps).toEqual(["Revoke them on logout"]);
  expect((await mcp.call("memory_handoff_accept")).handoff).toBeNull();
});

test("consolidating writes one page for a task's sessions, and never over a person's edit", async () => {
  const { world, session } = worked();
  const next = world.session("codex");
  next.start();
  next.prompt("continue");
  next.edit("src/revoke.ts");
  await using mcp = await connect(world);
  const consolidate = (input = {}) => mcp.call("memory_consolidate", { session_id: session.id, ...input });
  const { path, new_body_markdown, tags } = await consolidate({ dry_run: true });
  expect(new_body_markdown).toMatch(/refresh tokens.*revoke/s);
  expect(tags).toEqual(["claude-code", "codex"]);
  await mcp.refused("memory_read_page", { path });

  const folders = pathsOf((await consolidate({ multi_page: true })).outcomes).map((page) => page.split("/")[0]);
  expect(folders).toEqual(["tasks", "_rules", "gotchas", "sessions", "sessions"]);
  expect((await mcp.call("memory_lint", { dry_run: true })).findings).toEqual([]);
  expect(await mcp.call("memory_read_page", { path })).toMatchObject({
    body: new_body_markdown,
    written_by: "extraction",
  });
  world.ok(["write-page", "--path", path, "--body", "My own account"]);
  expect(await consolidate()).toMatchObject({ page_id: null, warnings: [expect.stringContaining("edited")] });
  expect((await mcp.call("memory_read_page", { path })).body).toBe("My own account");
});

describe("proposals", () => {
  test("reach the wiki and new sessions only when the user approves, and a rejection is final", async () => {
    const { world } = worked();
    await using mcp = await connect(world);
    expect(await mcp.refused("memory_auto_improve", { dry_run: true })).toContain("dry_run");
    expect((await mcp.call("memory_auto_improve", { min_observations: 50 })).proposals).toEqual([]);
    const { proposals } = await mcp.call("memory_auto_improve", { max_input_tokens: 1000 });
    expect(proposals).toMatchObject([
      { path: "procedures/checks.md", body: "- `pnpm test`" },
      { path: expect.stringMatching(/^_rules\//), body: "Don't touch the billing module." },
    ]);
    const [checks, rule] = proposals;
    expect(world.json(["pending-writes", "list"]).proposals).toEqual(proposals);
    expect(world.ok(["pending-writes", "show", rule.id.slice(0, 8)])).toContain("The user said this");
    expect(world.session().start("clear").context).not.toMatch(/^- .*billing/m);

    world.ok(["pending-writes", "approve", rule.id]);
    expect(world.session().start("clear").context).toMatch(/^- .*billing/m);
    world.ok(["pending-writes", "reject", checks.id]);
    await mcp.refused("memory_read_page", { path: checks.path });
    expect(await mcp.call("memory_auto_improve")).toMatchObject({
      proposals: [],
      skipped: [{ reason: "already rejected" }, { reason: "already written" }],
    });
    expect(world.run(["pending-writes", "approve", checks.id]).stderr).toContain("pending-writes list");
  });

  test("take no rule from a script's prompt, and credit a decision to the agent", () => {
    const world = new World();
    const session = world.session("claude-code", { env: { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" } });
    session.prompt("Add refresh tokens. Don't touch the billing module.");
    session.edit("src/refresh.ts");
    session.reply("I decided to store tokens in DynamoDB, because Redis is not persistent.");
    const { proposals } = world.json(["auto-improve"]);
    expect(proposals).toMatchObject([{ body: expect.stringContaining("DynamoDB") }]);
    const { path } = world.json(["pending-writes", "approve", proposals[0].id]);
    expect(world.json(["read-page", "--path", path]).written_by).toBe("agent");
  });

  test("add to what was written in the meantime", () => {
    const { world } = worked();
    const [{ id, path }] = world.json(["auto-improve", "--min-confidence", "0.9"]).proposals;
    world.ok(["write-page", "--path", path, "--body", "Start the database first."]);
    expect(world.ok(["pending-writes", "diff", id])).toEndWith(" Start the database first.\n+- `pnpm test`\n");
    world.ok(["pending-writes", "approve", id]);
    expect(world.json(["read-page", "--path", path]).body).toBe("Start the database first.\n- `pnpm test`");
  });

  test("are dropped, and the consolidated page is cleaned, when words of their session are forgotten", () => {
    const { world } = worked();
    expect(world.json(["auto-improve"]).proposals).toHaveLength(2);
    world.ok(["consolidate"]);
    world.ok(["forget", "always use pnpm"]);
    expect(world.json(["pending-writes", "list"]).proposals).toEqual([]);
    expect(world.filesHolding("always use pnpm")).toEqual([]);
  });

  test("go with their session, as does its consolidated page", () => {
    const { world, session } = worked();
    expect(world.json(["auto-improve"]).proposals).toHaveLength(2);
    world.ok(["consolidate"]);
    world.ok(["purge-session", session.id, "--confirm"]);
    expect(world.filesHolding("billing")).toEqual([]);
  });
});

test("links between projects are counted in the briefing, and are not broken", async () => {
  const world = new World();
  await using mcp = await connect(world);
  await mcp.call("memory_write_page", { path: "auth", body: "[[billing/rates]] [[Billing:rates.md]] [[shop/gone]]" });
  await mcp.call("memory_write_page", { project: "billing", path: "rates", body: "Per seat." });
  await mcp.call("memory_write_page", { project: "shop", path: "cart", body: "See [[billing/rates|the rates]]." });
  const links = (cross_project_dependents: number, cross_project_dependencies: number) => ({
    cross_project_dependents,
    cross_project_dependencies,
  });
  expect(await mcp.call("memory_briefing")).toMatchObject(links(0, 1));
  expect(await mcp.call("memory_briefing", { project: "billing" })).toMatchObject(links(2, 0));
  expect((await mcp.call("memory_lint")).findings).toMatchObject([{ message: "[[shop/gone]] leads to no page." }]);
});

test("the default session is not a written handoff, and quoted arguments are taken as meant", async () => {
  const world = new World();
  const session = world.session();
  session.prompt("Make it build.");
  session.shell("make", "no rule", 2);
  session.shell("ls");
  session.end();
  await using mcp = await connect(world);
  await mcp.call("memory_handoff_begin", { summary: "Half done", next_steps: "Run it" });
  expect(
    await mcp.call("memory_read_session_observations", { limit: "3", kinds: '["prompt", "command"]' }),
  ).toMatchObject({
    limit: 3,
    elided_other_scope: 0,
    observations: [{ importance: 9 }, { importance: 7 }, { importance: 4 }],
  });
  expect(await mcp.call("memory_forget_sweep", { dry_run: "true" })).toMatchObject({ dry_run: true });
  expect(await mcp.refused("memory_forget_sweep", { dry_run: "maybe" })).toContain("dry_run");
});

test("a handoff's cwd can be empty or relative", async () => {
  const world = new World();
  await using mcp = await connect(world);
  for (const cwd of ["", "."]) await mcp.call("memory_handoff_begin", { summary: `Emus are next ${cwd}`, cwd });
  expect(world.json(["sessions"]).sessions.map(({ cwd }) => cwd)).toEqual([world.project, world.project]);
});
