import { join, resolve } from "node:path";
import { commandLine } from "../command-line.ts";
import type { Setup } from "../setup.ts";

const EVENTS = [
  "SessionStart",
  "UserPromptSubmit",
  "PostToolUse",
  "PostToolUseFailure",
  "Stop",
  "StopFailure",
  "Interrupt",
  "SubagentStop",
  "PostCompact",
  "SessionEnd",
];

const TIMEOUT_SECONDS = 10;

export const setup: Setup = {
  program: "claude",
  folder: ({ env, home }) => resolve(env.CLAUDE_CONFIG_DIR || join(home, ".claude")),
  instructions: "CLAUDE.md",

  hooks: ({ host, folder, hook }) =>
    EVENTS.map((event) => {
      // On Windows a shell costs more than the hook, and which one it would be is not known.
      const command = host.platform === "win32" ? hook(event) : { command: commandLine(hook(event), "posix") };
      const value = { hooks: [{ type: "command", ...command, timeout: TIMEOUT_SECONDS }] };
      return { kind: "item", file: join(folder, "settings.json"), path: ["hooks", event], value };
    }),

  mcp: ({ host, folder, name, server }) => [
    {
      kind: "entry",
      file: join(host.env.CLAUDE_CONFIG_DIR ? folder : host.home, ".claude.json"),
      path: ["mcpServers", name],
      value: { type: "stdio", ...server },
    },
  ],

  run: ({ briefFile, args }) => ({ args: ["--append-system-prompt-file", briefFile, ...args] }),
};
