import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Place } from "./locate.ts";

/** The text of a repository's own settings, read without starting git. Empty when it cannot be read. */
export function gitConfigOf(gitDir: string): string {
  try {
    return readFileSync(join(gitDir, "config"), "utf8");
  } catch {
    return "";
  }
}

/** The remote as `host/path`: the same for every way of cloning it, and without credentials. */
export function remoteOf({ gitDir }: Place): string | null {
  const config = gitDir ? gitConfigOf(gitDir) : "";
  const remotes = config.split(/^\s*\[/m).filter((section) => section.startsWith("remote "));
  const section = remotes.find((remote) => remote.startsWith('remote "origin"')) ?? remotes[0];
  const url = /^[ \t]*url[ \t]*=[ \t]*"?([^"\r\n]+)/m.exec(section ?? "")?.[1]?.trim();
  if (!url) return null;
  return url
    .replace(/^\w[\w+]*:\/\/(?:[^/]*@)?([^/:]*)(?::\d+)?/, "$1")
    .replace(/^[^/@]*@([^/:]+):\/?/, "$1/")
    .replace(/(?:\.git)?\/*(?:\?.*)?$/, "")
    .toLowerCase();
}
