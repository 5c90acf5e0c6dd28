// A hook runs on every tool call, and an agent waits for its MCP server, so each loads only its own code.
// Everything else is the command line.
import { hookArguments } from "./hook/arguments.ts";
import { currentHost } from "./host/host.ts";
import { keepFilesPrivate } from "./host/umask.ts";

keepFilesPrivate();

const args = process.argv.slice(2);
const hook = hookArguments(args);
// As `install-mcp` writes it. The command line serves any other spelling.
const stdio = !hook && /^serve\n--transport\nstdio(?:\n--data-dir\n(.+))?$/.exec(args.join("\n"));
if (hook) await (await import("./hook/run.ts")).runHook(hook);
else if (stdio) (await import("./mcp/stdio.ts")).serveOverStdio(currentHost(stdio[1]));
else await (await import("./cli/run.ts")).runCli(args);
