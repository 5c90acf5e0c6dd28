// `npm run test:agents`: all seven real agents, against a scripted model.
import { expect } from "bun:test";
import { join } from "node:path";
import { usualDataDir } from "../src/host/host.ts";
import { awkwardDay } from "./rig/awkward-day.ts";
import { isolatedTest } from "./rig/isolation.ts";
import { RECIPES } from "./rig/recipes.ts";
import { record } from "./rig/recording.ts";
import { Rig } from "./rig/rig.ts";
import { awkwardPrompts } from "./support/recordings.ts";
import { storedSessions } from "./support/stored.ts";
import { TASK } from "./support/task.ts";

const test = (name, body) => isolatedTest(import.meta.path, name, body);
const AGENTS = Object.keys(RECIPES);

function stored(rig) {
  rig.aiMemory("import");
  return storedSessions(usualDataDir({ platform: process.platform, home: rig.home }));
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
      shell(`echo "FAIL logout in ${leg}"; exit 3`),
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
    rig.write(join(rig.project, "check.sh"), `echo "${TASK.failure}"; exit 3`);
    await rig.run(agent, TASK.prompt, [
      { text: TASK.narration, ...write(join(rig.project, TASK.file), "export {};") },
      shell(TASK.command),
      { text: TASK.reply },
    ]);
    await save();
    const events = [
      `prompt: ${TASK.prompt}`,
      `reply: ${TASK.narration}`,
      `edit: ${TASK.file}`,
      `$ ${TASK.command} (3) ${TASK.failure}`,
      `reply: ${TASK.reply}`,
    ];
    expect(stored(rig)).toEqual([{ agent, events }]);

    rig.aiMemory("uninstall", "--apply");
    const [first = ""] = await rig.runThroughAiMemory(agent, "continue");
    expect(first.includes(TASK.failure), "the brief reaches the model").toBe(true);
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
  rig.command(["rm", join(usualDataDir({ platform: process.platform, home: rig.home }), "bin", "ai-memory")]);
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
