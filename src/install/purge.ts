import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { DATA_NAMES, dataPath } from "../host/data-dir.ts";
import type { Host } from "../host/host.ts";
import { removeTree } from "../host/remove-tree.ts";
import { removeExecutable } from "./executable.ts";
import { removeEmptyFolders } from "./user-file.ts";

/** Deletes only what we put there, by name: `--data-dir` may have been a folder that holds other things too. */
export function purgeData(host: Host): void {
  const isOurs = (["database", "spool"] as const).some((part) => existsSync(dataPath(host, part)));
  removeExecutable(host);
  const names = DATA_NAMES.filter((name) => name !== "bin").flatMap((name) =>
    ["", "-wal", "-shm", ".old"].map((end) => name + end),
  );
  for (const name of isOurs ? readdirSync(host.dataDir) : []) {
    if (names.includes(name)) removeTree(join(host.dataDir, name));
  }
  removeEmptyFolders([host.dataDir]);
}
