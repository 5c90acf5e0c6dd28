import type { Environment } from "../host/host.ts";

/** What agents set for the commands that they run. */
const SHELL_VARIABLES = ["CLAUDECODE", "CODEX_THREAD_ID"];

export const isAgentShell = (env: Environment): boolean => SHELL_VARIABLES.some((name) => env[name]);
