// Fault scenarios at any size: `npm test` runs them small, and `npm run test:stress` at full size.
import { expect } from "bun:test";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ClaudeTranscript } from "./claude-transcript.ts";
import { World } from "./world.ts";

const SEED = Number(process.env.SEED ?? 1);

function seededRandom() {
  let draws = 0;
  return () => Bun.hash.xxHash32(String(draws++), SEED) / 2 ** 32;
}

const range = (length: number) => Array.from({ length }, (_, index) => index);

function startHook(world: World, event: string, session_id: string, fields: object = {}) {
  const input = JSON.stringify({ session_id, cwd: world.project, ...fields });
  return world.spawn(["hook", "--event", event, "--agent", "claude-code"], { input });
}

async function succeeds(child: ReturnType<World["spawn"]>) {
  expect({ stderr: await child.stderr.text(), code: await child.exited }).toEqual({ stderr: "", code: 0 });
}

const promptsIn = (world: World) =>
  world.sql("select body ->> 'text' as text from events where kind = 'prompt'").map(({ text }) => String(text));

export async function writersAtOnce(writers: number, eventsEach: number) {
  const world = new World();
  let isWriting = true;
  const others = ["fold", "status", "fold"].map(async (command) => {
    while (isWriting) await succeeds(world.spawn([command]));
  });
  const writing = range(writers).map(async (writer) => {
    for (const event of range(eventsEach)) {
      const call = { tool_name: "Bash", tool_input: { command: `make ${event}` }, tool_use_id: `${writer}-${event}` };
      await succeeds(startHook(world, "post-tool-use", `writer-${writer}`, call));
    }
  });
  await Promise.all([...others, Promise.all(writing).finally(() => (isWriting = false))]);
  const { counts, spooled, problems } = world.json(["status"]);
  expect({ ...counts, spooled, problems }).toMatchObject({
    projects: 1,
    sessions: writers,
    observations: writers * eventsEach,
    spooled: 0,
    problems: [],
  });
}

/** Each round starts a new store, so that its creation is among the things that are killed. */
export async function killsAtRandom(rounds: number, killsEach: number) {
  const random = seededRandom();
  /** How long each kind of process lives here, so that the kills fall within it on any machine. */
  const lifetimes = new Map<string, number>();
  let killed = 0;
  async function kill(kind: string, child: ReturnType<World["spawn"]>) {
    const began = performance.now();
    const lifetime = lifetimes.get(kind);
    const timer = lifetime && setTimeout(() => child.kill("SIGKILL"), random() * lifetime * 1.2);
    const isFinished = (await child.exited) === 0;
    clearTimeout(timer);
    if (!lifetime) lifetimes.set(kind, performance.now() - began);
    if (child.signalCode) killed++;
    else expect(isFinished ? "" : await child.stderr.text()).toBe("");
    return isFinished;
  }

  for (const round of range(rounds)) {
    const world = new World();
    const transcript = new ClaudeTranscript(world);
    const [said, unsure, pages]: [string[], string[], string[]] = [[], [], []];
    for (const step of range(killsEach)) {
      const text = `Request ${round}-${step}`;
      const hook = startHook(world, "post-tool-use", "hooked", { tool_name: "Bash", tool_input: { command: text } });
      ((await kill("hook", hook)) ? said : unsure).push(text);
      for (const turn of range(20)) transcript.prompt(`Task ${step}-${turn}`).reply("Done.");
      const write = ["write-page", "--path", `notes/${step}.md`, "--body", text];
      const args = [["fold"], ["import", transcript.path], write][step === 0 ? 0 : Math.floor(random() * 3)] ?? [];
      const child = world.spawn(args);
      if ((await kill(step === 0 ? "creation" : String(args[0]), child)) && args === write) pages.push(`${step}.md`);
    }
    world.ok(["import", transcript.path]);
    const commands = world
      .sql("select body ->> 'command' as text from events where kind = 'command'")
      .map(({ text }) => String(text));
    expect(commands.filter((text) => !unsure.includes(text)).sort()).toEqual(said.sort());
    expect(new Set(commands).size).toBe(commands.length);
    expect([promptsIn(world).length, new Set(promptsIn(world)).size]).toEqual([killsEach * 20, killsEach * 20]);
    expect(world.sql("pragma integrity_check")).toEqual([{ integrity_check: "ok" }]);
    const notes = join(world.dataDir, "wiki/project/notes");
    expect(existsSync(notes) ? readdirSync(notes) : []).toEqual(expect.arrayContaining(pages));
  }
  return killed;
}

/** The ids of the processes that have this world's home, as only ours do. Linux only. */
async function processesOf(world: World) {
  const found = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  const environments = found.map((id) =>
    Bun.file(`/proc/${id}/environ`)
      .text()
      .catch(() => ""),
  );
  return (await Promise.all(environments)).flatMap((text, index) =>
    text.includes(`HOME=${world.home}\0`) ? [found[index]] : [],
  );
}

/** Waits for the background folds to end, and returns those that would not. */
export async function leftovers(world: World) {
  for (let tries = 0; tries < 400 && (await processesOf(world)).length > 0; tries++) await Bun.sleep(50);
  return processesOf(world);
}

export async function sessionsLeaveNothing(sessions: number) {
  const world = new World();
  const random = seededRandom();
  let hasSeenOne = false;
  for (const session of range(sessions)) {
    for (const event of ["session-start", "user-prompt-submit", "stop", "session-end"]) {
      const fields = { prompt: `Task ${session}`, last_assistant_message: "Done." };
      const hook = startHook(world, event, `session-${session}`, fields);
      const isKilled = random() < 0.1;
      if (isKilled) setTimeout(() => hook.kill("SIGKILL"), random() * 10);
      hasSeenOne ||= (await processesOf(world)).length > 0;
      await hook.exited;
      if (isKilled) break;
    }
  }
  expect(hasSeenOne).toBe(true);
  expect(await leftovers(world)).toEqual([]);
}

/** Imports a transcript of this many commands, each with this much output. Linux only. */
export async function importCosts(commands: number, outputBytes: number) {
  const world = new World();
  const transcript = new ClaudeTranscript(world).prompt("Build every package.");
  const output = "compiling a module of the package\n".repeat(outputBytes / 34);
  for (const index of range(commands)) transcript.shell(`make -C packages/p${index} build`, `${output}built p${index}`);
  const child = world.spawn(["import", transcript.path, "--json"]);
  // The peak that `wait` reports starts from the parent's.
  let memoryBytes = 0;
  while (child.exitCode === null && child.signalCode === null) {
    const status = await Bun.file(`/proc/${child.pid}/status`)
      .text()
      .catch(() => "");
    memoryBytes = Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) * 1024 || memoryBytes;
    await Bun.sleep(10);
  }
  expect(memoryBytes).toBeGreaterThan(0);
  expect(JSON.parse(await child.stdout.text())).toMatchObject({ events: commands + 1 });
  const costs = {
    transcriptBytes: Bun.file(transcript.path).size,
    memoryBytes,
    storeBytes: Bun.file(join(world.dataDir, "memory.db")).size,
  };
  rmSync(transcript.path);
  return costs;
}
