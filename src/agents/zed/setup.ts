import { join } from "node:path";
import { applicationSettings, mcpServerIn, xdgConfig } from "../config-shapes.ts";
import type { Setup } from "../setup.ts";

export const setup: Setup = {
  program: "zed",
  folder: (host) => (host.platform === "win32" ? join(applicationSettings(host), "Zed") : join(xdgConfig(host), "zed")),
  mcp: mcpServerIn("settings.json", {}, "context_servers"),
};
