// The files that a thread changed: the latest by their whole paths, the rest by folder.
import { basename, dirname } from "node:path/posix";
import { clip } from "../events/clip.ts";
import type { Recorded } from "../events/event.ts";
import { stepsOf } from "../events/shell.ts";
import { listed, plural } from "../events/wording.ts";
import { changesByShell } from "./effects.ts";
import { type Candidate, ESSENTIAL } from "./line.ts";
import { isWithin } from "./set-aside.ts";
import { leftInStash } from "./stash.ts";
import { changedFiles, commits } from "./turns.ts";

const FILES_IN_FULL = 6;
const FILES_NAMED = 2;
const FOLDER_MAX_BYTES = 300;
/** Keeps these lines after the git state. */
const FIRST_ORDER = 100;

/** The files that were removed or renamed after they were last written, each with the event that shows it. */
export type Gone = Map<string, Recorded>;

export function goneFiles(events: readonly Recorded[]): Gone {
  const written = new Set<string>();
  const gone: Gone = new Map();
  for (const event of events) {
    for (const path of event.kind === "edit" ? event.paths : []) {
      written.add(path);
      if ("removed" in event) gone.set(path, event);
      else gone.delete(path);
    }
    if (event.kind !== "command" || event.exit !== 0) continue;
    // A commit also shows what somebody else removed.
    for (const [, path = ""] of commits(event) ? event.output.matchAll(/^delete mode \d+ (.+)/gm) : []) {
      if (written.has(path) && !gone.has(path)) gone.set(path, event);
    }
    if (!/\b(?:rm|mv) /.test(event.command)) continue;
    for (const { words } of stepsOf(event.command)) {
      const [program, ...named] = words[0] === "git" ? words.slice(1) : words;
      const target = program === "mv" ? named.pop() : undefined;
      for (const path of program === "rm" || program === "mv" ? written : []) {
        // The shell may have been in any folder above the file.
        if (named.some((name) => `/${path}`.endsWith(`/${name}`)) || isWithin(path, named)) gone.set(path, event);
        if (`/${path}`.endsWith(`/${target}`)) gone.delete(path);
      }
    }
  }
  return gone;
}

/** The files that a patch removed, and that have not been written again. */
export function removalLines(events: readonly Recorded[], gone: Gone): Candidate[] {
  const removed = changedFiles(events.filter((event) => "removed" in event)).filter((path) => gone.has(path));
  if (removed.length === 0) return [];
  const text = `Removed: ${clip(removed.join(", "), FOLDER_MAX_BYTES)}`;
  return [{ section: "state", order: FIRST_ORDER - 1, weight: 8, text }];
}

/** Each file's name, or its whole path where the thread changed another of that name. */
export function namesOf(paths: string[], thread: readonly Recorded[]): string[] {
  const alike = Map.groupBy(paths.length > 0 ? changedFiles(thread) : [], (path) => basename(path));
  return paths.map((path) => (alike.get(basename(path))?.some((other) => other !== path) ? path : basename(path)));
}

export function stashLines(events: readonly Recorded[]): Candidate[] {
  const names = namesOf(changedFiles(leftInStash(events)), events);
  if (names.length === 0) return [];
  const text = `It ran \`git stash\`, with no pop since, on changes to ${clip(names.join(", "), FOLDER_MAX_BYTES)}`;
  return [{ section: "state", order: FIRST_ORDER + 0.5, weight: ESSENTIAL, text }];
}

/** The files that these events changed: a few by name, and more by their number. */
export function changesIn(events: readonly Recorded[], thread = events): string | undefined {
  const files = changedFiles(events).reverse();
  if (files.length > FILES_NAMED) return plural(files.length, "file");
  return namesOf(files, thread).join(" and ") || undefined;
}

const inFolder = (folder: string, paths: string[]): string =>
  paths.length === 1 || folder === "."
    ? paths.join(", ")
    : `${folder}/{${paths.map((path) => basename(path)).join(",")}}`;

export function fileLines(events: readonly Recorded[], gone: Gone): Candidate[] {
  const files = changedFiles(events).filter((path) => !gone.has(path));
  const rewritten = events.filter(changesByShell).length;
  const byShell = rewritten > 0 ? `${plural(rewritten, "shell command")} changed files too` : "";
  if (files.length === 0) return [];
  const folders = Map.groupBy(files.slice(FILES_IN_FULL), dirname);
  return [
    {
      section: "state",
      order: FIRST_ORDER,
      weight: ESSENTIAL,
      text: `Changed, latest first: ${listed(files, FILES_IN_FULL)}${byShell && ` (${byShell})`}`,
    },
    ...[...folders].map(
      ([folder, paths], at): Candidate => ({
        section: "state",
        order: FIRST_ORDER + 1 + at,
        group: -1,
        under: ["Among the rest:"],
        isItem: true,
        weight: 5 * 0.85 ** at,
        text: clip(inFolder(folder, paths), FOLDER_MAX_BYTES),
      }),
    ),
  ];
}
