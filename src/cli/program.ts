import type { Command } from "commander";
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
import { addStatusCommand } from "./commands/status.ts";
import { addTeamCommands } from "./commands/team.ts";
import { addWikiCommands } from "./commands/wiki.ts";
import { programWith } from "./root.ts";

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
  "Store:": addStatusCommand,
  "Settings and models:": addModelCommands,
  "Serve:": addServeCommands,
  "Team:": addTeamCommands,
  "This machine:": addShellCommands,
};

export const buildProgram = (): Command =>
  programWith((program) => {
    for (const [heading, addCommands] of Object.entries(GROUPS)) addCommands(program.commandsGroup(heading));
  });

export const parseAnyCommand = (args: string[]): Promise<Command> =>
  buildProgram().parseAsync(shieldAgentArguments(args), { from: "user" });
