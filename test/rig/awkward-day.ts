// The sessions in which hooks and transcripts disagree most: a prompt typed mid-turn, "yes" twice, a custom
// command, a subagent, then a resume and a fork.
import { join } from "node:path";
import { SUBTASK } from "./model.ts";
import { RECIPES } from "./recipes.ts";
import type { Rig } from "./rig.ts";
import type { Terminal } from "./terminal.ts";

const INSTRUCTIONS = "Go through the named file line by line.";

const WAYS = {
  "claude-code": {
    flags: ["--permission-mode", "manual"],
    commandFile: [".claude/commands/audit.md", `${INSTRUCTIONS} $ARGUMENTS`],
    command: "/audit src/login.ts",
    resume: ["--continue"],
    fork: ["--continue", "--fork-session"],
    quit: "/exit",
  },
  codex: {
    flags: ["--no-daemon"],
    commandFile: [".codex/skills/audit/SKILL.md", `---\nname: audit\ndescription: Audit a file\n---\n${INSTRUCTIONS}`],
    command: "$audit src/login.ts",
    resume: ["resume", "--last"],
    fork: ["fork", "--last"],
    quit: "/quit",
  },
} as const;

export async function awkwardDay(rig: Rig, agent: keyof typeof WAYS): Promise<void> {
  const ways = WAYS[agent];
  const { shell, delegate } = RECIPES[agent];
  const open = async (args: readonly string[]): Promise<Terminal> => {
    const terminal = rig.terminal(agent, [...args, ...ways.flags]);
    await terminal.shows(/for shortcuts|Ask Codex|esc to decline/);
    await terminal.settles();
    if (terminal.screen.includes("esc to decline")) terminal.press("Escape");
    await terminal.settles();
    return terminal;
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
  await first.settles();
  await rig.turn(first, "yes", "Shall I document it?");
  await rig.turn(first, "yes", "It is documented.");
  await rig.turn(first, ways.command, "The audit found nothing.");
  const counting = [shell("echo counting"), { text: "There are four routes." }];
  await rig.turn(
    first,
    "How many routes are there?",
    "A subagent counted them.",
    delegate(`${SUBTASK}: count the routes`),
    counting,
  );
  await first.quit(ways.quit);

  const resumed = await open(ways.resume);
  await rig.turn(resumed, "Rename it to sign-out.", "It is renamed.");
  await resumed.quit(ways.quit);

  const forked = await open(ways.fork);
  await rig.turn(forked, "Try it with a redirect instead.", "It redirects now.", [shell("echo redirecting")]);
  await forked.quit(ways.quit);
}
