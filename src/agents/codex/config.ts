import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";

const Config = z.object({
  developer_instructions: z.string().optional(),
  mcp_servers: z.record(z.string(), z.unknown()).optional(),
  hooks: z.object({ state: z.record(z.string(), z.unknown()).optional() }).optional(),
});

/** What we need of Codex's own settings. If they are broken, Codex will say so itself. */
export function readConfig(folder: string): z.infer<typeof Config> | undefined {
  try {
    return Config.parse(Bun.TOML.parse(readFileSync(join(folder, "config.toml"), "utf8")));
  } catch {
    return undefined;
  }
}
