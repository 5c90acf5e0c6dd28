import { type Command, Option } from "commander";
import { hostOf } from "../command.ts";

export function addServeCommands(program: Command): void {
  program
    .command("serve")
    .description("Serve the memory tools to an MCP client")
    .addOption(new Option("--transport <name>", "How the client connects").choices(["stdio"]).default("stdio"))
    .option("--project <name>", "The project for calls that name none; default: the client's directory's")
    .addOption(new Option("--workspace <name>").hideHelp())
    .action(async ({ project }: { project?: string }, command: Command) => {
      (await import("../../mcp/stdio.ts")).serveOverStdio(hostOf(command), project);
    });
}
