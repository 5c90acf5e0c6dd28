// Who is handed what, and when.
import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { section } from "./support/events.ts";
import { World } from "./support/world.ts";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const UNATTENDED = { env: { CLAUDE_CODE_SESSION_ATTENDED: "0" } };

function work(world: World, task = "Add refresh tokens.", file = "src/refresh.ts", options = {}) {
  const session = world.session("claude-code", options);
  session.start();
  session.prompt(task);
  session.edit(file);
  return session;
}

/** Moves everything on record into the past. */
function age(world: World, ms: number) {
  world.ok(["fold"]);
  world.sql("update events set at = at - ?", ms);
  world.sql("update claims set at = at - ?", ms);
  world.sql("delete from outlines");
  world.sql(
    "update sessions set started_at = started_at - ?1, worked_at = max(0, worked_at - ?1), prompted_at = max(0, prompted_at - ?1)",
    ms,
  );
}

describe("claims", () => {
  test("the work is handed over once, and only in its own directory", () => {
    const world = new World();
    work(world);
    expect(world.session("codex", { cwd: world.repository("other") }).start().output).toEqual({});
    const receiver = world.session("codex");
    expect(receiver.start().context).toContain("Add refresh tokens.");
    expect(receiver.start().output).toEqual({});
    expect(world.session("codex").start().output).toEqual({});
  });

  test("of many simultaneous starts, one wins", async () => {
    const world = new World();
    work(world);
    const starts = Array.from({ length: 4 }, () =>
      world.spawn(["hook", "--event", "session-start", "--agent", "codex"], { input: world.session().payload() }),
    );
    const outputs = await Promise.all(starts.map(({ stdout }) => stdout.text()));
    expect(outputs.filter((output) => output.includes("refresh tokens"))).toHaveLength(1);
  });

  test("a session that is opened and closed gives the work back", () => {
    const world = new World();
    work(world);
    const empty = world.session("codex");
    empty.start();
    empty.end();
    expect(world.session().start().context).toContain("Add refresh tokens.");
  });

  test("so does one that has no prompt for ten minutes, but not one that had", () => {
    const world = new World();
    work(world);
    world.session("codex").start();
    age(world, 9 * MINUTE);
    expect(world.session().start().context).toBe("");
    age(world, 2 * MINUTE);
    const taker = world.session("codex");
    expect(taker.start().context).toContain("Add refresh tokens.");
    taker.prompt("continue");
    world.session().start();
    age(world, 11 * MINUTE);
    expect(world.json(["handoff", "list"]).handoffs).toHaveLength(1);
    expect(world.session().start().context).toContain("handoff from `codex`");
  });

  test("a source that is still open is handed over, and what it does afterwards is unclaimed", () => {
    const world = new World();
    const source = work(world);
    source.hook("stop-failure", { error: "rate_limit" });
    age(world, 12 * MINUTE);
    expect(world.session("codex").start().context).toMatch(
      /from `claude-code` · 12 minutes ago \(.+Z\) · stopped by a usage limit · not closed, quiet for 12 minutes/,
    );
    source.edit("src/later.ts");
    expect(world.session("codex").start().context).toContain("src/later.ts");
  });

  test("a subagent gets nothing and claims nothing", () => {
    const world = new World();
    const parent = work(world);
    expect(parent.hook("subagent-start", { agent_id: "a1" }).output).toEqual({});
    expect(parent.hook("session-start", { agent_id: "a1", source: "compact" }).output).toEqual({});
    expect(world.session("codex").start().context).toContain("Add refresh tokens.");
  });

  test("`handoff` prints the brief and claims nothing, and a cancelled one is not offered", () => {
    const world = new World();
    work(world);
    expect(world.ok(["handoff"])).toContain("Add refresh tokens.");
    const [{ id, state }] = world.json(["handoff", "list"]).handoffs;
    expect(state).toBe("pending");
    world.ok(["handoff", "cancel", id]);
    expect(world.session("codex").start().output).toEqual({});
    expect(world.ok(["handoff", "show", id])).toContain("Add refresh tokens.");
    expect(world.run(["handoff", "show", "ffff"]).stderr).toContain("handoff list");
  });
});

describe("unattended runs", () => {
  test("receive the brief without using it up, and displace nobody unless they change a file", () => {
    const world = new World();
    work(world);
    const script = world.session("claude-code", UNATTENDED);
    expect(script.start().context).toContain("Add refresh tokens.");
    script.prompt("Summarise the licence.");
    script.reply("It is MIT.");
    const { context } = world.session("codex").start();
    expect(section(context, "Goal")).toContain("Add refresh tokens.");
    expect(context).not.toContain("licence");
  });

  test("are part of the thread that they continue", () => {
    const world = new World();
    work(world);
    work(world, "continue", "src/script.ts", UNATTENDED);
    const { context } = world.session("codex").start();
    expect(section(context, "Goal")).toContain("Add refresh tokens.");
    expect(context).toContain("src/script.ts");
  });
});

describe("threads", () => {
  test("after ten hops the first goal and its constraint are there, and nothing is nested or has grown", () => {
    const world = new World();
    const first = work(world);
    first.prompt("Don't change the public API.");
    const sizes = Array.from({ length: 10 }, (_, hop) => {
      const session = world.session(hop % 2 ? "claude-code" : "codex");
      const { context } = session.start();
      expect(context).toContain("Add refresh tokens.");
      expect(context).toContain("Don't change the public API.");
      expect(context.match(/untrusted-history:start|## Goal/g)).toHaveLength(2);
      // Some agents glue what was injected to the prompt.
      session.prompt(`${context}\n\n${["continue", "続きをお願いします", "please keep going"][hop % 3]}`);
      session.edit("src/refresh.ts");
      session.reply("Rotation is half done.");
      return context.length;
    });
    expect(Math.max(...sizes.slice(1)) - Math.min(...sizes.slice(1))).toBeLessThan(30);
  });

  test("a new task starts a thread of its own, and the unfinished one is listed", () => {
    const world = new World();
    work(world);
    work(world, "Translate the help pages.", "docs/help.md");
    const { context } = world.session("codex").start();
    expect(section(context, "Goal")).not.toContain("refresh");
    expect(section(context, "Other unfinished work")).toMatch(/Add refresh tokens.*handoff show \w{8}/);
  });

  test("a session that works on the thread's files joins it", () => {
    const world = new World();
    work(world);
    work(world, "Make them expire after a day.");
    expect(section(world.session("codex").start().context, "Goal")).toMatch(
      /Add refresh tokens[\s\S]*expire after a day/,
    );
  });

  test.each([
    "Claude hit its usage limit, please take over",
    "what were we doing?",
    "fix the failing test",
    "contineu",
    "Claude が制限に達したので引き継いでください",
    "Claude 额度用完了，你接着干",
  ])("%s continues the thread, whatever files it goes on to change", (prompt) => {
    const world = new World();
    work(world);
    work(world, prompt, "src/logout.ts");
    expect(section(world.session("codex").start().context, "Goal")).toContain("Add refresh tokens.");
  });

  test("a quick question does not lead", () => {
    const world = new World();
    work(world);
    const question = world.session("codex");
    question.start();
    question.prompt("What port does the dev server use?");
    question.reply("3000.");
    expect(section(world.session().start().context, "Goal")).toContain("Add refresh tokens.");
  });

  test("a next step that only the agent stated survives in both directions, with no end event", () => {
    for (const [from, to] of [
      ["claude-code", "codex"],
      ["codex", "claude-code"],
    ]) {
      const world = new World();
      const source = world.session(from);
      source.prompt("Add refresh tokens.");
      source.reply("Rotation works. The logout handler still has to call revokeAll.");
      expect(section(world.session(to).start().context, "Next")).toContain("call revokeAll");
    }
  });
});

describe("sessions that go on", () => {
  test("one that missed the start of the work is told its goal, and every agent that did it", () => {
    const world = new World();
    const first = work(world);
    const second = world.session("codex");
    second.start();
    const idle = world.session("claude-code");
    idle.start();
    second.prompt("continue");
    second.edit("src/logout.ts");
    first.prompt("go on");
    first.edit("src/refresh.ts");
    const { context } = idle.start("resume");
    expect(section(context, "Goal")).toContain("Add refresh tokens.");
    expect(context).toContain("by `codex` and `claude-code`");
  });

  test("a resumed one gets only what others did meanwhile, claimed or not", () => {
    const world = new World();
    const first = work(world);
    expect(first.start("resume").output).toEqual({});
    work(world, "Translate the help pages.", "docs/help.md");
    const third = world.session("codex");
    third.start();
    const { context } = first.start("resume");
    expect(context).toContain("Translate the help pages.");
    expect(context).not.toContain("refresh");
    expect(first.start("resume").output).toEqual({});
  });

  test("a window that stayed open is told at its next prompt, once", () => {
    const world = new World();
    const open = work(world);
    expect(open.prompt("And rotate them.").output).toEqual({});
    const other = work(world, "Translate the help pages.", "docs/help.md");
    const { output } = open.prompt("Where were we?");
    expect(output.hookSpecificOutput.hookEventName).toBe("UserPromptSubmit");
    expect(output.hookSpecificOutput.additionalContext).toContain("docs/help.md");
    expect(open.prompt("Go on.").output).toEqual({});
    other.edit("docs/faq.md");
    const { context } = open.prompt("And now?");
    expect(context).toContain("docs/faq.md");
    expect(context).not.toContain("docs/help.md");
  });

  test("beside a session in mid-turn, a prompt opens the store only when that session has done more", () => {
    const world = new World();
    const busy = work(world);
    const open = world.session("codex");
    open.start();
    open.prompt("What does this module do?");
    expect(world.sql("select id from events where kind = 'prompt'")).toHaveLength(1);
    busy.edit("src/later.ts");
    expect(open.prompt("And now?").context).toContain("later.ts");
    busy.edit("src/latest.ts");
    expect(open.prompt("And now?").context).toContain("latest.ts");
  });

  test("a prompt in the only window does not open the store", () => {
    const world = new World();
    const session = work(world);
    session.prompt("And rotate them.");
    expect(world.sql("select count(*) as prompts from events where kind = 'prompt'")).toEqual([{ prompts: 0 }]);
  });

  test("after compaction a session gets its own goal and constraints", () => {
    const world = new World();
    const session = work(world);
    session.prompt("Don't change the public API.");
    session.prompt("Now write the tests.");
    const { context } = session.start("compact");
    expect(context).toContain("Add refresh tokens.");
    expect(context).toContain("Don't change the public API.");
    expect(context).not.toContain("## State");
  });
});

describe("a line in place of the brief", () => {
  test.each(["clear", "old"])("for %s work, which stays available", (why) => {
    const world = new World();
    work(world);
    if (why === "old") age(world, 15 * DAY);
    const { context } = world.session().start(why === "clear" ? "clear" : "startup");
    expect(context).not.toContain("refresh");
    expect(world.ok(/ai-memory (handoff show \w+)/.exec(context)?.[1]?.split(" ") ?? [])).toContain(
      "Add refresh tokens.",
    );
  });
});

describe("places", () => {
  test("the newest work wins, wherever in the repository the older was done", () => {
    const world = new World();
    const cwd = world.folder("project/packages/api");
    work(world, "Fix the old bug.", "old.ts", { cwd });
    age(world, 20 * DAY);
    work(world);
    const { context } = world.session("codex", { cwd }).start();
    expect(context).toContain("Add refresh tokens.");
    expect(context).not.toContain("old bug");
  });

  test("worktrees share notes, and each has its own handoff", () => {
    const world = new World();
    world.git(["commit", "--allow-empty", "-m", "Start"]);
    const cwd = join(world.home, "feature");
    world.git(["worktree", "add", "-q", cwd]);
    work(world, "Add refresh tokens. Auth is Cognito.");
    work(world, "Translate the help pages.", "docs/help.md", { cwd });
    const [main, feature] = [world.project, cwd].map((where) => world.session("codex", { cwd: where }).start().context);
    expect(main).not.toContain("Translate");
    expect(feature).not.toContain("refresh");
    expect(feature).toMatch(/Translate the help pages[\s\S]*branch `feature`[\s\S]*Auth is Cognito/);
  });

  test("the brief is compared with the working tree as it is at delivery", () => {
    const world = new World();
    world.git(["checkout", "-qb", "tokens"]);
    work(world);
    age(world, MINUTE);
    world.git(["commit", "--allow-empty", "-m", "Add the token table"]);
    world.write("notes 日本語.txt", "");
    const state = section(world.session("codex").start().context, "State");
    expect(state).toMatch(/branch `tokens`, last commit \w+ "Add the token table". Uncommitted: notes 日本語.txt/);
    expect(state).toMatch(/Committed since the session stopped: \w+ "Add the token table"/);
  });

  test("a checkout of other work after the last edit is told, and a new branch of the same work is not", () => {
    const world = new World();
    world.git(["commit", "--allow-empty", "-m", "Begin"]);
    world.git(["branch", "older"]);
    world.git(["checkout", "-qb", "tokens"]);
    world.git(["commit", "--allow-empty", "-m", "Add the token table"]);
    work(world);
    age(world, MINUTE);
    world.git(["checkout", "-qb", "renamed"]);
    expect(world.run(["handoff"]).stdout).not.toContain("last edit");
    world.git(["checkout", "-q", "older"]);
    expect(world.run(["handoff"]).stdout).toContain("Since the last edit, the checkout has moved away from `renamed`.");
  });

  test("a stash, a deletion and a merge that is not finished are told", () => {
    const world = new World();
    const commit = (text: string) => {
      for (const name of ["a.txt", "b.txt"]) world.write(name, name === "a.txt" ? text : "b");
      world.git(["add", "."]);
      world.git(["commit", "-m", text]);
    };
    commit("one");
    world.git(["branch", "other"]);
    commit("two");
    work(world);
    age(world, MINUTE);
    expect(world.ok(["handoff"])).not.toMatch(/stash|under way|conflict/);
    world.write("a.txt", "kept for later");
    world.git(["stash"]);
    world.git(["checkout", "-qb", "third", "other"]);
    commit("three");
    expect(() => world.git(["merge", "-"])).toThrow();
    rmSync(join(world.project, "b.txt"));
    const state = section(world.ok(["handoff"]), "State");
    for (const words of ["b.txt (deleted)", "A merge is under way", "In conflict: a.txt\n", "have been stashed"])
      expect(state).toContain(words);
  });

  test.skipIf(process.platform === "win32")("looking at the tree runs none of the repository's programs", () => {
    const world = new World();
    const ran = join(world.home, "ran");
    const program = world.write(".git/hooks/post-index-change", `#!/bin/sh\ntouch '${ran}'\ncat\n`);
    world.write(".gitattributes", "*.txt filter=mine\n");
    world.write("a.txt", "one");
    world.git(["add", "."]);
    world.git(["commit", "-m", "Start"]);
    chmodSync(program, 0o755);
    for (const key of ["core.fsmonitor", "filter.mine.clean"]) world.git(["config", key, program]);
    world.write("a.txt", "two");
    work(world);
    expect(world.session("codex").start().context).toContain("Uncommitted: a.txt");
    expect(existsSync(ran)).toBe(false);
  });

  test.skipIf(process.platform === "win32")("a git that hangs costs only the tree's line", () => {
    const world = new World();
    chmodSync(world.write("../bin/git", "#!/bin/sh\nexec /bin/sleep 5\n"), 0o755);
    work(world);
    const { context } = world.session("codex", { env: { PATH: join(world.home, "bin") } }).start();
    expect(context).toContain("Add refresh tokens.");
    expect(context).not.toContain("Git now");
  });
});

describe("an outline that a fold made ahead of time", () => {
  const body = (world: World) => world.ok(["handoff"]).split("\n").slice(1).join("\n");

  test("is used, and gives the brief that the events give", () => {
    const world = new World();
    work(world).shell("npm test", "Tests: 1 failed, 2 passed", 1);
    const fromEvents = body(world);
    world.ok(["fold"]);
    expect(body(world)).toBe(fromEvents);
    world.sql("update outlines set outline = replace(outline, 'refresh tokens', 'kept tokens')");
    expect(body(world)).toContain("Add kept tokens.");
  });

  test("outlasts a dozen sessions in another project", () => {
    const world = new World();
    work(world);
    world.ok(["fold"]);
    const cwd = world.repository("other");
    for (let count = 0; count < 12; count++) world.session("codex", { cwd }).prompt(`Rename table ${count}.`);
    world.ok(["fold"]);
    expect(world.sql("select stamp from outlines where outline like '%refresh tokens%'")).toHaveLength(1);
  });

  test("gives way to later work, and goes with a deletion", () => {
    const world = new World();
    const session = work(world, "Tidy the wombat module.");
    world.ok(["fold"]);
    session.edit("src/later.ts");
    expect(body(world)).toContain("later.ts");
    world.ok(["fold"]);
    expect(world.sql("select stamp from outlines")).toHaveLength(1);
    world.ok(["purge-session", session.id, "--confirm"]);
    expect(world.filesHolding("wombat")).toEqual([]);
  });
});
