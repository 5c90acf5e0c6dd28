import { join } from "node:path";
import { Failure } from "./failure.ts";
import { type Host, usualDataDir } from "./host.ts";

const LAYOUT = {
  database: "memory.db",
  config: "config.toml",
  spool: "spool",
  damaged: "damaged",
  replaced: "replaced",
  deletions: "deletions.jsonl",
  pauses: "pauses.json",
  windows: "windows",
  problems: "problems.log",
  problemsSeen: "problems.seen",
  token: "token",
  servers: "servers.json",
  bin: "bin",
  wiki: "wiki",
  receipts: "installed.json",
} as const;

/** All that `uninstall --purge-data` deletes. */
export const DATA_NAMES: string[] = Object.values(LAYOUT);

export const dataPath = (host: Host, part: keyof typeof LAYOUT, ...rest: string[]): string =>
  join(host.dataDir, LAYOUT[part], ...rest);

/** The Rust ai-memory reads `AI_MEMORY_DATA_DIR` too, so its users may have that pointing at its data. */
export async function refuseForeignDataDir(host: Host): Promise<void> {
  if (host.dataDir === usualDataDir(host)) return;
  if (await Bun.file(join(host.dataDir, "db", "memory.sqlite")).exists()) {
    throw new Failure(
      "conflict",
      `${host.dataDir} holds the data of the Rust ai-memory, which is never written to. ` +
        "Choose another directory with --data-dir or AI_MEMORY_DATA_DIR.",
    );
  }
}
