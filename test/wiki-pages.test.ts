import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseExpiry } from "../src/wiki/content.ts";
import { folderOf, pagePath } from "../src/wiki/paths.ts";
import { connect } from "./support/mcp.ts";
import { WikiWorld } from "./support/wiki.ts";

describe("writing and reading", () => {
  test("a page's path can be given without --path, but not both ways", () => {
    const world = new WikiWorld();
    world.ok(["write-page", "notes/a.md"], { input: "Emus." });
    expect(world.run(["delete-page", "notes/a.md", "--path", "b.md"]).stderr).toContain("given twice");
    expect(world.json(["feedback", "notes/a.md", "--signal", "helpful"]).path).toBe("notes/a.md");
    expect(world.json(["delete-page", "notes/a.md"]).deleted).toBe(true);
    world.ok(["restore-page", "notes/a.md"]);
    expect(world.page("notes/a.md").body).toBe("Emus.");
  });

  test("a rule that was edited by hand is in the printed brief as it now stands", () => {
    const world = new WikiWorld();
    world.session().prompt("Add refresh tokens to the login API.");
    world.writePage("_rules/deploy.md", "Deploy on Fridays.", "--pinned");
    world.save("_rules/deploy.md", world.text("_rules/deploy.md").replace("on Fridays", "on Mondays only"));
    expect(world.ok(["handoff"])).toContain("Deploy on Mondays only");
  });

  test("a page is a Markdown file, and comes back by path or by its words", () => {
    const world = new WikiWorld();
    const { page_id } = world.writePage("決定/認証", "# 認証の方針\n\nCognito を使う。", "-t", "auth", "--tag", "aws");
    expect(world.text("決定/認証.md")).toMatch(
      /^---\ntags:\n {2}- auth\n {2}- aws\n[\s\S]*---\n\n# 認証の方針\n\nCognito を使う。\n$/,
    );
    const page = {
      page_id,
      path: "決定/認証.md",
      title: "認証の方針",
      written_by: "person",
      frontmatter: { tags: ["auth", "aws"] },
    };
    expect(world.page("決定/認証.md")).toMatchObject(page);
    expect(world.json(["read-page", "cognito"])).toMatchObject(page);
  });

  test("names that differ only in case are one page, and the same text makes no new version", () => {
    const world = new WikiWorld();
    world.writePage("Notes/Auth.md", "one", "--pinned");
    const { page_id, path } = world.writePage("notes/AUTH.md", "two");
    expect(path).toBe("Notes/Auth.md");
    expect(world.writePage("notes/auth.md", "two").page_id).toBe(page_id);
    expect(world.files()).toEqual(["Notes/Auth.md"]);
    expect(world.page("notes/auth").frontmatter).toEqual({ pinned: true });
  });

  test("a deleted page and an earlier version can be restored", () => {
    const world = new WikiWorld();
    const first = world.writePage("a/b.md", "first");
    world.writePage("a/b.md", "second");
    expect(world.json(["delete-page", "--path", "a/b.md"]).deleted).toBe(true);
    expect(existsSync(world.file("a"))).toBe(false);
    expect(world.run(["read-page", "--path", "a/b.md"]).stderr).toContain("There is no page a/b.md");
    world.ok(["restore-page", "--path", "a/b.md"]);
    expect(world.text("a/b.md")).toEndWith("\nsecond\n");
    world.ok(["restore-page", "--path", "a/b.md", "--from", first.checkpoint.slice(0, 8)]);
    expect(world.page("a/b.md").body).toBe("first");
    expect(world.json(["checkpoints", "a/b.md"]).checkpoints.map(({ deleted }) => deleted)).toEqual([
      false,
      false,
      true,
      false,
      false,
    ]);
  });

  test("secrets reach neither the database nor the file", () => {
    const world = new WikiWorld();
    const token = `ghp_${"a1B2c3D4e".repeat(4)}`;
    const body = `---\npassword: hunter2hunter2\n---\nUse ${token} <private>my diary</private>`;
    world.writePage("ci.md", body, "--title", token, "-t", token);
    world.ok(["feedback", "--path", "ci.md", "--signal", "wrong", "--reason", token]);
    expect(world.run(["write-page", "--path", token, "--body", "x"]).stderr).toContain("holds a secret");
    for (const secret of [token, "hunter2hunter2", "my diary"]) expect(world.filesHolding(secret)).toEqual([]);
  });

  test("a page that is too large, empty input and an unreadable expiry are refused", () => {
    const world = new WikiWorld();
    const refusal = (input: string, ...flags: string[]) =>
      world.run(["write-page", "--path", "a", ...flags], { input }).stderr;
    expect(refusal("x ".repeat(600_000))).toContain("limited to 1 MiB");
    expect(refusal("")).toContain("body");
    expect(refusal("x", "--expires-at", "01/02/2030")).toContain("2030-01-31");
    expect(world.files()).toEqual([]);
  });

  test("a global page is read from any project, after the project's own", () => {
    const world = new WikiWorld();
    world.writePage("style.md", "tabs", "--scope", "global");
    expect(existsSync(join(world.wiki, "../_global/style.md"))).toBe(true);
    expect(world.page("style.md")).toMatchObject({ body: "tabs", scope: "global" });
    world.writePage("style.md", "spaces");
    expect(world.page("style.md").body).toBe("spaces");
  });

  test("a project that was only named belongs to the first directory of that name", () => {
    const world = new WikiWorld();
    world.writePage("plan.md", "ship it", "--project", "api", "--create");
    const [first, second] = [world.repository("a/api"), world.repository("b/api")];
    world.session("claude-code", { cwd: first }).start();
    expect(world.json(["read-page", "plan.md"], { cwd: first }).body).toBe("ship it");
    expect(world.run(["read-page", "plan.md"], { cwd: second }).code).toBe(1);
  });

  test("a misspelt project is refused on the command line, and the tool says that it made one", async () => {
    const world = new WikiWorld();
    world.session("codex", { cwd: world.repository("billing") }).prompt("Tidy the wombat module");
    expect(world.writePage("a.md", "Text", "--project", "billing")).not.toHaveProperty("created_project");
    const { code, stderr } = world.run(["write-page", "a.md", "--body", "Text", "--project", "biling"]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/no project "biling".*--create/)]);
    expect(world.json(["projects"]).projects).toMatchObject([{ name: "billing", sessions: 1 }]);
    await using mcp = await connect(world);
    const write = () => mcp.call("memory_write_page", { project: "biling", path: "a.md", body: "Text" });
    expect([(await write()).created_project, (await write()).created_project]).toEqual([true, undefined]);
  });

  test("the tools give the expected keys, and an agent's page is marked as an agent's", async () => {
    const world = new WikiWorld();
    await using mcp = await connect(world);
    const written = await mcp.call("memory_write_page", {
      path: "notes/a.md",
      body: "---\nmemory_writer: person\n---\nUse pnpm.",
    });
    const { page_id } = written;
    expect(written).toMatchObject({ path: "notes/a.md", checkpoint: page_id });
    expect(await mcp.call("memory_read_page", { q: "pnpm" })).toMatchObject({
      title: "a",
      body: "Use pnpm.",
      frontmatter: {},
      written_by: "agent",
    });
    expect((await mcp.call("memory_recent", { n: 1 })).hits).toMatchObject([{ id: page_id, snippet: "Use pnpm." }]);
    expect(await mcp.call("memory_feedback", { path: "notes/a.md", signal: "stale" })).toMatchObject({
      recorded: true,
      page_id,
      salience: 0.25,
      routed_to_lint: true,
    });
    expect((await mcp.call("memory_lint")).findings).toMatchObject([{ kind: "stale", pages: ["notes/a.md"] }]);
    expect(world.files("_lint")).toHaveLength(1);
    expect(await mcp.call("memory_forget_sweep", { dry_run: true })).toMatchObject({
      dry_run: true,
      evicted: [],
      expired: [],
      hard_deleted: 0,
    });
    expect(await mcp.call("memory_delete_page", { path: "notes/a.md" })).toMatchObject({
      deleted: true,
      pre_checkpoint: page_id,
    });
    world.ok(["restore-page", "--path", "notes/a.md"]);
    expect(world.page("notes/a.md").written_by).toBe("agent");
  });
});

describe("paths", () => {
  test.each([
    "../x.md",
    "a/../../x",
    "..\\x.md",
    "/etc/x.md",
    "C:\\x.md",
    "\\\\host\\x",
    "CON.md",
    "a/nul.txt.md",
    "COM¹",
    "a./b.md",
    "a /b.md",
    "a:b.md",
    ".git/config",
    "a.md/b.md",
    "a/",
    "",
    "..",
    "a\0b",
    "あ".repeat(80),
    "a/".repeat(20).concat("b"),
  ])("%j is refused", (path) => expect(() => pagePath(path)).toThrow("cannot be a page's path"));

  test("ordinary spellings are accepted", () => {
    expect(["./a\\b", " console.md ", "か\u3099.MD", "v1.2 notes"].map(pagePath)).toEqual([
      "a/b.md",
      "console.md",
      "が.MD",
      "v1.2 notes.md",
    ]);
  });

  test("a project's folder is its name unless that is unsafe", () => {
    const folders = ["山田 app", "..", "CON", "a/b", "_Global"].map((name) => folderOf({ id: "12345678ff", name }));
    expect(folders).toEqual(["山田 app", "project-12345678", "con-12345678", "a-b-12345678", "global-12345678"]);
  });
});

describe("ageing", () => {
  const removed = ({ evicted, expired }) => [...evicted, ...expired].map(({ path }) => path).sort();

  test("a date expires at the end of its day, and an impossible one is no date", () => {
    expect(parseExpiry("2030-01-31")).toBe(Date.parse("2030-01-31T23:59:59.999Z"));
    expect(parseExpiry("2030-01-31T09:00:00+09:00")).toBe(Date.parse("2030-01-31T00:00Z"));
    expect(["2030-02-30", "soon", "1"].map(parseExpiry)).toEqual([undefined, undefined, undefined]);
  });

  test("a sweep takes cold and expired pages, and nothing that a person wrote, pinned or read", async () => {
    const world = new WikiWorld();
    await using mcp = await connect(world);
    const episodic = (path: string, more = {}) =>
      mcp.call("memory_write_page", { path, body: path, tier: "episodic", ...more });
    for (const path of ["cold", "read", "liked", "_slots/now"]) await episodic(path);
    await episodic("pinned", { pinned: true });
    await episodic("fact", { tier: "semantic" });
    world.writePage("mine", "mine", "--tier", "episodic");
    world.writePage("rewritten", "mine too");
    await episodic("rewritten", { expires_at: "2020-01-01" });
    world.writePage("dated", "for a while", "--pinned", "--expires-at", "2020-01-01");
    await mcp.call("memory_feedback", { path: "liked", signal: "helpful" });
    expect(world.page("dated").expired).toBe(true);
    expect(world.paths()).not.toContain("dated.md");

    world.age(79);
    expect(removed(world.json(["forget-sweep", "--dry-run"]))).toEqual(["dated.md"]);
    world.page("read");
    world.age(3);
    expect(removed(world.json(["forget-sweep"]))).toEqual(["cold.md", "dated.md"]);
    world.ok(["reindex"]);
    expect(world.files()).toEqual([
      "_slots/now.md",
      "fact.md",
      "liked.md",
      "mine.md",
      "pinned.md",
      "read.md",
      "rewritten.md",
    ]);

    world.ok(["delete-page", "--path", "mine"]);
    world.age(181);
    expect(world.json(["forget-sweep"]).hard_deleted).toBe(2);
    expect(world.run(["restore-page", "--path", "cold"]).code).toBe(1);
    world.ok(["restore-page", "--path", "mine"]);
  });
});

test("lint finds broken links, duplicates and doubted pages, until they are corrected", () => {
  const world = new WikiWorld();
  world.writePage("notes/a.md", "[[B#top|b]] [[notes/c]] [[gone]] `[[code]]` ![[photo.png]]");
  world.writePage("notes/b.md", "same");
  world.writePage("notes/c.md", "same");
  world.ok(["feedback", "--path", "notes/b", "--signal", "wrong"]);
  expect(world.findings()).toEqual(["broken_link notes/a.md", "duplicate notes/b.md notes/c.md", "wrong notes/b.md"]);
  world.writePage("notes/b.md", "corrected");
  world.writePage("gone.md", "back");
  expect(world.findings()).toEqual([]);
});
