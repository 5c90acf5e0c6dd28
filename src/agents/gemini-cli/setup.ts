import { group, hookItems, mcpServerIn, openingPrompt, TIMEOUT_SECONDS } from "../config-shapes.ts";
import type { Setup } from "../setup.ts";
import { geminiFolder } from "./shapes.ts";

/** PreCompress is left out: it fires before every model call, with nothing compressed. */
const EVENTS = {
  SessionStart: "SessionStart",
  BeforeAgent: "UserPromptSubmit",
  AfterTool: "PostToolUse",
  AfterAgent: "Stop",
  SessionEnd: "SessionEnd",
};

export const setup: Setup = {
  program: "gemini",
  folder: geminiFolder,
  instructions: "GEMINI.md",
  afterInstall: "Gemini CLI runs hooks and MCP servers only in folders that you have trusted.",
  hooks: (context) =>
    hookItems(context, {
      file: "settings.json",
      events: EVENTS,
      windows: "powershell",
      // Gemini takes "command not found" for a hook's refusal of the user's prompt.
      neverFail: true,
      item: (command) => group(command, TIMEOUT_SECONDS * 1000),
    }),
  mcp: mcpServerIn("settings.json"),
  run: openingPrompt,
};
