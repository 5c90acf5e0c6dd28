import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { World } from "./support/world.ts";

const uuid = (number: number) => `00000000-0000-7000-8000-${String(number).padStart(12, "0")}`;
const blob = (number: number) => `x'${uuid(number).replaceAll("-", "")}'`;

/** A data directory of the Rust ai-memory, whose server is running: all its rows are still in the log. */
function original(world: World) {
  const folder = world.folder("rust");
  const twin = world.repository("elsewhere/project");
  const database = new Database(join(world.folder("rust/db"), "memory.sqlite"));
  const at = (minutesAgo: number) => (Date.now() - minutesAgo * 60_000) * 1000;
  database.run(`
    pragma journal_mode = wal;
    create table projects (id, workspace_id, name, repo_path);
    create table sessions (id, project_id, agent_kind, cwd, started_at);
    create table observations (id, session_id, kind, title, body, created_at);
    create table handoffs (id, project_id, from_session_id, from_agent, cwd, summary, open_questions, next_steps,
      files_touched, state, created_at);
    insert into projects values (${blob(2)}, ${blob(1)}, 'project', '${world.project}'),
      (${blob(3)}, ${blob(1)}, '_global', null), (${blob(4)}, ${blob(1)}, 'メモ', null);
    insert into sessions values (${blob(10)}, ${blob(2)}, 'claude-code', '${world.project}', ${at(30)}),
      (${blob(11)}, ${blob(2)}, 'codex', '${twin}', ${at(20)});
    insert into observations values
      (${blob(20)}, ${blob(10)}, 'user-prompt', 'Add', 'Add refresh tokens. DB_PASSWORD=swordfish', ${at(30)}),
      (${blob(21)}, ${blob(10)}, 'post-tool-use', 'Read', 'the contents of a file', ${at(29)}),
      (${blob(22)}, ${blob(11)}, 'user-prompt', 'Tidy', 'Tidy the wombat module', ${at(20)});
    insert into handoffs values
      (${blob(30)}, ${blob(2)}, ${blob(10)}, 'claude-code', null, 'Tokens are issued.', '[]',
        '["Revoke them on logout"]', '["src/auth.ts"]', 'open', ${at(28)}),
      (${blob(31)}, ${blob(2)}, null, 'codex', null, 'Long since accepted.', null, null, null, 'accepted', ${at(9)});`);
  const page = (project: number, path: string, text: string) =>
    world.write(join(folder, "wiki", uuid(1), uuid(project), path), text);
  page(
    2,
    "decisions/auth.md",
    "---\r\ntitle: Auth\r\npinned: true\r\nentities: [Cognito]\r\n---\r\nAuth is Cognito.\r\n",
  );
  page(2, `sessions/${uuid(10)}.md`, "# Zanzibar session");
  for (const generated of ["_meta.md", "index.md", "log-2026-12.md", "_pending/a.md"]) page(2, generated, "Generated.");
  page(3, "_rules/style.md", "Prefer small commits.");
  page(4, "notes/買い物.md", "牛乳");
  return { folder, twin, [Symbol.dispose]: () => database.close() };
}

const contentsOf = (cwd: string) =>
  [...new Bun.Glob("**/*").scanSync(cwd)].sort().map((name) => [name, Bun.hash(readFileSync(join(cwd, name)))]);

test("pages, sessions and open handoffs come over once, redacted, and the source is untouched", () => {
  const world = new World();
  using source = original(world);
  const before = contentsOf(source.folder);
  const bringOver = () => world.json(["import", "--from-ai-memory", source.folder]);
  expect(bringOver()).toEqual({ sessions: 2, handoffs: 1, pages: 4, unreadable: [] });
  const { counts } = world.json(["status"]);
  expect(bringOver()).toEqual({ sessions: 0, handoffs: 0, pages: 0, unreadable: [] });
  expect(world.json(["status"]).counts).toEqual(counts);
  expect(contentsOf(source.folder)).toEqual(before);

  const auth = world.json(["read-page", "--path", "decisions/auth.md"]);
  expect(auth).toMatchObject({ body: "Auth is Cognito.", frontmatter: { pinned: true, entities: ["Cognito"] } });
  expect(world.ok(["search", "牛乳", "--project", "メモ"])).toContain("notes/買い物.md");
  expect(world.filesHolding("small commits")).toContain(join(world.dataDir, "wiki/_global/_rules/style.md"));
  for (const text of ["swordfish", "contents of a file", "Generated.", "Long since"])
    expect(world.filesHolding(text)).toEqual([]);

  const { context } = world.session("codex").start();
  expect(context).toMatch(/Add refresh tokens[\s\S]*Revoke them on logout/);
  expect(context).not.toContain("wombat");
  expect(world.session("codex", { cwd: source.twin }).start().context).not.toContain("wombat");
  expect(world.ok(["search", "wombat"], { cwd: source.twin })).toContain("Tidy the wombat");

  world.ok(["purge-session", uuid(10), "--confirm"]);
  bringOver();
  expect([...world.filesHolding("Zanzibar"), ...world.filesHolding("Revoke")]).toEqual([]);
});

test.if(process.platform !== "win32")("a page whose name is not safe everywhere comes over under one that is", () => {
  const world = new World();
  using source = original(world);
  const names = ["why?.md", "why*.md", "CON.md", "10:30/notes.md"];
  for (const name of names) world.write(join(source.folder, "wiki", uuid(1), uuid(2), name), "emu");
  expect(world.json(["import", "--from-ai-memory", source.folder]).unreadable).toEqual([]);
  expect(world.json(["search", "emu"]).hits).toHaveLength(names.length);
});

test("any other directory is refused by name", () => {
  const world = new World();
  expect(world.run(["import", "--from-ai-memory", "."]).stderr).toContain("has no db/memory.sqlite");
});
