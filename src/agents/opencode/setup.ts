import { existsSync } from "node:fs";
import { join } from "node:path";
import { xdgConfig } from "../config-shapes.ts";
import { pluginFile } from "../plugin-file.ts";
import type { Setup } from "../setup.ts";
import plugin from "./plugin.ts" with { type: "text" };

export const setup: Setup = {
  program: "opencode",
  folder: (host) => join(xdgConfig(host), "opencode"),
  instructions: "AGENTS.md",
  hooks: (context) => [pluginFile(join(context.folder, "plugins", "ai-memory.ts"), plugin, context)],
  mcp: ({ folder, name, server }) => {
    const commented = join(folder, "opencode.jsonc");
    const file = existsSync(commented) ? commented : join(folder, "opencode.json");
    const value = { type: "local", command: [server.command, ...server.args] };
    return [{ kind: "entry", file, path: ["mcp", name], value }];
  },
  run: ({ host, briefFile, args }) => {
    const config = JSON.parse(host.env.OPENCODE_CONFIG_CONTENT || "{}");
    const instructions = [...(config.instructions ?? []), briefFile];
    return { args, env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, instructions }) } };
  },
};
