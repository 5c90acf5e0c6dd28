import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DAY_MS } from "../src/events/wording.ts";
import { STORE_VERSION } from "../src/store/migrate.ts";
import { MIGRATIONS } from "../src/store/schema.ts";
import { ClaudeTranscript } from "./support/claude-transcript.ts";
import { connect } from "./support/mcp.ts";
import { machine, serve, until } from "./support/server.ts";
import { World } from "./support/world.ts";

/** One thing of each kind: from a transcript, from hooks alone, a note, a page, and an attachment. */
function filled() {
  const world = new World();
  const transcript = new ClaudeTranscript(world)
    .prompt("Add refresh tokens")
    .tool("Write", { file_path: "src/auth.ts" });
  transcript.hooks().prompt("Add refresh tokens");
  world.session("codex").prompt("Tidy the wombat module");
  world.ok(["remember", "Releases are on Tuesdays."]);
  world.ok(["write-page", "--path", "notes/staging.md", "--body", "Staging is called quokka."]);
  world.write(join(world.dataDir, "wiki/project/diagram.svg"), "<svg/>");
  return world;
}

const database = (world: World) => join(world.dataDir, "memory.db");

/** Damages the search index's settings, and no row of any other table. */
function damageIndex(world: World) {
  world.sql("pragma wal_checkpoint(truncate)");
  const bytes = readFileSync(database(world), "latin1");
  writeFileSync(database(world), bytes.replaceAll("version\x04", "version\x63"), "latin1");
}

const found = (world: World, word: string) => world.ok(["search", word, "--project", "project"]);

describe("backup and restore", () => {
  test("a missing input is named by its flag", () => {
    expect(new World().run(["backup"]).stderr).toContain("--to: this is required");
  });

  test("carry everything to another machine, while hooks run", async () => {
    const [world, other] = [filled(), new World()];
    world.write(join(world.dataDir, "config.toml"), "[handoff]\nmax_bytes = 4000\n");
    const backup = world.spawn(["backup", "--to", other.home, "--json"]);
    const input = world.session().payload({ last_assistant_message: "Done." });
    for (let count = 0; count < 5; count++) await world.spawn(["hook", "--event", "stop"], { input }).exited;
    other.ok(["restore", "--from", JSON.parse(await backup.stdout.text()).path]);

    expect(found(other, "wombat")).toContain("Tidy the wombat");
    expect(other.ok(["notes", "--project", "project"])).toContain("Tuesdays");
    for (const name of ["config.toml", "wiki/project/diagram.svg", "wiki/project/notes/staging.md"])
      expect(readFileSync(join(other.dataDir, name), "utf8")).toBe(readFileSync(join(world.dataDir, name), "utf8"));
    expect(other.sql("select 1 from page_versions where path = 'notes/staging.md'")).toHaveLength(1);
  });

  test("restore replaces only with --force, keeps what it replaces, and leaves the wiki's .git", () => {
    const world = filled();
    world.ok(["backup", "-o", "../b.tar.gz"]);
    expect(world.run(["backup", "-o", "../b.tar.gz"]).stderr).toContain("already exists");
    world.ok(["write-page", "--path", "notes/later.md", "--body", "Written later."]);
    const head = world.write(join(world.dataDir, "wiki/.git/HEAD"), "ref: refs/heads/main");
    expect(world.run(["restore", "-i", "../b.tar.gz"]).stderr).toContain("--force");
    const { replaced } = world.json(["restore", "-i", "../b.tar.gz", "--force"]);
    expect([world.run(["read-page", "--path", "notes/later.md"]).code, existsSync(head)]).toEqual([1, true]);
    expect(world.ok(["read-page", "--path", "notes/later.md", "--data-dir", replaced])).toContain("Written later.");
  });

  test("an archive that is damaged, foreign or newer is refused, and nothing changes", async () => {
    const world = filled();
    const whole = readFileSync(world.json(["backup", "--to", world.home]).path);
    const files = await new Bun.Archive(whole).files();
    const contents = Object.fromEntries(
      await Promise.all([...files].map(async ([name, file]) => [name, await file.bytes()])),
    );
    const repacked = (changes: object) => new Bun.Archive({ ...contents, ...changes }).bytes();
    const listing = (name: string) => ({
      [name]: "junk",
      "manifest.json": JSON.stringify({ version: 1, made_at: "", files: { [name]: Bun.SHA256.hash("junk", "hex") } }),
    });
    const before = readFileSync(database(world));
    for (const [archive, reason] of [
      [whole.subarray(0, whole.length / 2), "damaged"],
      ["not an archive", "not an archive"],
      [await repacked({ "memory.db": "junk" }), "memory.db in it is missing or damaged"],
      [await repacked({ "manifest.json": '{"version": 2}' }), "newer"],
      [await repacked({ "db/memory.sqlite": "" }), "--from-ai-memory"],
      [await repacked(listing("memory.db")), "store in the backup"],
      [await repacked(listing("wiki/../../outside")), "not a plain path"],
    ] as const) {
      const { code, stderr } = world.run(["restore", "--force", "--from", world.write("../bad.tar.gz", archive)]);
      expect([code, stderr]).toEqual([1, expect.stringContaining(reason)]);
    }
    expect(readFileSync(database(world)).equals(before)).toBe(true);
    expect(readdirSync(join(world.dataDir, "replaced"))).toEqual([]);
  });
});

describe("doctor --repair", () => {
  test("sets a destroyed store aside, and rebuilds from the wiki, the spool and the transcripts", () => {
    const world = filled();
    writeFileSync(database(world), "junk".repeat(2000));
    world.session().shell("make spooled");
    expect(world.run(["doctor"]).stdout).toContain("doctor --repair");
    expect(world.run(["doctor", "--repair"]).stdout).toContain("is sound");
    for (const word of ["quokka", "spooled", "refresh"]) expect(found(world, word)).toMatch(new RegExp(`\\w ${word}`));
    const [aside = ""] = readdirSync(join(world.dataDir, "damaged"));
    expect(readFileSync(join(world.dataDir, "damaged", aside, "memory.db"), "utf8")).toBe("junk".repeat(2000));
  });

  test("keeps every row that can still be read, on both sides of the damage", () => {
    const world = filled();
    const transcript = new ClaudeTranscript(world);
    for (let step = 0; step < 300; step++) transcript.shell(`make target-${step}`);
    world.ok(["import"]);
    writeFileSync(transcript.path, "");
    const bytes = readFileSync(database(world));
    const page = Math.floor(bytes.indexOf('"make target-150"') / 4096) * 4096;
    writeFileSync(database(world), bytes.fill(0xff, page, page + 4096));
    expect(world.run(["doctor", "--repair"]).stdout).toContain("is sound");
    const commands = world
      .sql("select body ->> 'command' as text from events where kind = 'command'")
      .map(({ text }) => text);
    expect(commands).toEqual(expect.arrayContaining(["make target-0", "make target-299"]));
    expect(commands.length).toBeWithin(260, 300);
    expect(world.ok(["notes"])).toContain("Tuesdays");
    expect(found(world, "wombat")).toContain("Tidy the wombat");
  });

  test.each([["doctor", "--repair"], ["reindex"]])(
    "%s makes notes of their pages again, but not of a forgotten one",
    (...command) => {
      const world = filled();
      const long = `Never use <script> or ![images](x) in ${"very ".repeat(30)}long mails.`;
      world.ok(["remember", long]);
      world.ok(["remember", "The numbat is a secret."]);
      const [page = ""] = world.filesHolding("numbat").filter((file) => file.endsWith(".md"));
      const forgotten = readFileSync(page);
      world.ok(["forget", "numbat"]);
      writeFileSync(page, forgotten);
      for (const suffix of ["", "-wal", "-shm"]) rmSync(database(world) + suffix, { force: true });
      world.run(command);
      const { context } = world.session().start();
      for (const note of ["Releases are on Tuesdays.", "long mails."]) expect(context).toContain(note);
      expect(context).not.toContain("numbat");
      world.session().prompt("Tidy the wombat module");
      world.ok(["fold"]);
      expect(readdirSync(join(world.dataDir, "wiki/project/_rules"))).toHaveLength(2);
    },
  );

  test("recovers from an index whose own settings are damaged", () => {
    const world = filled();
    world.ok(["fold"]);
    damageIndex(world);
    expect(world.run(["search", "quokka"]).stderr).toContain("doctor --repair");
    const { findings } = JSON.parse(world.run(["doctor", "--json"]).stdout);
    expect(findings).toContainEqual(expect.objectContaining({ subject: "Store", fix: "ai-memory doctor --repair" }));
    const { stdout } = world.run(["doctor", "--repair"]);
    expect(stdout).toContain("is sound");
    expect(stdout).not.toContain("damaged file");
    for (const word of ["quokka", "wombat"]) expect(found(world, word)).toMatch(new RegExp(`\\w ${word}`));
  });

  test("keeps what models were paid for, what they have spent, and the server that all is shared with", () => {
    const world = filled();
    world.ok(["fold"]);
    world.sql("insert into summaries select id, 'small', worked_at, work, '[]' from sessions");
    world.sql("insert into model_spending values ('llm', '2030-01-31', 900, 3)");
    world.sql("insert into meta values ('share_all', 'team')");
    const kept = () =>
      ["summaries order by 1", "model_spending", "meta where key = 'share_all'"].map((rows) =>
        world.sql(`select * from ${rows}`),
      );
    const before = kept();
    damageIndex(world);
    expect(world.run(["doctor", "--repair"]).stdout).toContain("A new one was built");
    expect(kept()).toEqual(before);
  });

  test.each([
    ["can", 3],
    ["cannot", 0],
  ])("keeps pages' feedback and salience when their rows %s be read", (readable, reads) => {
    const world = filled();
    world.ok(["write-page", "notes/old.md", "--body", "Staging is called numbat."]);
    for (const _ of [1, 2]) world.ok(["feedback", "notes/staging.md", "--signal", "helpful"]);
    world.ok(["feedback", "notes/old.md", "--signal", "stale", "--reason", "It was renamed"]);
    world.sql(readable === "can" ? "update pages set reads = 3, read_at = 3" : "drop table pages");
    damageIndex(world);
    expect(world.run(["doctor", "--repair"]).stdout).toContain("A new one was built");
    expect(world.sql("select salience, reads, read_at from pages where key like 'notes/%' order by key")).toEqual([
      { salience: 0.25, reads, read_at: reads },
      { salience: 1.5, reads, read_at: reads },
    ]);
    expect(world.run(["lint"]).stdout).toContain("It was renamed");
  });

  test("leaves a sound store alone", () => {
    const world = filled();
    world.run(["doctor", "--repair"]);
    expect(existsSync(join(world.dataDir, "damaged"))).toBe(false);
  });
});

// Windows lets no file be moved while a process has it open.
describe.skipIf(process.platform === "win32").each(["restore", "repair"])("after a %s", (way) => {
  function replaceStore(world: World) {
    if (way === "restore") return world.ok(["restore", "--from", "../b.tar.gz", "--force"]);
    damageIndex(world);
    expect(world.run(["doctor", "--repair"]).stdout).toContain("A new one was built");
  }

  test("a running server carries on with the new store", async () => {
    const world = filled();
    await using server = await serve({ world });
    const ann = server.user("ann");
    const desk = machine(server.url, ann.token);
    desk.ok(["remember", "Auth is Cognito"]);
    world.ok(["backup", "-o", "../b.tar.gz"]);
    replaceStore(world);

    const bob = server.user("bob");
    const answers = await Promise.all([1, 2, 3, 4].map(() => bob.request("/sync")));
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
    desk.ok(["write-page", "notes/later.md", "--body", "Written later."]);
    expect(desk.json(["sync"]).projects).toMatchObject([{ waiting: 0, error: null }]);
    await until(() => existsSync(join(world.dataDir, "wiki/project-2/notes/later.md")));
    const body = new URLSearchParams({ token: ann.token });
    const signIn = { method: "POST", headers: { origin: server.url }, body, redirect: "manual" } as const;
    expect((await fetch(`${server.url}/web/sign-in`, signIn)).status).toBe(303);
    expect(world.sql("select 1 from sign_ins")).toHaveLength(1);
    expect(world.sql("select value from meta where key = 'served_on_port'")).toEqual([{ value: `${server.port}` }]);
    expect(await server.stop()).not.toContain("replaced");
    expect(world.run(["doctor"]).stdout).toContain("is sound");
  });

  test("a running MCP server does too", async () => {
    const world = filled();
    await using mcp = await connect(world);
    await mcp.call("memory_write_page", { path: "notes/first.md", body: "Written first." });
    world.ok(["backup", "-o", "../b.tar.gz"]);
    replaceStore(world);
    await mcp.call("memory_write_page", { path: "notes/later.md", body: "Written later." });
    expect(world.sql("select 1 from pages where key in ('notes/first.md', 'notes/later.md')")).toHaveLength(2);
  });
});

describe("formats", () => {
  test.each(MIGRATIONS.map((_, index) => index + 1))("a data directory of version %d opens whole", async (version) => {
    const world = new World();
    await new Bun.Archive(readFileSync(join(import.meta.dir, `fixtures/stores/v${version}.tar.gz`))).extract(
      world.dataDir,
    );
    expect(world.json(["status"])).toMatchObject({ counts: { sessions: 1, observations: 4, notes: 1 }, problems: [] });
    expect(world.ok(["notes", "--project", "project"])).toContain("Node 18");
    expect(found(world, "認証")).toContain("decisions/auth.md");
    expect(world.sql("select 1 from page_versions where path = 'decisions/auth.md'")).toHaveLength(2);
    world.session("codex", { id: "purged" }).prompt("Tidy the wombat module");
    expect(world.json(["status"]).counts.sessions).toBe(1);
    expect(world.sql("select value from meta where key = 'version'")).toEqual([{ value: String(STORE_VERSION) }]);
  });

  test("a newer store is refused, not repaired, and hooks still spool", () => {
    const world = filled();
    world.sql("update meta set value = '99' where key = 'version'");
    for (const args of [["status"], ["doctor", "--repair"]])
      expect(world.run(args).stderr).toMatch(/format 99.*Upgrade/);
    world.session().shell("make spooled");
    expect([world.filesHolding("make spooled").length, existsSync(join(world.dataDir, "damaged"))]).toEqual([1, false]);
  });

  test("a wiki file of a newer format is reported, and neither read nor replaced", () => {
    const world = filled();
    const text = "---\nmemory_format: 2\n---\nStaging is called numbat.\n";
    const file = world.write(join(world.dataDir, "wiki/project/notes/staging.md"), text);
    expect(world.ok(["read-page", "--path", "notes/staging.md"])).toContain("quokka");
    expect([world.run(["lint"]).stdout, readFileSync(file, "utf8")]).toEqual([
      expect.stringContaining("Upgrade"),
      text,
    ]);
  });

  test("a newer spool record is refused and kept", () => {
    const world = filled();
    const record = world.write(join(world.dataDir, "spool/0.json"), '{"version": 99}');
    expect([world.run(["status"]).stderr, existsSync(record)]).toEqual([expect.stringContaining("Upgrade"), true]);
  });
});

describe("retention", () => {
  function aged(laterSessions: number, env = {}) {
    const world = new World();
    const old = new ClaudeTranscript(world);
    old.at = Date.now() - 400 * DAY_MS;
    old.prompt("Add refresh tokens. This project doesn't run on Node 18.").tool("Write", { file_path: "src/auth.ts" });
    for (let count = 0; count < laterSessions; count++) new ClaudeTranscript(world).prompt(`Task ${count}`);
    world.ok(["import"], { env });
    return { world, old, events: world.sql("select 1 from events where at < ?", old.at + 1).length };
  }

  test("drops raw events after a year, and keeps their session's page and notes, also if it is resumed", () => {
    const { world, old, events } = aged(20);
    expect(events).toBe(0);
    old.hooks().prompt("One more thing: rename the module");
    world.ok(["fold"]);
    expect(world.ok(["notes"])).toContain("Node 18");
    expect(world.filesHolding("Add refresh tokens").filter((path) => path.endsWith(".md"))).not.toEqual([]);
  });

  test("leaves nothing of a session out of a later `forget`'s reach", () => {
    const world = new World();
    const old = new ClaudeTranscript(world);
    old.at = Date.now() - 400 * DAY_MS;
    old.prompt("Add refresh tokens. Don't touch the zanzibar module.").tool("Write", { file_path: "src/zanzibar.ts" });
    const env = { AI_MEMORY_RETENTION__EVENT_DAYS: "0" };
    world.ok(["import"], { env });
    expect(world.ok(["auto-improve"], { env })).toContain("zanzibar");
    for (let count = 0; count < 20; count++) new ClaudeTranscript(world).prompt(`Task ${count}`);
    world.ok(["import"]);
    expect(world.sql("select 1 from events where body like '%zanzibar%'")).toEqual([]);
    world.ok(["remember", "Zanzibar"]);
    world.ok(["forget", "zanzibar"]);
    expect(world.filesHolding("zanzibar")).toEqual([]);
  });

  test("drops nothing on the clock's word alone, or when it is turned off", () => {
    expect([aged(1).events, aged(20, { AI_MEMORY_RETENTION__EVENT_DAYS: "0" }).events]).toEqual([2, 2]);
  });
});
