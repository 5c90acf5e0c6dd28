import { existsSync } from "node:fs";
import { join } from "node:path";
import { CORE_EVENTS, hookItems, mcpServerIn, sameNames } from "../config-shapes.ts";
import type { Setup } from "../setup.ts";

const EVENTS = { ...CORE_EVENTS, ...sameNames("SessionEnd") };

export const setup: Setup = {
  program: "droid",
  folder: ({ home }) => join(home, ".factory"),
  instructions: "AGENTS.md",
  hooks: (context) =>
    hookItems(context, {
      events: EVENTS,
      windows: "cmd",
      // Creating hooks.json would switch off the hooks that the user has in settings.json.
      ...(existsSync(join(context.folder, "hooks.json"))
        ? { file: "hooks.json", path: (event) => [event] }
        : { file: "settings.json" }),
    }),
  mcp: mcpServerIn("mcp.json", { type: "stdio" }),
};
