import { join } from "node:path";
import { applicationSettings, CORE_EVENTS, hookItems, mcpServerIn, TIMEOUT_SECONDS } from "../config-shapes.ts";
import type { Setup } from "../setup.ts";

export const setup: Setup = {
  program: "code",
  folder: (host) => join(applicationSettings(host), "Code", "User"),
  hooks: (context) =>
    hookItems(
      // VS Code shares this folder with Copilot CLI.
      { ...context, folder: join(context.host.home, ".copilot") },
      {
        file: "hooks/ai-memory-vscode.json",
        events: CORE_EVENTS,
        windows: "powershell",
        item: (command) => ({ type: "command", command, timeout: TIMEOUT_SECONDS }),
      },
    ),
  mcp: mcpServerIn("mcp.json", { type: "stdio" }, "servers"),
};
