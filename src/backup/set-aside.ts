import { existsSync, mkdirSync, mkdtempSync, renameSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { dataPath } from "../host/data-dir.ts";
import type { Host } from "../host/host.ts";
import { removeTree } from "../host/remove-tree.ts";

/** The log goes with its database: it holds the latest writes, and would corrupt any other. */
export const databaseFiles = (host: Host): string[] =>
  ["", "-wal", "-shm"].map((suffix) => dataPath(host, "database") + suffix);

/** Gives each of `paths` that exists the place under `to` that it had under `from`. */
export function moveFiles(from: string, to: string, paths: string[]): void {
  for (const path of paths.filter((path) => existsSync(path))) {
    const target = join(to, relative(from, path));
    mkdirSync(dirname(target), { recursive: true });
    renameSync(path, target);
  }
}

/** Moves files of the data directory into a new folder under `part`, and returns that folder. */
export function setAside(host: Host, part: "damaged" | "replaced", paths: string[]): string {
  mkdirSync(dataPath(host, part), { recursive: true });
  const folder = mkdtempSync(dataPath(host, part, `${new Date().toISOString().slice(0, 19).replaceAll(":", "")}-`));
  moveFiles(host.dataDir, folder, paths);
  return folder;
}

/** A folder to work in, on the same disk as what it will become. */
export async function withScratch<Result>(parent: string, work: (scratch: string) => Promise<Result>): Promise<Result> {
  mkdirSync(parent, { recursive: true });
  const scratch = mkdtempSync(join(parent, ".ai-memory-"));
  try {
    return await work(scratch);
  } finally {
    removeTree(scratch);
  }
}
