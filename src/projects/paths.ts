import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

/** One spelling for one Windows path: no `\\?\`, backslashes only, and an upper-case drive letter. */
export function canonical(path: string, base: string): string {
  if (sep === "/") return resolve(base, path);
  const plain = path
    .replace(/^[\\/]{2}\?[\\/]UNC[\\/]/i, "\\\\")
    .replace(/^[\\/]{2}\?[\\/]/, "")
    .replace(/^\/([a-z]):?(?:\/|$)/i, "$1:/");
  return resolve(base, plain).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

/** `path` as seen from `root`, with forward slashes, or nothing when it lies outside. */
export function within(root: string, path: string): string | undefined {
  const inner = relative(root, path);
  const outside = inner === ".." || inner.startsWith(`..${sep}`) || isAbsolute(inner);
  return outside ? undefined : inner.replaceAll(sep, "/");
}

/** `path` with its symbolic links followed, as far as it exists. This loads node:fs, which a hook should seldom need. */
export function realPath(path: string): string {
  try {
    return process.getBuiltinModule("node:fs").realpathSync.native(path);
  } catch {
    return path === dirname(path) ? path : join(realPath(dirname(path)), basename(path));
  }
}

/** Where a program finds itself when nobody chose a directory for it. */
export const isHomeOrRoot = (directory: string, home: string): boolean =>
  realPath(directory) === realPath(home) || directory === dirname(directory);
