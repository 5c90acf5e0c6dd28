// Work that the session put in git's stash, which is then not in the working tree.
import { isWork, type Recorded } from "../events/event.ts";
import { type Step, stepsOf } from "../events/shell.ts";
import { isWithin } from "./set-aside.ts";
import { commits } from "./turns.ts";

const STASH = /^git stash(?: (pop|apply)\b| (?!list|show|drop|clear)|$)/;

/** Whether a step puts work away or brings it back. */
export function stashMoveOf({ text }: Step): "away" | "back" | undefined {
  const match = STASH.exec(text);
  return match ? (match[1] ? "back" : "away") : undefined;
}

/** A stash of chosen paths leaves the rest in place. */
function takenBy({ words }: Step, uncommitted: Recorded[]): Recorded[] {
  if (words.some((word) => /^(?:-p|--patch|--staged)$/.test(word))) return [];
  const named = words.filter(
    (word, at) => at > 2 && !word.startsWith("-") && !/^-(?:\w*m|-message)$/.test(words[at - 1] ?? ""),
  );
  if (words[2] === "save" || named.length === 0) return uncommitted;
  const isNamed = (event: Recorded): boolean =>
    event.kind === "edit" && event.paths.every((path) => isWithin(path, named));
  const first = uncommitted.findIndex(isNamed);
  return first < 0 ? [] : uncommitted.slice(first).filter((each) => each.kind !== "edit" || isNamed(each));
}

/** The turn that made the stash at `index` closed without bringing it back, so the tree without it is the work. */
export function isLeftForLater(events: readonly Recorded[], index: number): boolean {
  const next = events.findIndex(({ kind }, at) => at > index && kind === "prompt");
  const rest = events.slice(index, next < 0 ? undefined : next);
  const last = rest.findLast(isWork);
  const bringsBack = (event: Recorded): boolean =>
    event.kind === "command" && stepsOf(event.command).some((step) => stashMoveOf(step) === "back");
  return last?.kind === "reply" && !last.interim && !rest.some(bringsBack);
}

/** All that happened from the first uncommitted edit to a stash that was never brought back. */
export function leftInStash(events: readonly Recorded[]): Recorded[] {
  const stashes: Recorded[][] = [];
  let uncommitted: Recorded[] = [];
  for (const event of events) {
    if (event.kind === "edit" || uncommitted.length > 0) uncommitted.push(event);
    if (commits(event)) uncommitted = [];
    if (event.kind !== "command" || !event.command.includes("git stash")) continue;
    for (const step of stepsOf(event.command)) {
      const move = stashMoveOf(step);
      if (move === "back") uncommitted.unshift(...(stashes.pop() ?? []));
      if (move !== "away") continue;
      const taken = event.exit === 0 ? takenBy(step, uncommitted) : [];
      uncommitted = uncommitted.filter((each) => !taken.includes(each));
      stashes.push(taken);
    }
  }
  return stashes.flat();
}
