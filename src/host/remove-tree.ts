import { lstatSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

/** Innermost folders first: under Wine, a recursive `rm` stops at one whose name starts with a dot, such as `.git`. */
export function removeTree(path: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    for (const entry of readdirSync(path, { withFileTypes: true }))
      if (entry.isDirectory()) removeTree(join(path, entry.name));
  }
  rmSync(path, { recursive: true, force: true, maxRetries: 20, retryDelay: 100 });
}
