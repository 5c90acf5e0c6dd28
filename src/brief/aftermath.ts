import { isWork, type Recorded } from "../events/event.ts";
import { listed, plural } from "../events/wording.ts";
import { namesOf } from "./file-lines.ts";
import { type Candidate, ESSENTIAL, positionOf } from "./line.ts";
import type { Run } from "./runs.ts";
import { changedFiles, type Turn } from "./turns.ts";

const LAST_FILES_SHOWN = 4;

/** An edit that failed, was refused or has not returned is recorded as a plain tool call. */
const triesEdit = (event: Recorded | undefined): boolean =>
  event?.kind === "tool" && /edit|patch|replace|^(?:fs_?)?write/i.test(event.name) && !/stdin|todo/i.test(event.name);

/** Narration says what the agent meant to do. Where a turn broke off, this says how far that got. */
export function aftermathLines(
  last: Turn | undefined,
  said: Candidate[],
  runs: Run[],
  events: readonly Recorded[],
): Candidate[] {
  const words = said.findLast(({ section }) => section === "last");
  if (!last || last.ending === "done" || words?.group === undefined) return [];
  const later = last.events.slice(positionOf(words.group));
  const files = namesOf(changedFiles(later), events);
  const ran = runs.filter(({ event }) => later.includes(event));
  // A call that has not returned is logged last, whenever it began.
  const pending = ran.filter(({ event }) => event.exit === null).length;
  const did = [
    files.length > 0 && `changed ${listed(files, LAST_FILES_SHOWN)}`,
    ran.length > pending && `ran ${plural(ran.length - pending, "command")} besides reading`,
    later.some(({ kind }) => kind === "plan") && "set out its plan",
    triesEdit(later.findLast(isWork)) && "began an edit that may not have been made",
  ].filter(Boolean);
  const told = did.length > 0 ? `It then ${did.join(" and ")}.` : "No change is on record after that.";
  const text = `(${told}${pending > 0 ? ` ${plural(pending, "command")} may not have finished.` : ""})`;
  return [{ section: "last", order: Number.MAX_SAFE_INTEGER, weight: ESSENTIAL, text }];
}
