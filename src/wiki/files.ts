// A project's folder of the wiki. No link inside it is followed, and no name that starts with a dot is looked at.
import {
  type Dirent,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, Failure } from "../host/failure.ts";
import { PAGE_MAX_BYTES, pageTooLarge } from "./content.ts";
import { isMarkdown } from "./paths.ts";

/** Files are written under the database's lock, so one name will do, and the next write clears what a crash left. */
const DRAFT = ".ai-memory.tmp";
const FILE_MAX_BYTES = 2 * PAGE_MAX_BYTES;
const ABSENT = ["ENOENT", "ENOTDIR"];

function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (ABSENT.includes(codeOf(error))) return undefined;
    throw error;
  }
}

const marks = new Float64Array(4);

/** A positive number that changes whenever the file or its name does. Absent when no regular file has this name. */
export function stampOf(folder: string, name: string, asIfNamed = name): number | undefined {
  const stats = statsOf(`${folder}/${name}`);
  if (!stats?.isFile()) return undefined;
  marks.set([stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs]);
  return 1 + Bun.hash.xxHash32(marks, Bun.hash.xxHash32(asIfNamed));
}

/** The Markdown files in and below `under`. `onFolder` hears of each folder before it is read. */
export function listFiles(folder: string, under = "", onFolder?: (under: string) => void): string[] {
  onFolder?.(under);
  let entries: Dirent[];
  try {
    entries = readdirSync(join(folder, under), { withFileTypes: true });
  } catch (error) {
    if (ABSENT.includes(codeOf(error)) || (under && codeOf(error) === "EACCES")) return [];
    throw error;
  }
  return entries.flatMap((entry) => {
    if (entry.name.startsWith(".")) return [];
    if (entry.isDirectory()) return listFiles(folder, `${under}${entry.name}/`, onFolder);
    return entry.isFile() && isMarkdown(entry.name) ? under + entry.name : [];
  });
}

const foldersAbove = (name: string): string[] => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));

/** The link, or other thing of the wrong kind, that stands where this file or one of its folders would. */
export function obstacleTo(folder: string, name: string): string | undefined {
  const above = foldersAbove(name).find((part) => statsOf(join(folder, part))?.isDirectory() === false);
  return above ?? (statsOf(join(folder, name))?.isFile() === false ? name : undefined);
}

export function readFile(folder: string, name: string): { text: string; modifiedAt: number } {
  const { size, mtimeMs } = lstatSync(join(folder, name));
  if (size > FILE_MAX_BYTES) throw pageTooLarge();
  const bytes = readFileSync(join(folder, name));
  try {
    return { text: new TextDecoder("utf-8", { fatal: true }).decode(bytes), modifiedAt: Math.floor(mtimeMs) };
  } catch {
    throw new Failure("invalid", "It is not UTF-8 text. Save it as UTF-8.");
  }
}

/** A reader sees the old file or the new one, never a part. */
export function writeFile(folder: string, name: string, text: string): void {
  const draft = join(folder, DRAFT);
  mkdirSync(dirname(join(folder, name)), { recursive: true, mode: 0o700 });
  rmSync(draft, { force: true });
  writeFileSync(draft, text, { flag: "wx" });
  renameSync(draft, join(folder, name));
}

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // Something else is in it.
  }
}

export function removeFile(folder: string, name: string | undefined): void {
  rmSync(join(folder, DRAFT), { force: true });
  if (name === undefined) return;
  rmSync(join(folder, name), { force: true });
  for (const part of foldersAbove(name).reverse()) removeIfEmpty(join(folder, part));
}
