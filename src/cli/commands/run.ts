import type { Command } from "commander";
import { launch } from "../../install/launch.ts";
import { planLaunch } from "../../operations/handoff/run.ts";
import { printHandoff } from "../../operations/handoff/threads.ts";
import { hostOf, withContext } from "../command.ts";

/** The index of the next word that is neither a flag nor a flag's value. Before the agent's name, every flag has one. */
function nextOperand(args: string[], index: number): number {
  const word = args[index];
  return word?.startsWith("-") && word !== "--" ? nextOperand(args, index + (word.includes("=") ? 1 : 2)) : index;
}

/** Whatever follows the agent's name in `run` is the agent's, even `--help` or a flag that we have too. */
export function shieldAgentArguments(args: string[]): string[] {
  const command = nextOperand(args, 0);
  const agent = nextOperand(args, command + 1);
  if (args[command] !== "run" || args[agent] === "--" || args[agent + 1] === "--") return args;
  return args.toSpliced(agent + 1, 0, "--");
}

export function addRunCommand(program: Command): void {
  program
    .command("run")
    .description("Start an agent with the brief, with no hooks installed")
    .argument("<agent>", "claude-code, codex, …")
    .argument("[args...]", "Passed on to the agent")
    .option("--executable <path>", "The agent's program, if it is not on PATH")
    .action(async (agent: string, args: string[], { executable }: { executable?: string }, command: Command) => {
      const host = hostOf(command);
      const { target, program, needsBrief } = await planLaunch(host, agent, executable);
      const handoff = needsBrief
        ? await withContext(host, true, (context) => printHandoff.run(context, {}))
        : undefined;
      const brief = handoff?.state === "cancelled" ? "" : (handoff?.brief ?? "");
      if (needsBrief)
        console.error(`ai-memory: starting ${target.title} ${brief ? "with the brief" : "with nothing to hand over"}.`);
      process.exitCode = await launch(host, target, program, args, brief);
    });
}
