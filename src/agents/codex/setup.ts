import { join, resolve } from "node:path";
import { commandLine, shellOn } from "../command-line.ts";
import type { Setup } from "../setup.ts";
import { readConfig } from "./config.ts";
import { findDistrust } from "./trust.ts";

/** Codex's trust covers these numbers too, so changing one makes every user approve again. It allows an ending 3 s. */
const TIMEOUT_SECONDS = {
  SessionStart: 10,
  UserPromptSubmit: 10,
  PostToolUse: 10,
  Stop: 10,
  Interrupt: 3,
  SubagentStop: 10,
  SessionEnd: 3,
};

export const setup: Setup = {
  program: "codex",
  folder: ({ env, home }) => resolve(env.CODEX_HOME || join(home, ".codex")),
  instructions: "AGENTS.md",
  afterInstall: 'Codex runs no hook until you trust it. Start `codex` and choose "Trust all and continue".',
  obstacle: ({ host, folder, program }) => findDistrust(host, folder, program),

  hooks: ({ host, folder, hook }) =>
    Object.entries(TIMEOUT_SECONDS).map(([event, timeout]) => {
      const command = commandLine(hook(event), shellOn(host.platform, "powershell"));
      const value = { hooks: [{ type: "command", command, timeout }] };
      return { kind: "item", file: join(folder, "hooks.json"), path: ["hooks", event], value };
    }),

  mcp: ({ folder, name, server }) => [
    { kind: "entry", file: join(folder, "config.toml"), path: ["mcp_servers", name], value: { ...server } },
  ],

  run({ folder, brief, args }) {
    // The flag replaces the user's own setting, so that is passed along.
    const instructions = [brief, readConfig(folder)?.developer_instructions].filter(Boolean).join("\n\n");
    return { args: ["-c", `developer_instructions=${JSON.stringify(instructions)}`, ...args] };
  },
};
