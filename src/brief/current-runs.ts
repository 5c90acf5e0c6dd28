// Which results still stand at the end of a thread.
import type { Recorded } from "../events/event.ts";
import { FAILED_TEST, TALLY } from "../events/output-lines.ts";
import { type Check, covers } from "./checks.ts";
import { changesAfter, compiles, culpritOf, isCutShort, isPending, type Run, supersedes } from "./runs.ts";
import { changedFiles, type Turn } from "./turns.ts";
import { isCompileError } from "./verdict.ts";

const RECENT_TURNS = 2;
const OVERTAKING_RUNS = 2;
const COMPILERS = /^(?:go|cargo|dotnet|swift|gradlew?|mvnw?)$/;

/** Builds, type checks and many test tasks call the same compiler, whose latest word is the one that counts. */
function isRecompiled(run: Run, after: Run[], events: readonly Recorded[]): boolean {
  const [own] = run.checks;
  const later = after.filter(
    (other) => other.checks.some(({ folder }) => folder === own?.folder) && !isCutShort(other),
  );
  if (run.result === "passed") {
    const latest = later.findLast(
      (other) => other.result !== "unknown" && other.checks.some(({ kind }) => kind !== "lint"),
    );
    return own?.kind !== "lint" && latest !== undefined && isCompileError(latest);
  }
  const saysMore = (other: Run): boolean =>
    isCompileError(other) ||
    (compiles(run) && compiles(other) && other.checks.every(({ selectors }) => selectors.length === 0));
  return isCompileError(run) && later.some(saysMore) && changesAfter(run, events) !== undefined;
}

/** It is a suite such as `test:e2e`, and nothing has run another, or its failing test, since. */
const standsAlone = (run: Run, later: Run[]): boolean =>
  run.checks.some(({ runner, selectors }) => selectors.length === 0 && runner.join().includes(":")) &&
  !later.some(
    ({ shown, checks }) =>
      (run.result === "failed" && shown.includes(culpritOf(run))) ||
      checks.some(({ runner }) => runner.join().includes(":")),
  );

/**
 * Whether files changed after a failure, and a pass followed that leaves little doubt of the fix. A compiler compiles
 * whatever it is asked to do. A selection of tests serves the work in hand, which a closed turn has finished with.
 */
function isMended(run: Run, after: Run[], events: readonly Recorded[], isClosed: boolean): boolean {
  const [own, other] = run.checks;
  if (!own || (other && !isCompileError(run))) return false;
  // Tests that were counted had compiled, even if a filter hid how they went.
  const bearsOn = ({ checks, result, detail, index }: Run): boolean =>
    (result === "passed" || (compiles(run) && result === "unknown" && detail !== "")) &&
    checks.some(({ runner }) =>
      compiles(run)
        ? COMPILERS.test(own.runner[0] ?? "") && (runner[0] === own.runner[0] || runner.join() === "make,test")
        : own.selectors.length > 0 && isClosed && runner.join() === own.runner.join(),
    ) &&
    changedFiles(events.slice(run.index, index)).length > 0;
  return after.some(bearsOn);
}

/** A compiler stopped before it ran any test, and has since run some in the same place. */
function gotStarted({ checks: [own, other], event }: Run, after: Run[]): boolean {
  if (own?.kind !== "test" || other || !COMPILERS.test(own.runner[0] ?? "")) return false;
  if (event.output.split("\n").some((line) => TALLY.test(line) || FAILED_TEST.test(line))) return false;
  const isSamePlace = (check: Check): boolean => own.selectors.length > 0 && covers(own, check);
  return after.some(({ result, checks }) => result === "passed" && checks.some(isSamePlace));
}

/** A check from turns ago says little once the files have changed and others of its kind have run. */
function isOvertaken(run: Run, after: Run[], events: readonly Recorded[], isRecent: boolean): boolean {
  const kinds = run.checks.map(({ kind }) => kind);
  const later = after.filter(({ checks }) => checks.some(({ kind }) => kinds.includes(kind)));
  if (run.result === "unknown") return later.length > 0 || (!isRecent && after.length > OVERTAKING_RUNS);
  if ((isRecent && run.result === "failed") || standsAlone(run, later)) return false;
  const isNarrow = run.checks.every(({ selectors }) => selectors.length > 0);
  const passedSince = later.some(
    ({ result, checks }) => result === "passed" && (isNarrow || checks.some(({ selectors }) => selectors.length === 0)),
  );
  return (
    ((!isRecent && passedSince) || ((isNarrow || !isRecent) && later.length > OVERTAKING_RUNS)) &&
    changesAfter(run, events) !== undefined
  );
}

/** A call that never returned is logged when it is given up, which may be long after a run that took its place. */
export function withoutReplaced(runs: Run[], last: Turn | undefined): Run[] {
  const isInLast = ({ event }: Run): boolean => last?.events.includes(event) === true;
  return runs.filter((run, at) => {
    const [own] = run.checks;
    if (!own || !isPending(run)) return true;
    const known = runs
      .slice(0, at)
      .findLast(({ result, checks }) => result !== "unknown" && checks[0]?.kind === own.kind);
    const mayBeRunning = last?.ending !== "done" && isInLast(run);
    return known?.result !== "passed" || (mayBeRunning && !isInLast(known));
  });
}

export function currentRuns(runs: Run[], events: readonly Recorded[], turns: Turn[]): Run[] {
  // Each turn has its prompt as well as its events.
  const firstRecent =
    events.length - turns.slice(-RECENT_TURNS).reduce((count, turn) => count + turn.events.length + 1, 0);
  const isClosed = ({ event }: Run): boolean => turns.some((turn) => turn.isAnswered && turn.events.includes(event));
  return runs.filter((run, at) => {
    const after = runs.slice(at + 1);
    return (
      !after.some((later) => supersedes(later, run)) &&
      !isRecompiled(run, after, events) &&
      !(run.result === "failed" && (isMended(run, after, events, isClosed(run)) || gotStarted(run, after))) &&
      !isOvertaken(run, after, events, run.index >= firstRecent)
    );
  });
}
