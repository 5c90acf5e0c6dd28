import { Command } from "commander";
import { description, version } from "../../package.json";
import { printable } from "../events/markup.ts";
import { Failure, messageOf } from "../host/failure.ts";
import { refreshExecutable } from "../install/executable.ts";
import { hostOf } from "./command.ts";
import { addBackupCommands } from "./commands/backup.ts";
import { addCaptureCommands } from "./commands/capture.ts";
import { addHandoffCommands } from "./commands/handoff.ts";
import { addInstallCommands } from "./commands/install.ts";
import { addModelCommands } from "./commands/models.ts";
import { addPrivacyCommands } from "./commands/privacy.ts";
import { addProjectCommands } from "./commands/projects.ts";
import { addReviewCommands } from "./commands/review.ts";
import { shieldAgentArguments } from "./commands/run.ts";
import { addSearchCommands } from "./commands/search.ts";
import { addServeCommands } from "./commands/serve.ts";
import { addShellCommands } from "./commands/shell.ts";
import { addStoreCommands } from "./commands/store.ts";
import { addTeamCommands } from "./commands/team.ts";
import { addWikiCommands } from "./commands/wiki.ts";

/** In the order of `--help`. */
const GROUPS: Record<string, (program: Command) => void> = {
  "Connect agents:": addInstallCommands,
  "Handoff and notes:": addHandoffCommands,
  "Search:": addSearchCommands,
  "Review:": addReviewCommands,
  "Projects and sessions:": addProjectCommands,
  "Wiki:": addWikiCommands,
  "Capture:": addCaptureCommands,
  "Privacy:": addPrivacyCommands,
  "Backups:": addBackupCommands,
  "Store:": addStoreCommands,
  "Settings and models:": addModelCommands,
  "Serve:": addServeCommands,
  "Team:": addTeamCommands,
  "This machine:": addShellCommands,
};

export function buildProgram(): Command {
  const program = new Command("ai-memory")
    .description(description)
    .version(version)
    .option("--data-dir <dir>", "Where memory is kept (also AI_MEMORY_DATA_DIR)")
    .configureHelp({ showGlobalOptions: true })
    .hook("preAction", (_, command) => refreshExecutable(hostOf(command)))
    .showSuggestionAfterError();
  for (const [heading, addCommands] of Object.entries(GROUPS)) addCommands(program.commandsGroup(heading));
  return program;
}

export async function runCli(args: string[]): Promise<void> {
  try {
    await buildProgram().parseAsync(shieldAgentArguments(args), { from: "user" });
  } catch (error) {
    const detail = error instanceof Failure || !process.env.AI_MEMORY_DEBUG ? messageOf(error) : Bun.inspect(error);
    console.error(printable(`ai-memory: ${detail}`));
    process.exitCode = 1;
  }
}
