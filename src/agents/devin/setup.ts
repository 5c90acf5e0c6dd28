import { join } from "node:path";
import { applicationSettings, CORE_EVENTS, hookItems, mcpServerIn, sameNames, xdgConfig } from "../config-shapes.ts";
import type { Setup } from "../setup.ts";

const EVENTS = {
  ...CORE_EVENTS,
  ...sameNames("SessionEnd"),
  PostCompaction: "PostCompact",
};

export const setup: Setup = {
  program: "devin",
  folder: (host) => join(host.platform === "win32" ? applicationSettings(host) : xdgConfig(host), "devin"),
  // Devin takes a failed hook for a refusal. Its Windows shell is not documented, so the command stays plain there.
  hooks: (context) =>
    hookItems(context, {
      file: "config.json",
      events: EVENTS,
      windows: "powershell",
      neverFail: context.host.platform !== "win32",
    }),
  mcp: mcpServerIn("mcp_config.json"),
};
