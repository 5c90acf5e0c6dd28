import type { Host } from "./host.ts";

/** Starts one short-lived fold that outlives the caller, holds none of its pipes, and ends when its work is done. */
export function foldInBackground(host: Host): void {
  Bun.spawn([process.execPath, "fold", "--data-dir", host.dataDir], {
    cwd: host.dataDir,
    stdio: ["ignore", "ignore", "ignore"],
    detached: true,
    windowsHide: true,
  }).unref();
}
