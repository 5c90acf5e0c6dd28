import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { appendFileSync, readdirSync, readFileSync, rmSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ClaudeTranscript } from "./support/claude-transcript.ts";
import { importCosts, killsAtRandom, leftovers, sessionsLeaveNothing, writersAtOnce } from "./support/faults.ts";
import { EXECUTABLE, World } from "./support/world.ts";

const isLinux = process.platform === "linux";
const MOMENTS = ["session-start", "user-prompt-submit", "post-tool-use", "stop", "session-end"];
const FIELDS = { prompt: "Go on", tool_name: "Bash", tool_input: { command: "ls" }, last_assistant_message: "Done." };

const texts = (world: World) =>
  world.sql("select body ->> 'text' as text from events where kind = 'prompt' order by seq").map(({ text }) => text);

/** A store that holds one session's work. */
function worked() {
  const world = new World();
  const session = world.session();
  session.prompt("Add refresh tokens to the login API");
  session.edit("src/auth.ts");
  world.ok(["status"]);
  return world;
}

/** Runs each hook, which must answer by itself and not be cut off by its deadline. Returns the start's answer. */
function everyHookAnswers(world: World, wrapper: string[] = []) {
  const stdin = Buffer.from(world.session().payload(FIELDS));
  const [start] = MOMENTS.map((moment) => {
    const result = Bun.spawnSync([...wrapper, EXECUTABLE, "hook", "--event", moment], { env: world.env, stdin });
    expect(result.exitCode).toBe(0);
    expect(result.stderr.toString()).not.toContain("took more than");
    return JSON.parse(result.stdout.toString());
  });
  return start;
}

describe("under load", () => {
  test("writers, folds and readers of a new store lose no event and meet no error", () => writersAtOnce(16, 8));

  test("a kill at any moment loses and doubles nothing that was acknowledged", async () => {
    expect(await killsAtRandom(3, 8)).toBeGreaterThan(5);
  });

  test.if(isLinux)("sessions, some of them killed, leave no process", () => sessionsLeaveNothing(8));

  test.if(isLinux)("memory and the store's size do not follow a transcript's", async () => {
    const { transcriptBytes, memoryBytes, storeBytes } = await importCosts(3000, 20_000);
    expect(transcriptBytes).toBeGreaterThan(60e6);
    expect(memoryBytes).toBeLessThan(200e6);
    expect(storeBytes).toBeLessThan(3000 * 1024);
  });
});

describe("a hook's input", () => {
  const inputs = {
    empty: "",
    binary: new Uint8Array([0, 255, 254, 1, 27, 128]),
    "cut short": '{"prompt": "password=hunter2',
    "a list": "[1]",
    "deeply nested": `${'{"a":'.repeat(200_000)}1${"}".repeat(200_000)}`,
    "100 MB": `{"prompt":"${"x".repeat(100e6)}"}`,
  };
  test.each(Object.entries(inputs))("may be %s", (_, input) => {
    const { code, stdout, stderr } = new World().run(["hook", "--event", "user-prompt-submit"], { input });
    expect([code, stdout]).toEqual([0, "{}\n"]);
    expect(stderr).toMatch(/^(?:ai-memory hook warning: .*its input.*\n)?$/);
    expect(stderr).not.toContain("hunter2");
  });

  test("is recorded even if it is never closed", async () => {
    const world = new World();
    const hook = Bun.spawn([EXECUTABLE, "hook", "--event", "user-prompt-submit"], { env: world.env, stdin: "pipe" });
    hook.stdin.write(world.session().payload({ prompt: "Still here" }));
    await hook.stdin.flush();
    expect([await hook.exited, await hook.stdout.text()]).toEqual([0, "{}\n"]);
    world.ok(["status"]);
    expect(texts(world)).toEqual(["Still here"]);
  });
});

describe("the store", () => {
  test("when locked, still gives a brief with the spool's latest, and loses nothing", async () => {
    const world = worked();
    world.session().shell("npm run migrate", "migration 7 failed", 1);
    const lock = new Database(join(world.dataDir, "memory.db"));
    lock.run("begin immediate");
    const { context } = world.session("codex").start();
    everyHookAnswers(world);
    lock.close();
    expect(context).toContain("npm run migrate");
    world.ok(["status"]);
    expect(texts(world)).toContain("Go on");
  });

  test.each([false, true])("keeps what a session start folded, once (power cut: %p)", (isCut) => {
    const world = worked();
    const session = world.session();
    session.prompt("Now rotate the tokens");
    session.shell("npm run migrate", "done");
    expect(world.session("codex").start().context).toContain("Now rotate the tokens");
    world.session("codex").start();
    // A start does not wait for the disk, so its log may never get there.
    if (isCut) for (const part of ["wal", "shm"]) rmSync(join(world.dataDir, `memory.db-${part}`));
    expect(world.json(["status"]).spooled).toBe(0);
    expect(texts(world)).toEqual(["Add refresh tokens to the login API", "Now rotate the tokens"]);
    expect(world.sql("select id from events where kind in ('command', 'start')")).toHaveLength(3);
  });

  test("is brought up to date in the background when a session start leaves many records", async () => {
    const world = worked();
    const session = world.session();
    for (let step = 0; step < 25; step++) session.shell(`make step-${step}`);
    world.session("codex").start();
    while (readdirSync(join(world.dataDir, "spool")).length > 0) await Bun.sleep(20);
    expect(world.sql("select id from events where kind = 'command'")).toHaveLength(25);
  });

  test("when corrupt, is reported at the next start, and the spool keeps what comes", () => {
    const world = worked();
    writeFileSync(join(world.dataDir, "memory.db"), "junk".repeat(5000));
    expect(everyHookAnswers(world).systemMessage).toContain("ai-memory doctor --repair");
    expect(world.run(["status"])).toMatchObject({ code: 1, stderr: expect.stringContaining("damaged") });
    world.run(["doctor", "--repair"]);
    expect(texts(world)).toContain("Go on");
  });

  test("may be deleted, with the project, under a running session", () => {
    const world = worked();
    rmSync(world.dataDir, { recursive: true });
    rmSync(world.project, { recursive: true });
    expect(everyHookAnswers(world)).toEqual({});
    world.ok(["status"], { cwd: world.home });
    expect(texts(world)).toEqual(["Go on"]);
  });
});

// Permissions do not bind root, so these use real mounts, which only the one process sees.
const UNSHARE = ["unshare", "--map-root-user", "--mount"];
const canMount = isLinux && Bun.which("unshare") !== null && Bun.spawnSync([...UNSHARE, "true"]).success;

describe.if(canMount)("the disk", () => {
  const mounted = (world: World, script: string) => [...UNSHARE, "sh", "-c", `${script}; exec "$@"`, world.dataDir];

  const briefWith = (warning: RegExp) => ({
    hookSpecificOutput: { additionalContext: expect.stringContaining("Add refresh tokens") },
    systemMessage: expect.stringMatching(warning),
  });

  test("when only the store is read-only, still gives the brief", () => {
    const world = worked();
    const script = 'mount --bind "$0/memory.db" "$0/memory.db" && mount -o remount,bind,ro "$0/memory.db"';
    expect(everyHookAnswers(world, mounted(world, script))).toMatchObject(briefWith(/cannot be written/));
  });

  test("when read-only, is reported with the brief, and commands that read still see the spool", () => {
    const world = worked();
    world.session().shell("make unfolded");
    const readOnly = mounted(world, 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0"');
    expect(everyHookAnswers(world, readOnly)).toMatchObject(briefWith(/read-only/i));
    const run = (...args: string[]) =>
      Bun.spawnSync([...readOnly, EXECUTABLE, ...args], { env: world.env, cwd: world.project });
    expect(JSON.parse(run("status", "--json").stdout.toString()).counts.observations).toBe(3);
    expect(run("search", "unfolded").stdout.toString()).toContain("make unfolded");
    expect(run("pause").stderr.toString()).toContain("cannot be written to");
  });

  test("when full, is reported with the brief, and nothing is lost once there is room", () => {
    const world = worked();
    const fill =
      'cp -a "$0" "$0.old" && mount -t tmpfs -o size=2m full "$0" && cp -a "$0.old/." "$0" && rm -r "$0.old"; cat /dev/zero >"$0/filler" 2>/dev/null';
    expect(everyHookAnswers(world, mounted(world, fill))).toMatchObject(briefWith(/no space/i));

    world.session().shell("make spooled");
    const recover = `${fill}; "$1" fold 2>/dev/null && exit 9; rm "$0/filler"`;
    const status = Bun.spawnSync([...mounted(world, recover), EXECUTABLE, "status", "--json"], { env: world.env });
    expect(JSON.parse(status.stdout.toString()).counts.observations).toBe(3);
  });
});

describe("the spool", () => {
  test("sets a torn or misshapen record aside, says so, and folds the rest", () => {
    const world = worked();
    const session = world.session();
    for (const command of ["torn", "misshapen", "whole"]) session.shell(command);
    const [torn = "", misshapen = ""] = readdirSync(join(world.dataDir, "spool"))
      .sort()
      .map((name) => join(world.dataDir, "spool", name));
    truncateSync(torn, 50);
    writeFileSync(misshapen, readFileSync(misshapen, "utf8").replace('"place"', '"plaice"'));
    expect(world.json(["status"])).toMatchObject({ counts: { observations: 3 }, spooled: 2 });
    for (const path of [torn, misshapen]) utimesSync(path, 1, 1);
    expect(world.json(["status"])).toMatchObject({ spooled: 0, problems: [{ count: 2 }] });
    expect(readdirSync(join(world.dataDir, "damaged"))).toHaveLength(2);
  });
});

describe("a transcript", () => {
  function followed() {
    const world = new World();
    const transcript = new ClaudeTranscript(world).prompt("One").reply("Yes.").prompt("Two");
    transcript.hooks().start();
    const read = () => {
      expect(world.json(["status"]).problems).toEqual([]);
      return texts(world);
    };
    return { world, transcript, read };
  }

  test("that is half-written is read on once its row is whole", () => {
    const { transcript, read } = followed();
    const whole = readFileSync(transcript.prompt("三つ目").path);
    truncateSync(transcript.path, whole.length - 8);
    expect(read()).toEqual(["One", "Two"]);
    appendFileSync(transcript.path, whole.subarray(-8));
    expect(read()).toEqual(["One", "Two", "三つ目"]);
  });

  test("that is truncated or replaced loses and doubles nothing", () => {
    const { transcript, read } = followed();
    truncateSync(transcript.path, readFileSync(transcript.path).indexOf("\n") + 1);
    transcript.prompt("Three");
    expect(read()).toEqual(["One", "Two", "Three"]);
    rmSync(transcript.path);
    transcript.prompt("Four, which is longer than all that was there ".repeat(30).trim());
    expect(read()).toHaveLength(4);
  });

  test.if(isLinux)("that is a FIFO holds nothing up", () => {
    const { transcript, read } = followed();
    rmSync(transcript.path);
    Bun.spawnSync(["mkfifo", transcript.path]);
    transcript.hooks().start("resume");
    expect(read()).toEqual(["One", "Two"]);
  });

  test("keeps its order when the clock jumps, and is handed over", () => {
    const { world, transcript } = followed();
    transcript.at = Date.parse("2099-01-01");
    transcript.prompt("Rename the parser module").tool("Write", { file_path: "src/reader.ts" });
    transcript.at = Date.parse("2001-01-01");
    transcript.prompt("Now delete the lexer module").tool("Write", { file_path: "src/lexer.ts" });
    expect(world.session("codex").start().context).toContain("delete the lexer");
    world.ok(["purge-project", "--confirm"]);
    world.ok(["import"]);
    expect(world.filesHolding("parser module")).toEqual([]);
  });

  test("that is huge and unread does not keep a start from giving a brief", async () => {
    const world = new World();
    const transcript = new ClaudeTranscript(world).prompt("Port the build to Bazel");
    transcript.hooks().prompt("Port the build to Bazel");
    transcript.hooks().edit("BUILD.bazel");
    const rows = readFileSync(new ClaudeTranscript(world).shell("bazel build", "compiling\n".repeat(9000)).path);
    for (let count = 0; count < 1500; count++) appendFileSync(transcript.path, rows);
    expect(world.session("codex").start().context).toContain("Port the build to Bazel");
    rmSync(transcript.path);
    if (isLinux) await leftovers(world);
  });
});

test("import counts the lines that it could not read, also those that a hook met first", () => {
  const world = new World();
  const transcript = new ClaudeTranscript(world).prompt("First");
  appendFileSync(transcript.path, '{"type":"user","mess\n\n{}\n');
  transcript.prompt("Second").hooks().start();
  appendFileSync(transcript.path, "junk\n");
  transcript.prompt("Third");
  appendFileSync(transcript.path, '{"still being writ');
  expect(world.ok(["import"])).toContain(`Skipped 2 lines of ${transcript.path}`);
  expect(world.json(["import"]).skipped).toEqual([{ path: transcript.path, lines: 2 }]);
  expect(texts(world)).toEqual(["First", "Second", "Third"]);
});
