import { appendFileSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { withBriefIn, withValue } from "../arguments.ts";
import { commandLine } from "../command-line.ts";
import { TIMEOUT_SECONDS } from "../config-shapes.ts";
import { switchedOffBy } from "../hooks-switch.ts";
import type { Setup } from "../setup.ts";
import { claudeFolder } from "./folder.ts";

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

const APPEND_FILE = "--append-system-prompt-file";

export const setup: Setup = {
  program: "claude",
  folder: claudeFolder,
  instructions: "CLAUDE.md",
  obstacle: switchedOffBy("disableAllHooks", true, [".claude/settings.local.json", ".claude/settings.json"]),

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

  run({ host, brief, briefFile, args }) {
    // The user's own addition to the system prompt shares its flag with the brief.
    const withTheirFile = withValue(args, [APPEND_FILE], (file) => {
      appendFileSync(briefFile, `\n\n${readFileSync(resolve(host.cwd, file), "utf8")}`);
      return briefFile;
    });
    return {
      args: withTheirFile ?? withBriefIn(args, ["--append-system-prompt"], brief) ?? [APPEND_FILE, briefFile, ...args],
    };
  },
};
