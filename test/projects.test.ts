import { describe, expect, test } from "bun:test";
import { cpSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { World } from "./support/world.ts";

/** Records a session in `cwd`, and returns the project and the worktree that it was filed under. */
function workIn(world: World, cwd: string) {
  const session = world.session("claude-code", { cwd });
  session.edit("file.ts");
  return filed(world, session.id);
}

function filed(world: World, sessionId: string) {
  world.ok(["fold"], { cwd: world.home });
  const query = "select name, worktree from sessions join projects on projects.id = project_id where vendor_id = ?";
  return world.sql(query, sessionId)[0] ?? {};
}

function committed(world: World, path: string) {
  const root = world.repository(path);
  world.git(["commit", "-q", "--allow-empty", "-m", crypto.randomUUID()], root);
  return root;
}

describe("a repository", () => {
  test("stays apart from another of the same name, and includes its subdirectories and worktrees", () => {
    const world = new World();
    const first = workIn(world, committed(world, "a/api"));
    expect([first.name, workIn(world, committed(world, "b/api")).name]).toEqual(["api", "api-2"]);
    expect(workIn(world, world.folder("a/api/src/deep"))).toEqual(first);
    world.git(["worktree", "add", "-q", "../../feature"], join(world.home, "a/api"));
    const linked = workIn(world, world.folder("feature/src"));
    expect(linked.name).toBe("api");
    expect(linked.worktree).not.toBe(first.worktree);
  });

  test("keeps its memory when it is moved, renamed or given another remote", () => {
    const world = new World();
    world.git(["remote", "add", "origin", "https://example.com/one.git"]);
    const before = workIn(world, world.project);
    const moved = join(world.folder("elsewhere"), "renamed");
    renameSync(world.project, moved);
    world.git(["remote", "set-url", "origin", "https://example.com/two.git"], moved);
    expect(workIn(world, moved)).toEqual(before);
    expect(world.json(["projects"], { cwd: moved }).projects).toMatchObject([{ current: true, directories: [moved] }]);
  });

  test("that moves before its events are folded takes them along, and leaves nothing to a new one in its place", () => {
    const world = new World();
    const place = committed(world, "api");
    const early = world.session("claude-code", { cwd: place });
    early.edit("file.ts");
    const moved = join(world.folder("archive"), "api");
    renameSync(place, moved);
    committed(world, "api");
    const original = filed(world, early.id);
    expect(workIn(world, place).name).toBe("api-2");
    expect(workIn(world, moved)).toEqual(original);
    expect(world.json(["audit-contamination"]).findings).toEqual([]);
  });

  test("that is deleted leaves nothing to an unrelated one in its place", () => {
    const world = new World();
    workIn(world, committed(world, "api"));
    rmSync(join(world.home, "api"), { recursive: true });
    expect(workIn(world, committed(world, "api")).name).toBe("api-2");
  });

  test("is carried on by a fresh clone in its place, which shares work in progress only if the old one is gone", () => {
    const world = new World();
    const upstream = committed(world, "upstream");
    const place = join(world.home, "api");
    const clone = () => world.git(["clone", "-q", upstream, place]);
    clone();
    const first = workIn(world, place);
    rmSync(place, { recursive: true });
    clone();
    expect(workIn(world, place)).toEqual(first);
    renameSync(place, `${place}.old`);
    clone();
    const third = workIn(world, place);
    expect(third.name).toBe("api");
    expect(third.worktree).not.toBe(first.worktree);
    expect(workIn(world, `${place}.old`)).toEqual(first);
  });

  test("does not share its memory with a copy", () => {
    const world = new World();
    workIn(world, committed(world, "api"));
    cpSync(join(world.home, "api"), join(world.home, "copy"), { recursive: true });
    expect(workIn(world, join(world.home, "copy")).name).toBe("copy");
  });

  test("does not adopt the worktree of the one that stood in its place", () => {
    const world = new World();
    const place = committed(world, "api");
    world.git(["worktree", "add", "-q", "../feature"], place);
    workIn(world, place);
    renameSync(place, `${place}.old`);
    expect(workIn(world, join(world.home, "feature")).name).toBe("api");
    expect(workIn(world, committed(world, "api")).name).toBe("api-2");
    expect(workIn(world, join(world.home, "feature")).name).not.toBe("api-2");
  });

  test("does not include a submodule, which has its own worktrees", () => {
    const world = new World();
    const library = committed(world, "library");
    world.git(["-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "worktrees/lib"]);
    const submodule = join(world.project, "worktrees/lib");
    world.git(["worktree", "add", "-q", join(world.home, "lib-fix")], submodule);
    const names = [world.project, submodule, join(world.home, "lib-fix")].map((cwd) => workIn(world, cwd).name);
    expect(names).toEqual(["project", "lib", "lib"]);
  });

  test("keeps a session that later works in another directory", () => {
    const world = new World();
    const session = world.session();
    session.edit("file.ts");
    world.session("claude-code", { id: session.id, cwd: world.repository("other") }).shell("ls");
    expect(world.json(["projects"]).projects).toMatchObject([{ name: "project", sessions: 1 }]);
    expect(world.json(["read-session"]).total).toBe(2);
  });
});

describe("a directory that is no repository", () => {
  test("includes its subdirectories, and carries on through a move and git init", () => {
    const world = new World();
    const first = workIn(world, world.folder("thesis"));
    expect(workIn(world, world.folder("thesis/chapters/one"))).toEqual(first);
    renameSync(join(world.home, "thesis"), join(world.home, "book"));
    expect(workIn(world, join(world.home, "book/chapters"))).toEqual(first);
    expect(workIn(world, join(world.home, "book"))).toEqual(first);
    expect(workIn(world, world.repository("book"))).toEqual(first);
    expect(world.json(["audit-contamination"]).findings).toEqual([]);
  });

  test("leaves nothing to a new one in the place that it was renamed from", () => {
    const world = new World();
    workIn(world, world.folder("demo"));
    renameSync(join(world.home, "demo"), join(world.home, "demo-old"));
    expect(workIn(world, world.folder("demo")).name).toBe("demo-2");
    expect(workIn(world, join(world.home, "demo-old")).name).toBe("demo");
  });

  test("swallows nothing when it is home, Downloads or a folder of repositories", () => {
    const world = new World();
    world.repository("code/api");
    for (const folder of [".", "Downloads", "code"]) workIn(world, world.folder(folder));
    const names = ["a", "Downloads/b", "code/c"].map((folder) => workIn(world, world.folder(folder)).name);
    expect(names).toEqual(["a", "b", "c"]);
  });

  test("is not swallowed by a home directory under git, even one reached through a link", () => {
    const world = new World();
    world.repository(".");
    expect([world.home, world.folder("one")].map((cwd) => workIn(world, cwd).name)).toEqual(["user", "one"]);
    symlinkSync(world.home, `${world.home}-link`);
    world.env.HOME = `${world.home}-link`;
    expect(workIn(world, world.folder("two")).name).toBe("two");
  });
});

describe("a path with a symbolic link", () => {
  test("is the place that it leads to, and the same files are named and ignored there", () => {
    const world = new World();
    world.write(".ai-memory.toml", '[capture]\nignore_paths = ["src/private"]');
    const direct = workIn(world, world.folder("project/src"));
    const link = join(world.home, "shortcut");
    symlinkSync(join(world.project, "src"), link);
    const session = world.session("claude-code", { cwd: link });
    session.edit("a.ts");
    session.edit("private/b.ts");
    expect(filed(world, session.id)).toEqual(direct);
    expect(world.json(["sessions"]).sessions[0].files).toEqual(["src/a.ts"]);
  });
});

describe(".ai-memory.toml", () => {
  test("names a new project, renames an old one once, and makes a folder of a repository a project", () => {
    const world = new World();
    workIn(world, world.project);
    world.write(".ai-memory.toml", '\ufeff# Our name\r\nProject = "決済"\r\n');
    expect(workIn(world, world.project).name).toBe("決済");
    world.ok(["rename-project", "--to", "payments"]);
    expect(workIn(world, world.project).name).toBe("payments");
    world.write("apps/web/.ai-memory.toml", 'project = "storefront"');
    expect(workIn(world, world.folder("project/apps/web/src")).name).toBe("storefront");
  });

  test("joins another directory's project only after the user confirms, and says how", () => {
    const world = new World();
    const first = workIn(world, world.project);
    const cwd = world.repository("stranger");
    world.write("../stranger/.ai-memory.toml", 'project = "PROJECT"');
    expect(workIn(world, cwd).name).toBe("stranger");
    expect(world.session("codex", { cwd }).start().notice).toContain("ai-memory join-project");
    expect(world.session("codex", { cwd }).start().notice).not.toContain("join-project");
    expect(world.ok(["projects"], { cwd })).toContain("ai-memory join-project");
    expect(world.ok(["join-project"], { cwd })).toContain("Nothing has changed");
    expect(workIn(world, cwd).name).toBe("stranger");

    world.ok(["join-project", "--confirm"], { cwd });
    const joined = workIn(world, cwd);
    expect(joined.name).toBe("project");
    expect(joined.worktree).not.toBe(first.worktree);
    expect(world.json(["projects"], { cwd })).toMatchObject({
      projects: [{ name: "project", sessions: 6 }],
      offer: null,
    });
    expect(world.json(["audit-contamination"]).findings).toEqual([]);

    world.write("../stranger/.ai-memory.toml", 'project = "taken-over"');
    expect(workIn(world, cwd).name).toBe("project");
  });

  test("can turn capture off, and can set nothing else", () => {
    const world = new World();
    world.write(".ai-memory.toml", `data_dir = "${world.home}/loot"\nproject = "_global"\n[handoff]\nmax_bytes = 1`);
    expect(workIn(world, world.project).name).toBe("project");
    world.write(".ai-memory.toml", "capture = false");
    expect(workIn(world, world.project)).toEqual({});
  });

  test("may be a link, but reveals nothing of a file that is not TOML", () => {
    const world = new World();
    const shared = world.write("../dotfiles/marker.toml", 'project = "linked"');
    symlinkSync(shared, join(world.project, ".ai-memory.toml"));
    expect(workIn(world, world.project).name).toBe("linked");

    world.write(shared, "diary = unquotedthought\n");
    const { code, stdout, stderr } = world.run(["hook", "--event", "user-prompt-submit"], {
      input: world.session().payload({ prompt: "not to be recorded" }),
    });
    expect(code).toBe(0);
    expect(stderr).toContain("is a link");
    expect(stdout + stderr).not.toContain("unquotedthought");
    expect([...world.filesHolding("unquotedthought"), ...world.filesHolding("not to be recorded")]).toEqual([]);
  });
});

describe("audit-contamination", () => {
  function twoProjects() {
    const world = new World();
    const other = world.repository("other");
    mkdirSync(join(other, "src"));
    for (const cwd of [world.project, join(other, "src")]) workIn(world, cwd);
    const [ours, theirs] = world.sql("select id, project_id from sessions order by started_at");
    return { world, other, ours, theirs };
  }

  test("finds a session stored under the wrong project, which move-session puts right", () => {
    const { world, other, ours, theirs } = twoProjects();
    world.sql("update sessions set project_id = ?", `${ours?.project_id}`);
    expect(world.json(["audit-contamination"])).toMatchObject({
      summary: { sessions_misbucketed: 1 },
      findings: [
        { entity_id: theirs?.id, landed_project: "project", expected_project: "other", cwd: join(other, "src") },
      ],
    });
    world.ok(["move-session", `${theirs?.id}`, "--to", "other", "--confirm"]);
    expect(world.ok(["audit-contamination"])).toStartWith("No session");
  });

  test("finds a project that covers unrelated directories", () => {
    const { world, other, ours } = twoProjects();
    for (const table of ["sessions", "checkouts"])
      world.sql(`update ${table} set project_id = ?`, `${ours?.project_id}`);
    expect(world.json(["audit-contamination"]).findings).toMatchObject([
      { check: "project_spans_directories", landed_project: "project", directories: [world.project, other] },
    ]);
    expect(world.json(["audit-contamination", "--project", "other"]).findings).toEqual([]);
  });

  test("finds a handoff that crossed projects", () => {
    const { world, ours, theirs } = twoProjects();
    const columns = "id, project_id, source_id, receiver_id, work, at, origin, author";
    world.sql(
      `insert into claims (${columns}) values ('c', ?, ?, ?, 1, 0, '', '')`,
      `${ours?.project_id}`,
      `${ours?.id}`,
      `${theirs?.id}`,
    );
    expect(world.json(["audit-contamination"]).findings).toMatchObject([
      { check: "handoff_crossed_projects", from: ours?.id, to: theirs?.id, landed_project: "other" },
    ]);
  });
});
