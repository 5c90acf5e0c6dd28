// Looking at a thousand files takes longer than a search. A process that keeps asking has the system report changes.
import { type FSWatcher, statSync, watch } from "node:fs";
import { join } from "node:path";
import { listFiles } from "./files.ts";
import { isMarkdown } from "./paths.ts";

/** Network drives report nothing, and a burst of changes can overflow the system's queue. */
const RELIST_EVERY_MS = 30_000;

interface Watch {
  watchers: FSWatcher[];
  changed: Set<string>;
  /** Until when `changed` is known to be all that changed. */
  trustedUntil: number;
  inode?: number;
}

const watches = new Map<string, Watch>();

export interface Changes {
  names: string[];
  /** `names` are all the files that there are, changed or not. */
  isEverything: boolean;
}

export function distrust(folder: string): void {
  const state = watches.get(folder);
  if (state) state.trustedUntil = 0;
}

function watchOne(folder: string, under: string, state: Watch): void {
  try {
    const watcher = watch(join(folder, under), { persistent: false }, (_, name) => {
      if (name?.startsWith(".")) return;
      if (name && isMarkdown(name)) state.changed.add(under + name);
      else distrust(folder);
    });
    state.watchers.push(watcher.on("error", () => distrust(folder)));
  } catch {
    distrust(folder);
  }
}

/** The files that may have changed since this process last asked. A process that asks only once watches nothing. */
export async function changesIn(folder: string): Promise<Changes> {
  // Lets the reports that have already arrived be delivered.
  if (watches.has(folder)) await new Promise(setImmediate);
  const earlier = watches.get(folder);
  const inode = statSync(folder, { throwIfNoEntry: false })?.ino;
  if (earlier && earlier.inode === inode && performance.now() < earlier.trustedUntil) {
    const names = [...earlier.changed];
    earlier.changed.clear();
    return { names, isEverything: false };
  }
  for (const watcher of earlier?.watchers ?? []) watcher.close();
  const trustedUntil = earlier ? performance.now() + RELIST_EVERY_MS : 0;
  const state: Watch = { watchers: [], changed: new Set(), trustedUntil, inode };
  watches.set(folder, state);
  return { names: listFiles(folder, "", earlier && ((under) => watchOne(folder, under, state))), isEverything: true };
}
