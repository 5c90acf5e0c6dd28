import { join, resolve } from "node:path";
import { CORE_EVENTS, hookItems, mcpServerIn, sameNames, TIMEOUT_SECONDS } from "../config-shapes.ts";
import type { Setup } from "../setup.ts";

const EVENTS = { ...CORE_EVENTS, ...sameNames("PostToolUseFailure", "StopFailure", "Interrupt", "SessionEnd") };

export const setup: Setup = {
  program: "kimi",
  folder: ({ env, home }) => resolve(env.KIMI_CODE_HOME || join(home, ".kimi-code")),
  hooks: (context) =>
    hookItems(context, {
      file: "config.toml",
      events: EVENTS,
      windows: "cmd",
      path: () => ["hooks"],
      // One more field, and the whole config fails to load.
      item: (command, event) => ({ event, command, timeout: TIMEOUT_SECONDS }),
    }),
  mcp: mcpServerIn("mcp.json"),
};
