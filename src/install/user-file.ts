// Reading and replacing a file that belongs to the user: its links, mode and owner stay as they are.
import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { codeOf, Failure } from "../host/failure.ts";

/** Claude Code's state file grows to some megabytes. */
const FILE_MAX_BYTES = 64 * 1024 * 1024;

/** The text, with its byte order mark if it has one, or nothing when there is no such file. */
export function readUserFile(file: string): string | undefined {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile() || stats.size > FILE_MAX_BYTES) {
    throw new Failure("invalid", `it is not a regular file of at most ${FILE_MAX_BYTES / 1024 / 1024} MiB`);
  }
  const bytes = fs.readFileSync(file);
  const text = bytes.toString();
  if (!bytes.equals(Buffer.from(text))) throw new Failure("invalid", "it is not UTF-8");
  return text;
}

/** Where the bytes really are, or will be: a link may point at a file that does not exist yet. */
function targetOf(file: string): string {
  if (fs.existsSync(file)) return fs.realpathSync(file);
  const folder = dirname(file) === file ? file : targetOf(dirname(file));
  const isLink = fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? resolve(folder, fs.readlinkSync(file)) : join(folder, basename(file));
}

/** The folders that would have to be made for this file, innermost first. */
export function missingFolders(file: string): string[] {
  const folder = dirname(file);
  return folder === file || fs.existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

/** Beside the file as the agent names it, so never inside the dotfiles repository that a link may point into. */
export function backUp(file: string): string {
  for (let seconds = Math.floor(Date.now() / 1000); ; seconds++) {
    try {
      fs.copyFileSync(file, `${file}.bak-${seconds}`, fs.constants.COPYFILE_EXCL);
      return `${file}.bak-${seconds}`;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    }
  }
}

/** Renaming over a file would get round its being read-only, which the user may have meant. */
export function checkWritable(file: string): void {
  if (!fs.existsSync(file)) return;
  // Root may write to anything, so the mode is asked too.
  if ((fs.statSync(file).mode & 0o222) === 0) throw new Failure("invalid", "it is read-only");
  for (const path of [file, dirname(targetOf(file))]) fs.accessSync(path, fs.constants.W_OK);
}

/** A running agent reads either the old text or the new, never half of one. */
export function writeUserFile(file: string, text: string): void {
  const target = targetOf(file);
  const old = fs.statSync(target, { throwIfNoEntry: false });
  const draft = `${target}.${process.pid}.tmp`;
  fs.mkdirSync(dirname(target), { recursive: true });
  try {
    fs.writeFileSync(draft, text, { flush: true, mode: old?.mode });
    if (old) fs.chmodSync(draft, old.mode);
    if (old && process.getuid?.() === 0) fs.chownSync(draft, old.uid, old.gid);
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

export const deleteUserFile = (file: string): void => fs.rmSync(targetOf(file));

/** Removes those of the folders that are empty, innermost first, and returns the rest. */
export function removeEmptyFolders(folders: string[]): string[] {
  return folders
    .toSorted((a, b) => b.length - a.length)
    .filter((folder) => {
      if (fs.existsSync(folder) && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
      return fs.existsSync(folder);
    });
}
