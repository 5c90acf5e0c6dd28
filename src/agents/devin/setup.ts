import { join } from "node:path";
import { applicationSettings, hookItems, mcpServerIn, sameNames, xdgConfig } from "../config-shapes.ts";
import type { Setup } from "../setup.ts";

const EVENTS = {
  ...sameNames("SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "SessionEnd"),
  PostCompaction: "PostCompact",
};

export const setup: Setup = {
  program: "devin",
  folder: (host) => join(host.platform === "win32" ? applicationSettings(host) : xdgConfig(host), "devin"),
  // Devin takes a failed hook for a refusal.
  hooks: (context) =>
    hookItems(context, { file: "config.json", events: EVENTS, windows: "powershell", neverFail: true }),
  mcp: mcpServerIn("mcp_config.json"),
};
