// Agents call a copy of the executable at one fixed path, which outlives Node versions and the npm package.
import * as fs from "node:fs";
import { version } from "../../package.json";
import { dataPath } from "../host/data-dir.ts";
import type { Host } from "../host/host.ts";
import { removeEmptyFolders } from "./user-file.ts";

export const executablePath = (host: Host): string =>
  dataPath(host, "bin", host.platform === "win32" ? "ai-memory.exe" : "ai-memory");

const versionPath = (host: Host): string => dataPath(host, "bin", "ai-memory.version");

/** A copy carries its source's time of modification, which some file systems keep only to the second. */
const builtAt = (stats: fs.Stats): number => Math.floor(stats.mtimeMs / 1000);

function removeUnlessRunning(path: string): void {
  try {
    fs.rmSync(path, { force: true });
  } catch {
    // Windows keeps a running executable. The next upgrade tries again.
  }
}

function removeRetired(host: Host): void {
  const retired = new Bun.Glob("ai-memory.exe.*.old").scanSync({ cwd: dataPath(host, "bin"), absolute: true });
  for (const path of retired) removeUnlessRunning(path);
}

function copyIntoPlace(host: Host, source: fs.Stats): void {
  const [folder, target] = [dataPath(host, "bin"), executablePath(host)];
  const draft = `${target}.${process.pid}.tmp`;
  fs.mkdirSync(folder, { recursive: true });
  try {
    fs.copyFileSync(process.execPath, draft, fs.constants.COPYFILE_FICLONE);
    fs.chmodSync(draft, 0o700);
    fs.utimesSync(draft, source.atime, source.mtime);
    // Windows lets a running executable be renamed, but not replaced.
    if (host.platform === "win32" && fs.existsSync(target)) fs.renameSync(target, `${target}.${Date.now()}.old`);
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
  fs.writeFileSync(versionPath(host), version);
  removeRetired(host);
}

/** Makes the running executable the one that agents call, whichever was there before. */
export function installExecutable(host: Host): void {
  const source = fs.statSync(process.execPath);
  const copy = fs.statSync(executablePath(host), { throwIfNoEntry: false });
  if (copy?.size === source.size && builtAt(copy) === builtAt(source)) fs.chmodSync(executablePath(host), 0o700);
  else copyIntoPlace(host, source);
}

/** Brings an installed copy up to date, never back. Never throws: a read-only data directory must still be readable. */
export function refreshExecutable(host: Host): void {
  try {
    const copy = fs.statSync(executablePath(host), { throwIfNoEntry: false });
    if (!copy) return;
    const source = fs.statSync(process.execPath);
    const order = Bun.semver.order(version, fs.readFileSync(versionPath(host), "utf8"));
    if (order > 0 || (order === 0 && builtAt(source) > builtAt(copy))) copyIntoPlace(host, source);
  } catch {
    // `doctor` reports a copy that is out of date.
  }
}

export function removeExecutable(host: Host): void {
  const folder = dataPath(host, "bin");
  if (!fs.existsSync(versionPath(host))) return;
  for (const path of [executablePath(host), versionPath(host)]) removeUnlessRunning(path);
  removeRetired(host);
  removeEmptyFolders([folder]);
}
