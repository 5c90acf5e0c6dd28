import { Argument, type Command } from "commander";
import { init } from "../../operations/setup/init.ts";
import { addCommand, print } from "../command.ts";
import { completionScript, SHELLS, type Shell } from "../completions.ts";

export function addShellCommands(program: Command): void {
  addCommand(program, init, {
    show: ({ data_dir, config, config_written, backup }) =>
      [
        `Memory is kept in ${data_dir}.`,
        config_written ? `Wrote ${config}.` : `Left ${config} as it is. \`--force\` replaces it.`,
        ...(backup ? [`The old one is ${backup}.`] : []),
      ].join("\n"),
  });

  program
    .command("completions")
    .description("Print a completion script for a shell")
    .addArgument(new Argument("<shell>").choices(SHELLS))
    .action((shell: Shell) => print(completionScript(program, shell)));
}
