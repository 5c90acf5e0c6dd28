import { describe, expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "./support/mcp.ts";
import { World } from "./support/world.ts";

type Hit = { path: string; snippet: string; kind: string; project_name: string; matches: [number, number][] };
const paths = (hits: Hit[] = []) => hits.map(({ path }) => path);
const snippets = (hits: Hit[] = []) => hits.map(({ snippet }) => snippet);

async function withPages(pages: Record<string, string>, world = new World(), cwd = world.project) {
  const mcp = await connect(world, { cwd });
  const write = (path: string, body: string, rest = {}) => mcp.call("memory_write_page", { path, body, ...rest });
  for (const [path, body] of Object.entries(pages)) await write(path, body);
  const query = (query: string, rest = {}) => mcp.call("memory_query", { query, ...rest });
  return { ...mcp, world, write, query };
}

const many = (count: number, body: (n: number) => string) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`notes/n${n}.md`, body(n)]));

describe("pages", () => {
  test("Japanese, Chinese and Korean words, and an identifier glued to kana, are found in pages and prompts", async () => {
    const texts = {
      認証: "ログインの認証はCognitoで行う",
      用户: "每个用户只有一个令牌",
      배포: "금요일에는 배포를 하지 않는다",
      useState: "ここではuseStateを使わない",
    };
    const pages = Object.values(texts).map((text, n) => [`notes/n${n}.md`, text]);
    await using mcp = await withPages({ ...Object.fromEntries(pages), "notes/other.md": "確認してから使用する" });
    const session = mcp.world.session();
    for (const text of Object.values(texts)) session.prompt(text);
    for (const [word, text] of Object.entries(texts)) {
      const { hits, raw_hits } = await mcp.query(word);
      const [{ snippet, matches }] = hits.filter(({ path }: Hit) => path.startsWith("notes/"));
      expect(paths(hits)).not.toContain("notes/other.md");
      expect([snippet, snippet.slice(...matches[0])]).toEqual([text, word]);
      expect(snippets(raw_hits)).toEqual([text]);
    }
  });

  test("any text is a query", async () => {
    await using mcp = await withPages({ "notes/a.md": "The cache is cold" });
    for (const noise of ['"', "AND NOT (", "* ^_ NEAR/3", "'; --", "title:", "\0\ud800", "x ".repeat(50_000)]) {
      expect(paths((await mcp.query(`cache ${noise}`)).hits)).toEqual(["notes/a.md"]);
      expect((await mcp.query(noise)).hits).toEqual([]);
    }
    expect((await mcp.query("")).hits).toEqual([]);
  });

  test("a rewritten or deleted page is no longer found by its old words", async () => {
    await using mcp = await withPages({ "notes/a.md": "walrus", "notes/b.md": "walrus" });
    await mcp.write("notes/a.md", "narwhal");
    await mcp.call("memory_delete_page", { path: "notes/b.md" });
    expect((await mcp.query("walrus")).hits).toEqual([]);
    expect(paths((await mcp.query("narwhal")).hits)).toEqual(["notes/a.md"]);
  });

  test("a hand edit is found by the next query of a running server", async () => {
    await using mcp = await withPages({ "notes/a.md": "walrus" });
    for (const word of ["narwhal", "beluga", "orca"]) {
      writeFileSync(join(mcp.world.dataDir, "wiki/project/notes/a.md"), word);
      expect(snippets((await mcp.query(`walrus ${word}`)).hits)).toEqual([word]);
    }
  });

  test("an old page about a word beats many newer ones that mention it", async () => {
    const mentions = many(45, (n) => `Day ${n}: touched billing and went home.`);
    await using mcp = await withPages({ "notes/old.md": "# Billing\n\nInvoices go out monthly.", ...mentions });
    const { hits } = await mcp.call("memory_query", { q: "billing", top_k: 3 });
    expect(hits).toMatchObject([{ path: "notes/old.md", title: "Billing", rank: 1 }, { rank: 2 }, { rank: 3 }]);
  });

  test("tags and paths are searched, and a pinned page wins a tie", async () => {
    await using mcp = await withPages({});
    await mcp.write("runbooks/a.md", "Restart the worker", { pinned: true, tags: ["oncall"] });
    await mcp.write("notes/b.md", "Restart the worker", { tags: ["misc"] });
    for (const word of ["oncall", "runbook"]) expect(paths((await mcp.query(word)).hits)).toEqual(["runbooks/a.md"]);
    const { hits, streams_active } = await mcp.query("worker", { explain: true });
    expect(paths(hits)).toEqual(["runbooks/a.md", "notes/b.md"]);
    expect(hits[0].score_details.authority).toBeGreaterThan(hits[1].score_details.authority);
    expect(streams_active).toEqual(["fts"]);
  });

  test("expired pages are left out unless asked for, and hide no others", async () => {
    await using mcp = await withPages({ "notes/live.md": "The freeze is over" });
    for (const path of Object.keys(many(25, String)))
      await mcp.write(path, "Code freeze", { expires_at: "2020-01-01" });
    expect(paths((await mcp.query("code freeze")).hits)).toEqual(["notes/live.md"]);
    expect((await mcp.query("code freeze", { include_expired: true })).hits[0].expired).toBe(true);
  });

  test("a search covers this project and the global scope, and others only when asked", async () => {
    await using here = await withPages({ "notes/here.md": "deploy with care" });
    const other = here.world.repository("other");
    await using there = await withPages({ "notes/there.md": "deploy at will" }, here.world, other);
    await there.write("notes/all.md", "never deploy on Friday", { scope: "global" });
    here.world.session("codex", { cwd: other }).prompt("deploy it now");

    const usual = await here.query("deploy");
    expect([paths(usual.hits), paths(usual.global_scope_hits)]).toEqual([["notes/here.md"], ["notes/all.md"]]);
    expect(usual.raw_hits).toBeUndefined();
    const named = await here.query("deploy", { project: "other" });
    expect(paths(named.hits)).toContain("notes/there.md");
    expect(paths(named.hits)).not.toContain("notes/here.md");
    const scopes = ["project", "other"].map((project) => ({ workspace: "default", project }));
    expect(paths((await here.query("deploy", { scopes })).hits)).toEqual(
      expect.arrayContaining(["notes/here.md", "notes/there.md"]),
    );
    const all = await here.query("deploy", { global: true });
    expect(new Set(all.global_hits.map((hit: Hit) => hit.project_name))).toEqual(
      new Set(["project", "other", "_global"]),
    );
    expect(all.raw_hits).toMatchObject([{ project_name: "other", snippet: "deploy it now" }]);
    expect(await here.refused("memory_query", { query: "deploy", project: "nowhere" })).toContain(
      'no project "nowhere"',
    );
  });
});

describe("events", () => {
  test("what was said, run and changed is found at once, and a repeated command is one hit", () => {
    const world = new World();
    const session = world.session();
    session.prompt("Make the importer resumable");
    session.edit("src/ops.rs");
    for (let run = 0; run < 3; run++) session.shell("cargo test", "error: borrowed value does not live long enough", 1);
    const kinds = (query: string) => world.json(["search", query]).raw_hits.map(({ kind }: Hit) => kind);
    expect([kinds("resume import"), kinds("ops.rs"), kinds("borrowing")]).toEqual([["prompt"], ["edit"], ["command"]]);
    session.prompt("And the exporter too");
    expect(kinds("exporter")).toEqual(["prompt"]);
  });

  test("the command prints hits for a person, and says where else to look", () => {
    const world = new World();
    expect(world.ok(["search", "anything"])).toContain("Nothing matches in project. `--global`");
    world.session().prompt("Rotate the signing keys");
    expect(world.ok(["search", "rotating", "key"])).toMatch(
      /claude-code · prompt · just now\n {4}Rotate the signing keys/,
    );
    expect(world.run(["search", "key", "-n", "0"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("limit"),
    });
  });
});

describe("the index", () => {
  test("a purged session's words leave the database file", () => {
    const world = new World();
    const [gone, kept] = [world.session(), world.session()];
    kept.prompt("Keep the okapi");
    gone.prompt("Forget the zyzzyx");
    expect(world.json(["search", "zyzzyx"]).raw_hits).toHaveLength(1);
    world.ok(["purge-session", gone.id, "--confirm"]);
    // The index leaves out the letters that a word shares with the one before it.
    expect(world.filesHolding("yzzyx")).toEqual([]);
    expect(snippets(world.json(["search", "okapi zyzzyx"]).raw_hits)).toEqual(["Keep the okapi"]);
  });

  /** SQLite lets no statement touch the index's blocks, so they are overwritten in the file. */
  function overwrite(world: World) {
    world.sql("update indexed_pages set terms = 'junk'");
    world.sql("pragma wal_checkpoint(truncate)");
    const path = join(world.dataDir, "memory.db");
    const file = readFileSync(path);
    const blocks = "select block from page_keys_data union select block from event_keys_data";
    for (const { hex } of world.sql(`select hex(block) as hex from (${blocks}) where length(block) > 24`)) {
      const block = Buffer.from(String(hex), "hex");
      const at = file.indexOf(block);
      if (at >= 0) file.fill(0xff, at, at + block.length);
    }
    writeFileSync(path, file);
  }

  test.each([
    ["overwritten with junk", overwrite],
    ["gone", (world: World) => world.sql("drop table event_keys")],
  ])("when it is %s, search says so, and reindex brings back the same results", async (_, damage) => {
    const world = new World();
    await (
      await withPages(
        many(5, (n) => `Retry ${"slowly ".repeat(n)} 認証`),
        world,
      )
    )[Symbol.asyncDispose]();
    world.session().prompt("Retry the 認証 call");
    const search = ["search", "retry slowly 認証", "--explain"];
    const before = world.json(search);
    expect(before.hits.length >= 5 && before.raw_hits.length === 1).toBe(true);

    damage(world);
    expect(world.run(search)).toMatchObject({ code: 1, stderr: expect.stringContaining("ai-memory reindex") });
    world.ok(["reindex"]);
    expect(world.json(search)).toEqual(before);
  });
});
