// What git took out of the working tree: edits that were thrown away, and runs of code that is not the work in hand.
import type { Recorded } from "../events/event.ts";
import { stepsOf } from "../events/shell.ts";
import { checksOf } from "./checks.ts";

const SWITCH = /^git (?:switch|checkout)(?: -q)?( -[bBcC])? (-|\w[\w/-]*|\w\S*\d\.\d\S*)(?: \S+)?$/;
const THROWS_ALL_AWAY = /^git (?:reset (?:-q )?--hard(?: HEAD)?|(?:checkout|restore)(?: --)? \.)$/;
const RESTORES = /^git (?:checkout (?!-[bB] )|restore (?!--staged))/;
const KEEPS = /^git (?:commit|stash)\b/;

/** Whether a command's words name the file, or a folder above it. */
export const isWithin = (path: string, words: string[]): boolean =>
  words.some((word) => `${path}/`.startsWith(word.replace(/\/?$/, "/")));

/** Edits that git put back, and the commands that ran on them. */
function thrownAway(events: readonly Recorded[]): Recorded[] {
  const thrown: Recorded[] = [];
  let uncommitted: Recorded[] = [];
  for (const event of events) {
    if (event.kind === "edit") uncommitted.push(event);
    if (event.kind !== "command") continue;
    if (uncommitted.length > 0) uncommitted.push(event);
    for (const { text, words } of event.exit === 0 && event.command.includes("git ") ? stepsOf(event.command) : []) {
      if (THROWS_ALL_AWAY.test(text)) thrown.push(...uncommitted.filter((earlier) => earlier !== event));
      if (THROWS_ALL_AWAY.test(text) || KEEPS.test(text)) uncommitted = [];
      if (!RESTORES.test(text)) continue;
      // The other side of a merge replaces even what was committed.
      const lost = text.includes("--theirs") ? events.slice(0, events.indexOf(event)) : uncommitted;
      thrown.push(...lost.filter((each) => each.kind === "edit" && each.paths.every((path) => isWithin(path, words))));
    }
  }
  return thrown;
}

/** Checks that ran on another branch than the work's. A new branch takes the work with it. */
function runElsewhere(events: readonly Recorded[]): Recorded[] {
  // A line of work is known by the first name that it had. The session may never name the one that it began on.
  const lines = new Map<string, string>();
  const checked = new Map<Recorded, string>();
  const edited: string[] = [];
  let [current, previous] = ["", ""];
  for (const event of events) {
    if (event.kind === "edit") edited.push(current);
    if (event.kind !== "command") continue;
    const stayed = /^(?:error: |fatal: |Updated \d+ path)/m.test(event.output);
    for (const step of stepsOf(event.command)) {
      if (checksOf(step, "").length > 0) checked.set(event, current);
      const [, creates, name] = SWITCH.exec(step.text) ?? [];
      if (!name || stayed || step.words.includes("--")) continue;
      const isBack = current !== "" && ![...lines.values()].includes("");
      const next = name === "-" ? previous : creates ? current : (lines.get(name) ?? (isBack ? "" : name));
      lines.set(name, next);
      [current, previous] = [next, current];
    }
  }
  const work = edited.includes(current) ? current : (edited.at(-1) ?? current);
  return [...checked].flatMap(([event, line]) => (line === work ? [] : event));
}

export function setAside(events: readonly Recorded[]): Set<Recorded> {
  const moves = events.some(
    (event) => event.kind === "command" && /git (?:switch|checkout|reset|restore)/.test(event.command),
  );
  return new Set(moves ? [...thrownAway(events), ...runElsewhere(events)] : []);
}
