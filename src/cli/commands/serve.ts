import { type Command, Option } from "commander";
import { dataPath } from "../../host/data-dir.ts";
import { openContext } from "../../operations/context.ts";
import { SERVED_ON_PORT } from "../../store/changes.ts";
import { setMeta } from "../../store/meta.ts";
import { databaseOption, hostOf, print } from "../command.ts";
import { addWebCommand } from "./web.ts";

interface Flags {
  transport: "http" | "stdio";
  project?: string;
  bind?: string;
  allowedHost?: string[];
}

export function addServeCommands(program: Command): void {
  addWebCommand(program);
  program
    .command("serve")
    .description("Serve memory over HTTP: web pages, MCP, a JSON API and sync for a team")
    .addOption(
      new Option("--transport <name>", "stdio: only MCP, for one client").choices(["http", "stdio"]).default("http"),
    )
    .addOption(new Option("--bind <host:port>", "Where to listen; default: 127.0.0.1:49374").env("AI_MEMORY_BIND"))
    .addOption(
      new Option("--allowed-host <names>", "Host names to answer to, besides localhost")
        .env("AI_MEMORY_ALLOWED_HOSTS")
        .argParser((names, earlier: string[] = []) => [...earlier, ...names.split(/[\s,]+/)]),
    )
    .addOption(databaseOption())
    .option("--project <name>", "On stdio, the project for calls that name none; default: the client's directory's")
    .addOption(new Option("--workspace <name>").hideHelp())
    .addOption(new Option("--enable-web").hideHelp())
    .action(async ({ transport, project, bind, allowedHost }: Flags, command: Command) => {
      const host = hostOf(command);
      if (transport === "stdio") return (await import("../../mcp/stdio.ts")).serveOverStdio(host, project);
      const { startServer } = await import("../../server/start.ts");
      const { pages } = await import("../../web/app.tsx");
      const context = await openContext(host);
      const server = startServer(context, { bind, allowedHosts: allowedHost, pages });
      const { url } = server;
      // The requests under way are answered first. A second signal ends it at once.
      process.once("SIGTERM", () => server.stop().then(() => process.exit(0)));
      await setMeta(context.store, SERVED_ON_PORT, url.port);
      print(`ai-memory is serving ${url.origin}\nThe owner's token is in ${dataPath(host, "token")}`);
    });
}
