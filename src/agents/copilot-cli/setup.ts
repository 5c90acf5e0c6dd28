import { hookItems, mcpServerIn, openingPrompt, TIMEOUT_SECONDS, versioned } from "../config-shapes.ts";
import type { Setup } from "../setup.ts";
import { copilotFolder } from "./shapes.ts";

const FILE = "hooks/ai-memory.json";

/** preToolUse is left out: when that hook fails, the tool is denied. */
const EVENTS = {
  sessionStart: "SessionStart",
  userPromptSubmitted: "UserPromptSubmit",
  postToolUse: "PostToolUse",
  postToolUseFailure: "PostToolUseFailure",
  agentStop: "Stop",
  sessionEnd: "SessionEnd",
};

export const setup: Setup = {
  program: "copilot",
  folder: copilotFolder,
  instructions: "copilot-instructions.md",
  hooks: (context) => [
    versioned(context, FILE, 1),
    ...hookItems(context, {
      file: FILE,
      events: EVENTS,
      windows: "powershell",
      item: (command) => ({ type: "command", command, timeoutSec: TIMEOUT_SECONDS }),
    }),
  ],
  mcp: mcpServerIn("mcp-config.json", { type: "local", tools: ["*"] }),
  // A first word that is no flag is one of its commands, which start no session.
  run: (context) => ({ args: /^\w/.test(context.args[0] ?? "") ? context.args : openingPrompt(context) }),
};
