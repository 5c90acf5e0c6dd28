import { firstOperand, type Grammar } from "../arguments.ts";
import { group, hookItems, mcpServerIn, openingPrompt, TIMEOUT_SECONDS } from "../config-shapes.ts";
import { switchedOffBy } from "../hooks-switch.ts";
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

const COMMANDS = /^(?:mcp|extensions?|skills?|hooks?|gemma|models)$/;
const GRAMMAR: Grammar = {
  switches: /^(?:-[dsy]+|--(?:no-.+|debug|sandbox|yolo|skip-trust|screen-reader|raw-output|accept-raw-output-risk))$/,
  lists: /^(?:-e|--(?:extensions|(?:admin-)?policy|allowed-tools|allowed-mcp-server-names|include-directories))$/,
};

export const setup: Setup = {
  program: "gemini",
  folder: geminiFolder,
  instructions: "GEMINI.md",
  afterInstall: "Gemini CLI runs hooks and MCP servers only in folders that you have trusted.",
  obstacle: switchedOffBy("hooksConfig.enabled", false, [".gemini/settings.json"]),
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
  run(context) {
    const { args, brief } = context;
    const index = firstOperand(args, GRAMMAR);
    const operand = args[index];
    if (operand === undefined) return { args: openingPrompt(context) };
    return { args: COMMANDS.test(operand) ? args : args.with(index, `${brief}\n\n${operand}`) };
  },
};
