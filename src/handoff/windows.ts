// Each worktree has at most one empty file, named after the session that has seen all the work done there.
// A prompt in that session costs one `stat`. A prompt in any other opens the store.
import { join } from "node:path";
import { idOf } from "../events/ids.ts";
import { dataPath } from "../host/data-dir.ts";
import type { Host } from "../host/host.ts";
import type { Place } from "../projects/locate.ts";

const folderOf = (host: Host, place: Place): string =>
  dataPath(host, "windows", idOf(place.fingerprint || place.path, place.worktree ?? ""));

export const isUpToDate = (host: Host, place: Place, sessionId: string): Promise<boolean> =>
  Bun.file(join(folderOf(host, place), sessionId)).exists();

async function clear(folder: string): Promise<void> {
  (await import("node:fs")).rmSync(folder, { recursive: true, force: true });
}

/** With no session, nobody here is up to date. */
export async function markUpToDate(host: Host, place: Place, sessionId: string | undefined): Promise<void> {
  await clear(folderOf(host, place));
  if (sessionId) await Bun.write(join(folderOf(host, place), sessionId), "");
}

/** For work that arrives by some other way than a hook. */
export const markAllBehind = (host: Host): Promise<void> => clear(dataPath(host, "windows"));
