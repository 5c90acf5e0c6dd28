// Work that the session put in git's stash, which is then not in the working tree.
import type { Recorded } from "../events/event.ts";
import { type Step, stepsOf } from "../events/shell.ts";
import { commits } from "./turns.ts";

const STASH = /^git stash(?: (pop|apply)\b| (?!list|show|drop|clear)|$)/;

/** Whether a step puts work away or brings it back. */
export function stashMoveOf({ text }: Step): "away" | "back" | undefined {
  const match = STASH.exec(text);
  return match ? (match[1] ? "back" : "away") : undefined;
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
      // A stash of chosen paths leaves the rest in place.
      const isWhole = event.exit === 0 && !step.words.some((word) => /^(?:--|-p|--patch|--staged)$/.test(word));
      stashes.push(isWhole ? uncommitted.splice(0) : []);
    }
  }
  return stashes.flat();
}
