// Each worktree has at most one empty file, named after the session that has seen all the work done there.
// A prompt in that session costs one `stat`. A prompt in any other opens the store.
// A session in the middle of a turn does more without a prompt, so it is watched: its next hook removes the files.
import { join } from "node:path";
import { idOf } from "../events/ids.ts";
import { dataPath } from "../host/data-dir.ts";
import type { Host } from "../host/host.ts";
import type { Place } from "../projects/locate.ts";

const folderOf = (host: Host, place: Place): string =>
  dataPath(host, "windows", idOf(place.fingerprint || place.path, place.worktree ?? ""));

const watchOn = (host: Host, sessionId: string): string => dataPath(host, "windows", "watched", sessionId);

export const isUpToDate = (host: Host, place: Place, sessionId: string): Promise<boolean> =>
  Bun.file(join(folderOf(host, place), sessionId)).exists();

async function clear(folder: string): Promise<void> {
  (await import("node:fs")).rmSync(folder, { recursive: true, force: true, maxRetries: 3, retryDelay: 1 });
}

/** With no session, nobody here is up to date. */
export async function markUpToDate(host: Host, place: Place, sessionId: string | undefined): Promise<void> {
  await clear(folderOf(host, place));
  if (sessionId) await Bun.write(join(folderOf(host, place), sessionId), "");
}

export const watch = (host: Host, sessionId: string): Promise<number> => Bun.write(watchOn(host, sessionId), "");

/** Call it once the session's work is in the spool. */
export async function tellWatchers(host: Host, sessionId: string): Promise<void> {
  if (await Bun.file(watchOn(host, sessionId)).exists()) await markAllBehind(host);
}

/** For work that arrives by some other way than a hook. */
export const markAllBehind = (host: Host): Promise<void> => clear(dataPath(host, "windows"));
