import { describe, expect, test } from "bun:test";
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fingerprintOf, withoutStatements } from "../src/gate/statement.ts";
import { ClaudeTranscript } from "./support/claude-transcript.ts";
import { World } from "./support/world.ts";

const RULE = "Never deploy to the zanzibar cluster.";

/** A session that states the rule, repeats it in every way, and is folded, with a backup from before any deletion. */
function told() {
  const world = new World();
  const transcript = new ClaudeTranscript(world)
    .prompt(`Add a health check to the API. ${RULE}`)
    .reply("Understood: **never deploy to the Zanzibar cluster**, and the check goes in health.ts.")
    .tool("Write", { file_path: "src/health.ts" })
    .prompt(RULE)
    .summary("The user wants a health check.\n- Never deploy to the zanzibar\n  cluster");
  transcript.hooks().prompt(RULE);
  world.ok(["write-page", "--path", "notes/mine.md", "--body", "Staging is called quokka."]);
  world.ok(["backup", "--to", "../before.tar.gz"]);
  expect(world.filesHolding("zanzibar")).not.toEqual([]);
  return { world, transcript };
}

/** The word is in no file now, nor after any of the ways by which it could come back. */
function staysGone(world: World, word = "anzibar") {
  const isGone = (after: string) => expect([after, world.filesHolding(word)]).toEqual([after, []]);
  isGone("the deletion");
  world.ok(["import", "--all"]);
  isGone("an import");
  world.ok(["restore", "--from", "../before.tar.gz", "--force"]);
  isGone("a restore");
  writeFileSync(join(world.dataDir, "memory.db"), "junk".repeat(2000));
  world.run(["doctor", "--repair"]);
  world.ok(["import", "--all"]);
  isGone("a repair");
}

const page = (world: World, path: string) => readFileSync(join(world.dataDir, "wiki/project", path), "utf8");

describe("forget", () => {
  test("takes a note out of every file, for good, and leaves the rest", () => {
    const { world } = told();
    for (const end of ["First draft.", "Second draft."])
      world.ok(["write-page", "--path", "notes/deploys.md", "--title", RULE, "--body", `${RULE} ${end}`]);
    appendFileSync(join(world.dataDir, "wiki/project/notes/mine.md"), `\nBy hand: ${RULE}\n`);
    world.ok(["forget", "zanzibar"]);
    expect(page(world, "notes/deploys.md")).toContain("Second draft.");
    expect(world.sql("select 1 from page_versions where body = 'First draft.'")).toHaveLength(1);
    staysGone(world);
    expect(page(world, "notes/mine.md")).toContain("quokka");
    expect(world.session("codex").start().context).toContain("Add a health check to the API.");
  });

  test("keeps the agent from bringing it back, and lets the user say it again", () => {
    const { world, transcript } = told();
    world.ok(["forget", "zanzibar"]);
    transcript.shell(`echo '${RULE}'`).summary(`Rules so far: ${RULE}`);
    expect(world.json(["notes"]).notes).toEqual([]);
    expect(world.filesHolding("zanzibar")).toEqual([]);
    world.session().prompt(RULE);
    expect(world.json(["notes"]).notes).toMatchObject([{ text: RULE }]);
  });

  test("leaves another project's words alone", () => {
    const { world } = told();
    const cwd = world.repository("other");
    world.session("claude-code", { cwd }).prompt(RULE);
    world.ok(["forget", "zanzibar"]);
    expect(world.json(["notes"], { cwd }).notes).toMatchObject([{ text: RULE }]);
  });

  test.each([
    ["Use Node 18", "Use Node 18. Reuse Node 18 and use Node 180.", "Reuse Node 18 and use Node 180."],
    ["認証はCognitoです", "APIを直して。認証は Cognito です。テストも。", "APIを直して。テストも。"],
    ["Auth is Cognito", "- `Auth` is **COGNITO**!", ""],
    ["keep 🙂 calm", "İ said keep calm, twice: keep calm", "İ said twice:"],
  ])("finds %p however it is written, and only whole", (statement, text, rest) => {
    expect(withoutStatements(text, [fingerprintOf(statement, "salt")])).toBe(rest);
  });
});

describe("purge-session", () => {
  test("asks first, and then removes the session for good, also from a fork's copy", () => {
    const { world, transcript } = told();
    transcript.fork().prompt("Now add a readiness probe");
    expect(world.run(["purge-session", transcript.id])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--confirm"),
    });
    expect(world.json(["purge-session", transcript.id, "--confirm"])).toMatchObject({
      sessions: 1,
      notes: 1,
      copies: [],
      left_on_servers: [],
    });
    transcript.hooks().prompt("Still on zanzibar");
    transcript.prompt("Still on zanzibar");
    world.ok(["status"]);
    staysGone(world);
    expect(world.json(["sessions"]).sessions).toMatchObject([{ title: "Now add a readiness probe" }]);
  });

  test("is finished by the next command if it was cut short after its record was written", () => {
    const { world, transcript } = told();
    const database = join(world.dataDir, "memory.db");
    const before = readFileSync(database);
    world.ok(["purge-session", transcript.id, "--confirm"]);
    writeFileSync(database, before);
    world.ok(["fold"]);
    expect(world.filesHolding("anzibar")).toEqual([]);
  });
});

describe("purge-project", () => {
  test("removes it for good, sessions that were never read included, and later work starts afresh", () => {
    const { world, transcript } = told();
    const other = world.repository("other");
    world.session("claude-code", { cwd: other }).prompt("Tidy the wombat module");
    new ClaudeTranscript(world).prompt("An old zanzibar session");
    transcript.hooks().shell("ping zanzibar");
    world.ok(["purge-project", "--confirm"]);
    expect(world.filesHolding("quokka")).toEqual([]);
    expect(existsSync(join(world.dataDir, "wiki/project"))).toBe(false);
    expect(world.json(["status"]).counts).toMatchObject({ projects: 1, sessions: 1 });
    staysGone(world);
    expect(world.filesHolding("quokka")).toEqual([]);
    world.session().prompt("Start the rewrite");
    expect(world.json(["sessions"]).sessions).toHaveLength(1);
  });

  test("takes the problems that name it out of the log, and leaves the others", () => {
    const world = new World();
    const cwd = world.repository("zanzibar");
    world.ok(["remember", "Auth is Cognito"], { cwd });
    for (const cwd of [world.folder("zanzibar"), world.project]) {
      const marker = world.write(join(cwd, ".ai-memory.toml"), "not = [toml");
      const input = world.session("codex", { cwd }).payload({ prompt: "Tidy the wombat module" });
      world.run(["hook", "--event", "user-prompt-submit", "--agent", "codex"], { cwd, input });
      rmSync(marker);
    }
    const log = join(world.dataDir, "problems.log");
    writeFileSync(`${log}.old`, readFileSync(log));
    expect(world.json(["status"], { cwd }).problems).toHaveLength(2);
    world.ok(["purge-project", "--confirm"], { cwd });
    expect(world.filesHolding("zanzibar")).toEqual([]);
    expect(world.json(["status"], { cwd }).problems).toHaveLength(1);
  });

  test("names the copies that it leaves", () => {
    const { world } = told();
    world.ok(["restore", "--from", "../before.tar.gz", "--force"]);
    expect(world.ok(["purge-project", "--confirm"])).toContain(join(world.dataDir, "replaced"));
  });
});

describe("pause", () => {
  test("stops one project's capture, and what happened meanwhile is never read", () => {
    const world = new World();
    const transcript = new ClaudeTranscript(world).prompt("Before the pause");
    const hooks = transcript.hooks();
    hooks.start();
    world.ok(["pause"]);
    hooks.prompt("About zanzibar");
    transcript.prompt("About zanzibar").shell("ping zanzibar");
    expect(world.session().start().notice).toContain("paused");
    world.session("codex", { cwd: world.repository("other") }).prompt("Tidy the wombat module");
    world.ok(["backup", "--to", "../before.tar.gz"]);
    world.ok(["resume"]);
    transcript.summary("We spoke of zanzibar").prompt("After the pause").fork();
    staysGone(world);
    expect(world.ok(["search", "pause"])).toMatch(
      /Before the pause[\s\S]*After the pause|After the pause[\s\S]*Before the pause/,
    );
    expect(world.filesHolding("wombat")).not.toEqual([]);
  });

  test("keeps out a later summary that a hook reports, and not that of a transcript begun afterwards", () => {
    const world = new World();
    world.ok(["pause"]);
    const session = world.session();
    session.prompt("About zanzibar");
    world.ok(["resume"]);
    session.hook("post-compact", { compact_summary: "We spoke of zanzibar" });
    expect(world.filesHolding("zanzibar")).toEqual([]);

    const later = new ClaudeTranscript(world);
    later.at = Date.now();
    later.prompt("Tidy up").summary("We spoke of wombats");
    later.hooks().hook("post-compact", { compact_summary: "We spoke of wombats" });
    expect(world.ok(["search", "wombats"])).toContain("We spoke of wombats");
  });

  test("--all stops every project, until `resume --all`", () => {
    const world = new World();
    world.ok(["pause", "--all"]);
    expect(world.run(["resume"])).toMatchObject({ code: 1, stdout: expect.stringContaining("resume --all") });
    world.session().prompt("About zanzibar");
    world.ok(["resume", "--all"]);
    world.session().prompt("About wombats");
    expect(world.filesHolding("zanzibar")).toEqual([]);
    expect(world.filesHolding("wombats")).not.toEqual([]);
  });

  test("holds when its record is damaged", () => {
    const world = new World();
    world.ok(["pause"]);
    writeFileSync(join(world.dataDir, "pauses.json"), "[{");
    const { stderr } = world.run(["hook", "--event", "user-prompt-submit"], {
      input: world.session().payload({ prompt: RULE }),
    });
    expect([stderr.includes("pauses.json is damaged"), world.filesHolding("zanzibar")]).toEqual([true, []]);
    rmSync(join(world.dataDir, "pauses.json"));
    world.session().prompt(RULE);
    expect(world.filesHolding("zanzibar")).not.toEqual([]);
  });
});

test.each(["purged", "kept"])("a purge stays with its directory when the %s one joins the other", (joining) => {
  const world = new World();
  const [purged, kept] = [world.repository("purged"), world.repository("kept")];
  const past = (cwd: string, text: string) =>
    Object.assign(new ClaudeTranscript(world, cwd), { at: Date.now() - 60_000 }).prompt(text);
  for (const cwd of [purged, kept]) world.session("codex", { cwd }).prompt("Tidy the wombat module");
  world.ok(["purge-project", "--confirm"], { cwd: purged });
  world.session("codex", { cwd: purged }).prompt("Start again");
  const [cwd, target] = joining === "purged" ? [purged, "kept"] : [kept, "purged"];
  world.ok(["join-project", target, "--confirm"], { cwd });
  past(purged, "Rename the numbat module");
  past(kept, "Rename the quokka module");
  world.ok(["import", "--all"]);
  // As a repair does, apply the journal again.
  world.sql("delete from deletions");
  world.sql("delete from meta where key = 'journal_applied'");
  const { sessions } = world.json(["sessions"], { cwd });
  expect(sessions.map(({ title }) => title).sort()).toEqual([
    "Rename the quokka module",
    "Start again",
    "Tidy the wombat module",
  ]);
});
