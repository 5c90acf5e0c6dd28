import type { Command } from "commander";
import { plural } from "../../events/wording.ts";
import { messageOf } from "../../host/failure.ts";
import { logProblem } from "../../host/problems.ts";
import { settleAndSync } from "../../operations/background.ts";
import type { BroughtOver } from "../../operations/import/original.ts";
import { type Imported, importTranscripts } from "../../operations/import/transcripts.ts";
import { addCommand, hostOf, withContext } from "../command.ts";

export function importSummary(result: Imported | BroughtOver): string {
  if ("pages" in result) {
    const { sessions, handoffs, pages } = result;
    if (sessions + handoffs + pages === 0) return "There is nothing new to bring over.";
    return `Brought over ${plural(pages, "page")}, ${plural(sessions, "session")} and ${plural(handoffs, "open handoff")}.`;
  }
  const { transcripts, events, unreadable, skipped } = result;
  if (transcripts === 0) return "Found no transcripts. `--all` looks for every project's, and files can be named.";
  return [
    `Read ${plural(transcripts - unreadable.length, "transcript")}: ${plural(events, "new event")}.`,
    ...skipped.map(({ path, lines }) => `Skipped ${plural(lines, "line")} of ${path}: not JSON, or over 16 MiB.`),
  ].join("\n");
}

export function addCaptureCommands(program: Command): void {
  addCommand(program, importTranscripts, {
    positional: ["files"],
    show: (result) =>
      [importSummary(result), ...result.unreadable.map((reason) => `Could not read ${reason}`)].join("\n"),
    failed: ({ unreadable }) => unreadable.length > 0,
  });

  // Only its help is here: `main.ts` runs it without loading the command line.
  program
    .command("hook")
    .description("Record one event from an agent's JSON on stdin, and print what the agent should receive")
    .option("--event <name>", "session-start, user-prompt-submit, post-tool-use, stop, …")
    .option("--agent <name>", "claude-code, codex, …")
    .option("--server-url <url>", "Share this hook's project with a team server");

  program.command("fold", { hidden: true }).action(async (_, command: Command) => {
    const host = hostOf(command);
    await withContext(host, false, settleAndSync).catch((error: unknown) => {
      logProblem(host, `A background fold failed: ${messageOf(error)}`);
      throw error;
    });
  });
}
