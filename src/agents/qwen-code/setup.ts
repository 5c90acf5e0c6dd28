import { withBriefIn } from "../arguments.ts";
import { CORE_EVENTS, hookItems, mcpServerIn, sameNames } from "../config-shapes.ts";
import { switchedOffBy } from "../hooks-switch.ts";
import type { Setup } from "../setup.ts";
import { qwenFolder } from "./folder.ts";

const EVENTS = { ...CORE_EVENTS, ...sameNames("PostToolUseFailure", "StopFailure", "PostCompact", "SessionEnd") };
const APPEND = "--append-system-prompt";

export const setup: Setup = {
  program: "qwen",
  folder: qwenFolder,
  instructions: "QWEN.md",
  obstacle: switchedOffBy("disableAllHooks", true, [".qwen/settings.json"]),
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
  run: ({ brief, args }) => ({ args: withBriefIn(args, [APPEND], brief) ?? [APPEND, brief, ...args] }),
};
