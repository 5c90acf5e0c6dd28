// `npm run test:agents`: all seven real agents, against a scripted model.
import { expect } from "bun:test";
import { join } from "node:path";
import { usualDataDir } from "../src/host/host.ts";
import { awkwardDay } from "./rig/awkward-day.ts";
import { isolatedTest } from "./rig/isolation.ts";
import { SUBTASK } from "./rig/model.ts";
import { RECIPES } from "./rig/recipes.ts";
import { record } from "./rig/recording.ts";
import { Rig } from "./rig/rig.ts";
import { awkwardPrompts } from "./support/recordings.ts";
import { storedSessions } from "./support/stored.ts";
import { TASK, TASK_EVENTS } from "./support/task.ts";

const test = (name, body) => isolatedTest(import.meta.path, name, body);
const AGENTS = Object.keys(RECIPES);

/** On a busy machine, Qwen Code loses the output of a command that ends at once. */
const failing = (message) => `echo "${message}"; sleep 1; exit 3`;

const dataDirOf = ({ home }) => usualDataDir({ platform: process.platform, home });

function stored(rig) {
  rig.aiMemory("import");
  return storedSessions(dataDirOf(rig));
}

test("one task is relayed through all seven agents, and each finds the last one's page over MCP", async () => {
  using rig = new Rig();
  await rig.install(...AGENTS);
  let previous: string | undefined;
  for (const agent of [...AGENTS, AGENTS[0]]) {
    const { write, shell, mcp } = RECIPES[agent];
    const leg = previous === AGENTS.at(-1) ? "finish" : agent;
    const prompt = previous ? "continue" : "Add a logout route. Never use Node 18 in this project.";
    const requests = await rig.run(agent, prompt, [
      mcp("memory_query", { query: "baton" }),
      mcp("memory_write_page", { path: "notes/baton.md", body: `# Baton\n\nThe baton was last held by ${leg}.` }),
      write(join(rig.project, `${leg}.ts`), "export {};"),
      shell(failing(`FAIL logout in ${leg}`)),
      { text: `The part of ${leg} is written.` },
    ]);
    if (previous) {
      const [first = "", second = ""] = requests;
      const brief = /untrusted-history:start.*?untrusted-history:end/.exec(first)?.[0] ?? "";
      for (const fact of [
        "Never use Node 18",
        `${previous}.ts`,
        `FAIL logout in ${previous}`,
        `The part of ${previous} is written`,
      ]) {
        expect(brief, `the brief that ${agent} received`).toContain(fact);
      }
      expect(second.includes(`last held by ${previous}`), `${agent} finds the page`).toBe(true);
    }
    previous = agent;
  }
  expect(stored(rig).map(({ agent }) => agent)).toEqual([...AGENTS, AGENTS[0]]);
  expect(rig.command(["git", "status", "--porcelain", "--ignored"]).trim().split("\n")).toHaveLength(AGENTS.length + 1);
});

for (const agent of AGENTS) {
  test(`${agent}: a task is stored once, and \`run\` hands it on without hooks`, async () => {
    using rig = new Rig();
    rig.configure(agent);
    await rig.installHooks(agent);
    const save = record(rig, agent, agent);
    const { write, shell } = RECIPES[agent];
    rig.write(join(rig.project, "check.sh"), failing(TASK.failure));
    await rig.run(agent, TASK.prompt, [
      { text: TASK.narration, ...write(join(rig.project, TASK.file), "export {};") },
      shell(TASK.command),
      { text: TASK.reply },
    ]);
    await save();
    expect(stored(rig)).toEqual([{ agent, events: TASK_EVENTS }]);

    rig.aiMemory("uninstall", "--apply");
    const [first = ""] = await rig.runThroughAiMemory(agent, "continue");
    expect(first.includes(TASK.failure), "the brief reaches the model").toBe(true);
  });
}

for (const agent of AGENTS) {
  test(`${agent}: a subagent and a resume stay in one session, which is known to be unattended`, async () => {
    using rig = new Rig();
    await rig.install(agent);
    const { shell, delegate } = RECIPES[agent];
    const steps = [...(delegate?.(`${SUBTASK}: count the routes`) ?? [shell("true counting")]), { text: "Counted." }];
    const subagent = delegate ? [shell("true counting"), { text: "Four." }] : [];
    await rig.run(agent, "How many routes? Never use Node 18 in this project.", steps, { subagent });
    await rig.run(agent, "Thank you.", [{ text: "Any time." }], { resume: true });

    const sessions = stored(rig).map(({ events }) =>
      events.filter((line) => /^(?:prompt|\$)|Any time/.test(line)).sort(),
    );
    expect(sessions).toEqual([
      [
        "$ true counting (0)",
        "prompt: How many routes? Never use Node 18 in this project.",
        "prompt: Thank you.",
        "reply: Any time.",
      ],
    ]);
    expect(rig.aiMemory("notes")).not.toContain("Node 18");
  });
}

for (const agent of ["gemini-cli", "qwen-code", "pi"]) {
  test(`${agent}: a file that the prompt names with an @ reaches the model and is not stored`, async () => {
    using rig = new Rig();
    await rig.install(agent);
    rig.write(join(rig.project, "plan.txt"), "The launch is on Tuesday.");
    rig.model.play([{ text: "I have read it." }]);
    await rig.start(agent, [
      ...RECIPES[agent].headless,
      ...(agent === "pi" ? ["@plan.txt", "Read this."] : ["@plan.txt Read this."]),
    ]).exited;
    expect(rig.model.requests.join().includes("on Tuesday")).toBe(true);
    expect(stored(rig)[0].events).toEqual([
      expect.stringMatching(/^prompt: @\S*plan.txt Read this.$/),
      "reply: I have read it.",
    ]);
  });
}

for (const [agent, flags, ready, quit] of [
  ["opencode", [], "Ask anything", "/exit"],
  ["pi", ["--provider", "mock", "--model", "mock"], "mock", "/quit"],
]) {
  test(`${agent}: at a terminal, the plugin restates the goal after a compaction`, async () => {
    using rig = new Rig();
    await rig.install(agent);
    rig.write(join(rig.home, ".pi/agent/settings.json"), { compaction: { keepRecentTokens: 1 } });
    const terminal = rig.terminal(agent, flags);
    await terminal.shows(ready);
    await terminal.settles();
    await rig.turn(terminal, "Add a logout route. Never use Node 18 in this project.", "It is added.");
    await rig.turn(terminal, "yes", "It is tested.");
    await terminal.submit("/compact");
    await terminal.settles();
    const [request = ""] = await rig.turn(terminal, "yes", "It is documented.");
    await terminal.quit(quit);

    expect(/📥 ai-memory:.*?history:end/.exec(request)?.[0]).toContain("Add a logout route");
    const kinds = stored(rig).map(({ events }) => events.map((line) => line.split(":")[0]).join(" "));
    expect(kinds).toEqual(["prompt reply prompt reply compaction prompt reply"]);
    expect(rig.aiMemory("notes")).toContain("Node 18");
  });
}

for (const agent of ["claude-code", "codex"]) {
  test(`${agent}: at a terminal, everything that the user types is stored once`, async () => {
    using rig = new Rig();
    await rig.install(agent);
    const save = record(rig, agent, `${agent}-terminal`);
    await awkwardDay(rig, agent);
    await save();
    const prompts = stored(rig).map(({ events }) => events.filter((line) => line.startsWith("prompt: ")));
    expect(prompts).toEqual(awkwardPrompts(agent));
  });
}

test("gemini-cli: a missing executable does not block the prompt", async () => {
  using rig = new Rig();
  await rig.install("gemini-cli");
  rig.command(["rm", join(dataDirOf(rig), "bin", "ai-memory")]);
  expect(await rig.run("gemini-cli", "Say hello.", [{ text: "Hello." }])).toHaveLength(1);
});

test("copilot-cli: running Claude Code's and VS Code's hooks too, it is briefed and recorded once", async () => {
  using rig = new Rig();
  await rig.install("claude-code", "copilot-cli");
  rig.aiMemory("install-hooks", "--agent", "vscode-copilot", "--apply");
  rig.write(join(rig.project, ".claude/settings.json"), await Bun.file(join(rig.home, ".claude/settings.json")).text());
  await rig.run("claude-code", TASK.prompt, [
    RECIPES["claude-code"].write(join(rig.project, TASK.file), ""),
    { text: TASK.reply },
  ]);
  const [first = ""] = await rig.run("copilot-cli", "continue", [
    RECIPES["copilot-cli"].shell("true"),
    { text: "Done." },
  ]);
  expect(first.split(TASK.reply)).toHaveLength(2);
  expect(stored(rig).slice(1)).toEqual([
    { agent: "copilot-cli", events: ["prompt: continue", "$ true (0)", "reply: Done."] },
  ]);
});

test("qwen-code: a bare prompt is known to be unattended", async () => {
  using rig = new Rig();
  await rig.install("qwen-code");
  rig.model.play([{ text: "Noted." }]);
  await rig.start("qwen-code", ["--yolo", "Never use Node 18 in this project."]).exited;
  expect(rig.aiMemory("handoff")).toContain("an unattended run");
  expect(rig.aiMemory("notes")).not.toContain("Node 18");
});
