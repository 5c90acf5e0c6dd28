import { renameSync, rmSync, writeFileSync } from "node:fs";

/** Writes one of our own files so that a reader, and a crash, find either the old contents or the new. */
export function replaceFile(path: string, contents: string | Uint8Array): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, contents, { flush: true });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
