// A hook runs on every tool call, so it is all that is loaded up front. An agent waits for its MCP server, so that
// loads only its own code. Everything else is the command line.
import { hookArguments } from "./hook/arguments.ts";
import { runHook } from "./hook/run.ts";
import { currentHost } from "./host/host.ts";
import { allowCompiling } from "./host/jit.ts";
import { keepFilesPrivate } from "./host/umask.ts";

keepFilesPrivate();

const args = process.argv.slice(2);
const hook = hookArguments(args);
// As `install-mcp` writes it. The command line serves any other spelling.
const stdio = !hook && /^serve\n--transport\nstdio(?:\n--data-dir\n(.+))?$/.exec(args.join("\n"));
if (!hook) allowCompiling();
if (hook) await runHook(hook);
else if (stdio) (await import("./mcp/stdio.ts")).serveOverStdio(currentHost(stdio[1]));
else await (await import("./cli/run.ts")).runCli(args);
