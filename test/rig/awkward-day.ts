// The sessions in which hooks and transcripts disagree most: a prompt typed mid-turn, "yes" twice, a custom
// command, a subagent, then a resume and a fork.
import { join } from "node:path";
import { type Step, SUBTASK } from "./model.ts";
import { RECIPES } from "./recipes.ts";
import type { Rig } from "./rig.ts";
import type { Terminal } from "./terminal.ts";

const INSTRUCTIONS = "Go through the named file line by line.";

const WAYS = {
  "claude-code": {
    flags: ["--permission-mode", "manual"],
    commandFile: [".claude/commands/audit.md", `${INSTRUCTIONS} $ARGUMENTS`],
    command: "/audit src/login.ts",
    delegate: [
      {
        tool: "Agent",
        input: { description: "Count", prompt: `${SUBTASK}: count the routes`, subagent_type: "general-purpose" },
      },
    ],
    resume: ["--continue"],
    fork: ["--continue", "--fork-session"],
    quit: "/exit",
  },
  codex: {
    flags: ["--no-daemon"],
    commandFile: [".codex/skills/audit/SKILL.md", `---\nname: audit\ndescription: Audit a file\n---\n${INSTRUCTIONS}`],
    command: "$audit src/login.ts",
    delegate: [
      {
        tool: "spawn_agent",
        namespace: "collaboration",
        input: { task_name: "count", message: `${SUBTASK}: count the routes`, fork_turns: "none" },
      },
      { tool: "wait_agent", namespace: "collaboration", input: {} },
    ],
    resume: ["resume", "--last"],
    fork: ["fork", "--last"],
    quit: "/quit",
  },
} as const;

/** The time that an agent takes to run its Stop hook and accept a new prompt. */
const SETTLE_MS = 700;

export async function awkwardDay(rig: Rig, agent: keyof typeof WAYS): Promise<void> {
  const ways = WAYS[agent];
  const { shell } = RECIPES[agent];
  const open = async (args: readonly string[]): Promise<Terminal> => {
    const terminal = rig.terminal(agent, [...args, ...ways.flags]);
    await terminal.shows(/for shortcuts|Ask Codex|esc to decline/);
    await Bun.sleep(SETTLE_MS);
    if (terminal.screen.includes("esc to decline")) terminal.press("Escape");
    await Bun.sleep(SETTLE_MS);
    return terminal;
  };
  const turn = async (terminal: Terminal, prompt: string, reply: string, steps: Step[] = [], subagent: Step[] = []) => {
    rig.model.play([...steps, { text: reply }], subagent);
    await terminal.submit(prompt);
    await terminal.shows(reply);
    await Bun.sleep(SETTLE_MS);
  };
  rig.write(join(rig.home, ways.commandFile[0]), ways.commandFile[1]);

  const first = await open([]);
  rig.model.play([
    { text: "Running the tests first.", ...shell("sleep 2; echo 1 failing; exit 1") },
    { text: "Shall I add a test?" },
  ]);
  await first.submit("Add a logout route.");
  await first.shows("Running the tests first.");
  await first.submit("Also keep the old endpoint.");
  await first.shows("Shall I add a test?");
  await Bun.sleep(SETTLE_MS);
  await turn(first, "yes", "Shall I document it?");
  await turn(first, "yes", "It is documented.");
  await turn(first, ways.command, "The audit found nothing.");
  const counting = [shell("echo counting"), { text: "There are four routes." }];
  await turn(first, "How many routes are there?", "A subagent counted them.", [...ways.delegate], counting);
  await Bun.sleep(2 * SETTLE_MS);
  await first.quit(ways.quit);

  const resumed = await open(ways.resume);
  await turn(resumed, "Rename it to sign-out.", "It is renamed.");
  await resumed.quit(ways.quit);

  const forked = await open(ways.fork);
  await turn(forked, "Try it with a redirect instead.", "It redirects now.", [shell("echo redirecting")]);
  await forked.quit(ways.quit);
}
