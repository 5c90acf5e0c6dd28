import type { Command } from "commander";
import { hostOf, print } from "../command.ts";

export function addWebCommand(program: Command): void {
  program
    .command("web")
    .description("Serve memory on this machine, and open it in the browser, signed in")
    .option("--bind <host:port>", "Where to listen; default: 127.0.0.1:49374, or any free port when that is taken")
    .option("--no-open", "Only print the link")
    .action(async ({ bind, open }: { bind?: string; open: boolean }, command: Command) => {
      const host = hostOf(command);
      const { openInBrowser, serveForBrowser } = await import("../../web/launch.ts");
      const { origin, link } = await serveForBrowser(host, bind);
      print(`ai-memory is serving ${origin} until you press Ctrl+C.`);
      print(`This link signs you in, once, in the next two minutes:\n${link}`);
      if (open) openInBrowser(host, link);
    });
}
