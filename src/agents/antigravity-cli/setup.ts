import { join } from "node:path";
import { group, hookItems, mcpServerIn, TIMEOUT_SECONDS } from "../config-shapes.ts";
import type { JsonObject, Setup } from "../setup.ts";

/** PreToolUse is left out: it must allow or deny the tool, and cannot abstain. */
const EVENTS = {
  PreInvocation: "UserPromptSubmit",
  PostToolUse: "PostToolUse",
  Stop: "Stop",
};

export const setup: Setup = {
  program: "agy",
  folder: ({ home }) => join(home, ".gemini", "antigravity-cli"),
  hooks: (context) =>
    hookItems(context, {
      file: "../config/hooks.json",
      events: EVENTS,
      windows: "cmd",
      path: (event) => ["ai-memory", event],
      item: (command, event): JsonObject =>
        event === "PostToolUse"
          ? { matcher: "*", ...group(command) }
          : { type: "command", command, timeout: TIMEOUT_SECONDS },
    }),
  mcp: mcpServerIn("mcp_config.json"),
};
