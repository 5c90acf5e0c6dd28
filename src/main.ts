// A hook runs on every tool call, so it loads only its own code. Everything else is the command line.
import { hookArguments } from "./hook/arguments.ts";
import { keepFilesPrivate } from "./host/umask.ts";

keepFilesPrivate();

const args = process.argv.slice(2);
const hook = hookArguments(args);
if (hook) await (await import("./hook/run.ts")).runHook(hook);
else await (await import("./cli/program.ts")).runCli(args);
