// What every adapter has to pass, on recordings of the real agent or on payloads from its documentation.
import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { momentNamed } from "../src/agents/moments.ts";
import { AGENTS } from "../src/agents/table.ts";
import { DOCUMENTED } from "./support/documented.ts";
import { awkwardPrompts, recording, sendCalls, writeTranscripts } from "./support/recordings.ts";
import { sessionsOf } from "./support/stored.ts";
import { TASK, TASK_EVENTS } from "./support/task.ts";
import { World } from "./support/world.ts";

const common = (event) => (printed) => {
  const { hookEventName, additionalContext } = JSON.parse(printed).hookSpecificOutput;
  return hookEventName === event && additionalContext;
};

/** The hook whose output each agent shows to its model, and where in that output it looks. */
const LISTENS = {
  "gemini-cli": ["user-prompt-submit", common("BeforeAgent")],
  "copilot-cli": ["session-start", (printed) => JSON.parse(printed).additionalContext],
  cursor: ["session-start", (printed) => JSON.parse(printed).additional_context],
  "kimi-code": ["user-prompt-submit", (printed) => printed],
  "kiro-cli": ["session-start", (printed) => printed],
  "antigravity-cli": ["user-prompt-submit", (printed) => JSON.parse(printed).injectSteps[0].ephemeralMessage],
};

/** Recorded agents whose hooks leave something to the transcript. */
const HOOKS_TELL = {
  codex: { reply: TASK.reply },
  "copilot-cli": { exit: 3 },
  "gemini-cli": { exit: 3, reply: `${TASK.narration}\n${TASK.reply}` },
};

/** Replays a recording in this order, and returns what was stored. */
function replay(agent, name, order) {
  const world = new World();
  const { calls, files } = recording(name);
  for (const step of order) {
    if (step === "hooks") sendCalls(world, agent, calls);
    else {
      writeTranscripts(world, files);
      world.ok(["import"]);
    }
  }
  return sessionsOf(world);
}

/** `value` with one field, at any depth, replaced by anything at all. */
const damaged = (value) =>
  typeof value !== "object" || value === null || Object.keys(value).length === 0
    ? fc.jsonValue({ maxDepth: 2 })
    : fc
        .constantFrom(...Object.keys(value))
        .chain((key) =>
          fc
            .oneof(fc.jsonValue({ maxDepth: 2 }), damaged(value[key]))
            .map((other) => Object.assign(structuredClone(value), { [key]: other })),
        );

describe.each(AGENTS.filter(({ hooks }) => hooks).map((agent) => [agent.id, agent]))("%s", (id, agent) => {
  const { calls, exit, reply } = DOCUMENTED[id] ?? {
    ...recording(id),
    ...(HOOKS_TELL[id] ?? { exit: 3, reply: TASK.reply }),
  };

  test("its hooks alone record the request, the edit, the command and the last words", () => {
    const world = new World();
    sendCalls(world, id, calls);
    const [session, ...others] = sessionsOf(world);
    expect([session.agent, others]).toEqual([id, []]);
    expect(session.events.filter((line) => line !== `reply: ${TASK.narration}`)).toEqual([
      `prompt: ${TASK.prompt}`,
      `edit: ${TASK.file}`,
      `$ ${TASK.command} (${exit ?? "?"}) ${TASK.failure}`,
      ...(reply ? [`reply: ${reply}`] : []),
    ]);
  });

  test("it is briefed once, at a moment and in a form that reach its model", () => {
    const world = new World();
    const before = world.session("codex");
    before.prompt("Move the session store to DynamoDB.");
    before.edit("store.ts");
    const [moment, heard] = LISTENS[id] ?? ["session-start", common("SessionStart")];
    const briefings = sendCalls(world, id, calls)
      .map((printed, index) => ({ printed, hook: calls[index].hook }))
      .filter(({ printed }) => printed.includes("DynamoDB"));
    expect(briefings.map(({ hook }) => hook)).toEqual([moment]);
    expect(heard(briefings[0].printed)).toMatch(/^📥 ai-memory:.*Move the session store to DynamoDB/s);
  });

  test("a field of an unexpected type breaks nothing", async () => {
    const call = fc.constantFrom(...calls).chain(({ hook, payload }) => fc.tuple(fc.constant(hook), damaged(payload)));
    await fc.assert(
      fc.property(call, ([hook, payload]) => {
        const { sessionId = "", cwd = "", sightings } = agent.hooks.read(momentNamed(hook), payload, {});
        const texts = sightings.flatMap(({ event }) => [
          event.text,
          event.command,
          event.output,
          ...(event.paths ?? []),
        ]);
        return [sessionId, cwd, ...texts].every((value) => value === undefined || typeof value === "string");
      }),
    );
  });

  if (!agent.transcripts) return;

  test("its transcript gives the whole task, whether it is read before the hooks, after them, or twice", () => {
    for (const order of [
      ["hooks", "import"],
      ["import", "hooks", "import"],
    ]) {
      expect(replay(id, id, order)).toEqual([{ agent: id, events: TASK_EVENTS }]);
    }
  });
});

test.each(["claude-code", "codex"])(
  "%s: a prompt typed mid-turn, a repeated yes, a command, a subagent, a resume and a fork are stored once in any order",
  (agent) => {
    const hooksFirst = replay(agent, `${agent}-terminal`, ["hooks", "import"]);
    expect(replay(agent, `${agent}-terminal`, ["import", "hooks"])).toEqual(hooksFirst);
    expect(hooksFirst.map(({ events }) => events.filter((line) => line.startsWith("prompt:")))).toEqual(
      awkwardPrompts(agent),
    );

    const rest = hooksFirst.flatMap(({ events }) => events).filter((line) => !line.startsWith("prompt:"));
    expect(rest).toEqual([...new Set(rest)]);
    expect(rest).toContain("report: There are four routes.");
    expect(rest).toContain("$ echo counting (0) counting");
    expect(rest).toContain("$ sleep 2; echo 1 failing; exit 1 (1) 1 failing");
  },
);

test.each(AGENTS.map(({ id, hooks }) => [id, Boolean(hooks)]))(
  "%s is connected once, and disconnected without a trace",
  (id, hasHooks) => {
    const world = new World();
    const files = () =>
      readdirSync(world.home, { recursive: true, withFileTypes: true })
        .filter(
          (entry) => entry.isFile() && !entry.name.includes(".bak-") && !/ai-memory-ts|\.git/.test(entry.parentPath),
        )
        .map(({ parentPath, name }) => [name, readFileSync(join(parentPath, name), "utf8")]);
    const connect = () => {
      if (hasHooks) world.ok(["install-hooks", "--agent", id, "--apply"]);
      world.ok(["install-mcp", "--client", id, "--apply"]);
      return files();
    };
    const connected = connect();
    expect(connected).not.toEqual([]);
    expect(connect()).toEqual(connected);
    world.ok(["uninstall", "--apply"]);
    expect(files()).toEqual([]);
  },
);

test.each(["claude-code", "codex"])("%s: a parent that is imported after its fork gets its own history", (agent) => {
  const world = new World();
  const { files } = recording(`${agent}-terminal`);
  writeTranscripts(world, files);
  const paths = files.flatMap(({ file }) => (file ? [join(world.home, file)] : []));
  const [forkPrompt] = awkwardPrompts(agent)[1];
  world.ok(["import", paths.find((path) => readFileSync(path, "utf8").includes(forkPrompt.replace("prompt: ", "")))]);
  world.ok(["import"]);
  const work = (sessions) => sessions.map(({ events }) => events).sort((a, b) => b.length - a.length);
  expect(work(sessionsOf(world))).toEqual(work(replay(agent, `${agent}-terminal`, ["import"])));
});

test.each([
  ["fix", true],
  ["--yolo fix", true],
  ["-m coder -c fix", true],
  ["--model=coder fix", true],
  ["--prompt=fix", true],
  ["", false],
  ["--yolo -m coder", false],
  ["-i fix", false],
  ["--resume 78954cea", false],
  ["--add-dir one two", false],
  ["--a-future-flag value", false],
])("`qwen %s` is unattended: %p", (args, expected) => {
  const words = `node --expose-gc /lib/qwen-code/cli.js ${args}`.trim().split(" ");
  expect(AGENTS.find(({ id }) => id === "qwen-code").hooks.isUnattended(words)).toBe(expected);
});
