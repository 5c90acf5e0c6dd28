import { join } from "node:path";
import { hookItems, mcpServerIn, TIMEOUT_SECONDS, versioned } from "../config-shapes.ts";
import type { Setup } from "../setup.ts";

/** None of these is a permission hook, which would block on an answer that it does not expect. */
const EVENTS = {
  sessionStart: "SessionStart",
  beforeSubmitPrompt: "UserPromptSubmit",
  postToolUse: "PostToolUse",
  postToolUseFailure: "PostToolUseFailure",
  afterAgentResponse: "Stop",
  stop: "Stop",
  sessionEnd: "SessionEnd",
};

export const setup: Setup = {
  program: "cursor",
  folder: ({ home }) => join(home, ".cursor"),
  hooks: (context) => [
    versioned(context, "hooks.json", 1),
    ...hookItems(context, {
      file: "hooks.json",
      events: EVENTS,
      windows: "powershell",
      item: (command) => ({ command, timeout: TIMEOUT_SECONDS }),
    }),
  ],
  mcp: mcpServerIn("mcp.json"),
};
