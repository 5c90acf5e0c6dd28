// Which results still stand at the end of a thread.
import type { Recorded } from "../events/event.ts";
import { changesAfter, type Run, supersedes } from "./runs.ts";
import type { Turn } from "./turns.ts";

const RECENT_TURNS = 2;
const OVERTAKING_RUNS = 2;

/** A check from turns ago says little once the files have changed and others of its kind have run. */
function isOvertaken(run: Run, after: Run[], events: readonly Recorded[], isRecent: boolean): boolean {
  const kinds = run.checks.map(({ kind }) => kind);
  const later = after.filter(({ checks }) => checks.some(({ kind }) => kinds.includes(kind)));
  if (run.result === "unknown") return later.length > 0 || (!isRecent && after.length > OVERTAKING_RUNS);
  if (isRecent && run.result === "failed") return false;
  const isNarrow = run.checks.every(({ selectors }) => selectors.length > 0);
  const passedSince = later.some(
    ({ result, checks }) => result === "passed" && (isNarrow || checks.some(({ selectors }) => selectors.length === 0)),
  );
  return (
    ((!isRecent && passedSince) || ((isNarrow || !isRecent) && later.length > OVERTAKING_RUNS)) &&
    changesAfter(run, events) !== undefined
  );
}

export function currentRuns(runs: Run[], events: readonly Recorded[], turns: Turn[]): Run[] {
  // Each turn has its prompt as well as its events.
  const firstRecent =
    events.length - turns.slice(-RECENT_TURNS).reduce((count, turn) => count + turn.events.length + 1, 0);
  return runs.filter((run, at) => {
    const after = runs.slice(at + 1);
    return !after.some((later) => supersedes(later, run)) && !isOvertaken(run, after, events, run.index >= firstRecent);
  });
}
