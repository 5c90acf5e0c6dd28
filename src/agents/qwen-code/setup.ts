import { CORE_EVENTS, hookItems, mcpServerIn, sameNames } from "../config-shapes.ts";
import type { Setup } from "../setup.ts";
import { qwenFolder } from "./folder.ts";

const EVENTS = { ...CORE_EVENTS, ...sameNames("PostToolUseFailure", "StopFailure", "PostCompact", "SessionEnd") };

export const setup: Setup = {
  program: "qwen",
  folder: qwenFolder,
  instructions: "QWEN.md",
  hooks: (context) =>
    hookItems(context, {
      file: "settings.json",
      events: EVENTS,
      windows: "powershell",
      // Left to itself it takes Git Bash or cmd.exe, whichever started it. Versions differ on a timeout's unit.
      item: (command) => ({
        hooks: [{ type: "command", command, ...(context.host.platform === "win32" && { shell: "powershell" }) }],
      }),
    }),
  mcp: mcpServerIn("settings.json"),
  run: ({ brief, args }) => ({ args: ["--append-system-prompt", brief, ...args] }),
};
