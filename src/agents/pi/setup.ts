import { join } from "node:path";
import { mcpServerIn } from "../config-shapes.ts";
import { pluginFile } from "../plugin-file.ts";
import type { Setup } from "../setup.ts";
import extension from "./extension.ts" with { type: "text" };
import { piFolder } from "./shapes.ts";

export const setup: Setup = {
  program: "pi",
  folder: piFolder,
  instructions: "AGENTS.md",
  hooks: (context) => [pluginFile(join(context.folder, "extensions", "ai-memory.ts"), extension, context)],
  // Without this exposure, the model is not told of the tools.
  mcp: mcpServerIn("mcp.json", { exposure: "direct" }),
  run: ({ briefFile, args }) => ({ args: ["--append-system-prompt", briefFile, ...args] }),
};
