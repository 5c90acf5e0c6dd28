import type { Command } from "commander";
import { printable } from "../events/markup.ts";
import { Failure, messageOf } from "../host/failure.ts";
import { programWith } from "./root.ts";

/** Defining every command takes longer than running one of these, so each loads only its own group. */
const OFTEN_RUN = new Map<string | undefined, () => Promise<(program: Command) => void>>([
  ["fold", async () => (await import("./commands/capture.ts")).addCaptureCommands],
  ["handoff", async () => (await import("./commands/handoff.ts")).addHandoffCommands],
  ["search", async () => (await import("./commands/search.ts")).addSearchCommands],
  ["status", async () => (await import("./commands/status.ts")).addStatusCommand],
]);

async function parse(args: string[]): Promise<unknown> {
  const group = await OFTEN_RUN.get(args[0])?.();
  if (group) return programWith(group).parseAsync(args, { from: "user" });
  return (await import("./program.ts")).parseAnyCommand(args);
}

export async function runCli(args: string[]): Promise<void> {
  try {
    await parse(args);
  } catch (error) {
    const detail = error instanceof Failure || !process.env.AI_MEMORY_DEBUG ? messageOf(error) : Bun.inspect(error);
    console.error(printable(`ai-memory: ${detail}`));
    process.exitCode = 1;
  }
}
