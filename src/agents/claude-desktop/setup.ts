import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../../host/host.ts";
import { applicationSettings, mcpServerIn } from "../config-shapes.ts";
import type { Setup } from "../setup.ts";

/** Installed from the Microsoft Store, it reads a private copy of the roaming folder. */
function packagedSettings({ platform, env }: Host): string | undefined {
  if (platform !== "win32" || !env.LOCALAPPDATA) return undefined;
  const packages = join(env.LOCALAPPDATA, "Packages");
  const name = existsSync(packages) && readdirSync(packages).find((folder) => folder.startsWith("Claude_"));
  return name ? join(packages, name, "LocalCache", "Roaming") : undefined;
}

export const setup: Setup = {
  folder: (host) => join(packagedSettings(host) ?? applicationSettings(host), "Claude"),
  mcp: mcpServerIn("claude_desktop_config.json"),
};
