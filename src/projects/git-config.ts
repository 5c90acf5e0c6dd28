import { join } from "node:path";
import type { Place } from "./locate.ts";

/** The remote as `host/path`: the same for every way of cloning it, and without credentials. */
export async function remoteOf({ gitDir }: Place): Promise<string | null> {
  const config = gitDir
    ? await Bun.file(join(gitDir, "config"))
        .text()
        .catch(() => "")
    : "";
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
