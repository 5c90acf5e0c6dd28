import { Command } from "commander";
import { description, version } from "../../package.json";
import { refreshExecutable } from "../install/executable.ts";
import { hostOf } from "./command.ts";

/** The program, with the commands that `addCommands` gives it. */
export function programWith(addCommands: (program: Command) => void): Command {
  const program = new Command("ai-memory")
    .description(description)
    .version(version)
    .option("--data-dir <dir>", "Where memory is kept (also AI_MEMORY_DATA_DIR)")
    .configureHelp({ showGlobalOptions: true })
    .hook("preAction", (_, command) => refreshExecutable(hostOf(command)))
    .showSuggestionAfterError();
  addCommands(program);
  return program;
}
