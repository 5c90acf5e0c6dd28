// Runs in every hook, so it starts no process and costs a few `stat` calls.

import type { Stats } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { MARKER_NAME, type Marker, readMarker } from "./marker.ts";
import { canonical, realPath, within } from "./paths.ts";

/** Where a session ran, as the disk showed it at the time. */
export interface Place {
  /** The top of the worktree, or the directory itself. Stored paths are relative to it. */
  root: string;
  /** The top of the main worktree. */
  path: string;
  /** Survives a move or rename. Empty when the folder is gone, or its file system keeps no birth times. */
  fingerprint: string;
  /** The folder that all worktrees share. Absent outside a repository. */
  gitDir?: string;
  /** The name of a linked worktree. */
  worktree?: string;
  /** What `.ai-memory.toml` calls the project. */
  name?: string;
}

export interface Location {
  place: Place;
  /** Every `.ai-memory.toml` from the directory up to home, nearest first. */
  markers: Marker[];
}

const statOf = (path: string): Promise<Stats | undefined> =>
  Bun.file(path)
    .stat()
    .catch(() => undefined);

/** Inodes alone are reused. */
const fingerprintOf = (stats: Stats | undefined): string =>
  stats?.birthtimeMs ? `${stats.ino}:${stats.birthtimeMs}` : "";

export const fingerprintAt = async (path: string): Promise<string> => fingerprintOf(await statOf(path));

const firstLine = (path: string): Promise<string | undefined> =>
  Bun.file(path)
    .slice(0, 4096)
    .text()
    .then(
      (text) => text.split("\n")[0]?.trim(),
      () => undefined,
    );

/** `.git` is a folder, or in a linked worktree or a submodule a file that points to one. */
async function repositoryAt(root: string, dotGit: Stats): Promise<Place> {
  const own = { root, path: root, gitDir: join(root, ".git"), fingerprint: fingerprintOf(dotGit) };
  const pointer = dotGit.isFile() ? await firstLine(own.gitDir) : undefined;
  if (!pointer?.startsWith("gitdir:")) return own;
  const target = canonical(pointer.slice("gitdir:".length).trim(), root);
  const gitDir = resolve(target, "../..");
  const fingerprint = basename(dirname(target)) === "worktrees" ? await fingerprintAt(gitDir) : undefined;
  // When the main worktree has moved, the pointer names its old place, where another repository may now stand.
  const isLinked = fingerprint === "" || (fingerprint && (await Bun.file(join(target, "commondir")).exists()));
  if (!isLinked) return { ...own, gitDir: target, fingerprint: (await fingerprintAt(target)) || own.fingerprint };
  const path = basename(gitDir).startsWith(".") ? dirname(gitDir) : gitDir;
  return { root, path, gitDir, worktree: basename(target), fingerprint };
}

/** A marker that names a project makes its folder one, also inside a larger repository. */
async function placeOf(directory: string, repository: Place | undefined, named: Marker | undefined): Promise<Place> {
  const name = named?.project;
  if (!repository) {
    const root = named?.folder ?? directory;
    return { root, path: root, name, fingerprint: await fingerprintAt(root) };
  }
  const part = named && within(repository.root, named.folder);
  if (!part) return { ...repository, name };
  const fingerprint = repository.fingerprint && `${repository.fingerprint}/${part}`;
  return { ...repository, root: named.folder, path: join(repository.path, part), name, fingerprint };
}

/** The folders from `directory` up to home or the root. Home is known by its inode when its path has a link in it. */
async function foldersUpFrom(host: Host, directory: string): Promise<{ folders: string[]; home?: string }> {
  const linked = within(host.home, directory) === undefined ? await statOf(host.home) : undefined;
  const folders: string[] = [];
  for (let folder = directory; ; folder = dirname(folder)) {
    folders.push(folder);
    const stats = linked?.ino ? await statOf(folder) : undefined;
    const isHome = stats ? stats.ino === linked?.ino && stats.dev === linked.dev : folder === host.home;
    if (isHome) return { folders, home: folder };
    if (folder === dirname(folder)) return { folders };
  }
}

export async function locate(host: Host, cwd: string): Promise<Location> {
  if (!cwd) throw new Failure("invalid", "Name the project. A request over HTTP has no current directory.");
  const spelled = canonical(cwd, host.cwd);
  // The system has already followed the links in our own directory, which is nearly always the one asked about.
  const directory = within(spelled, host.cwd) === undefined ? realPath(spelled) : spelled;
  const { folders, home } = await foldersUpFrom(host, directory);
  const markers: Marker[] = [];
  let repository: Place | undefined;
  for (const folder of folders) {
    if (await Bun.file(join(folder, MARKER_NAME)).exists()) markers.push(await readMarker(join(folder, MARKER_NAME)));
    // A home directory under git does not swallow the folders below it.
    if (repository || (folder === home && folder !== directory)) continue;
    const dotGit = await statOf(join(folder, ".git"));
    if (dotGit) repository = await repositoryAt(folder, dotGit);
  }
  const named = markers.find((marker) => marker.project);
  return { place: await placeOf(directory, repository, named), markers };
}
