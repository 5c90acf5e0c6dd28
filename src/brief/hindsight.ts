// What the record went on to show about the failures that the agent spoke of.
import type { Recorded } from "../events/event.ts";
import { culpritOf, type Run, supersedes } from "./runs.ts";

/** What became of the failure that stood when something was said. */
export interface Hindsight {
  /** Nothing was said or done between the failure and these words. */
  isReaction: boolean;
  /** Files were changed after them, and the next run failed in the same way. */
  wasNoCure: boolean;
  /** The next run passed. */
  wasCured: boolean;
  /** It no longer stands, whether because it passed or because it was left behind. */
  isOver: boolean;
  passedLater: boolean;
}

interface Failure extends Pick<Hindsight, "isOver" | "passedLater"> {
  /** Its place among the events. */
  index: number;
  retry?: Run;
  recurred: boolean;
}

function recordedFailure(run: Run, later: Run[], current: Run[]): Failure {
  const retries = later.filter((other) => supersedes(other, run));
  const [retry] = retries;
  return {
    index: run.index,
    retry,
    recurred: retry?.result === "failed" && retry.detail === run.detail,
    isOver: !current.includes(run),
    passedLater: run.checks.length > 0 && retries.some(({ result }) => result === "passed"),
  };
}

/** A failure that the user pasted, and that the turn's first run then met too. */
function reportedFailures(events: readonly Recorded[], run: Run, failure: Failure, before?: Run): Failure[] {
  const index = events.findLastIndex(({ kind }, at) => kind === "prompt" && at < run.index);
  const prompt = events[index];
  const name = culpritOf(run);
  const isSame = name && prompt?.kind === "prompt" && prompt.text.includes(name);
  return isSame && (before?.index ?? -1) < index ? [{ ...failure, index, retry: run, recurred: true }] : [];
}

/** For each reply that was made while a failure of its turn stood. `current` are the runs that stand at the end. */
export function hindsightOn(events: readonly Recorded[], runs: Run[], current: Run[]): Map<Recorded, Hindsight> {
  const failures = runs.flatMap((run, at) => {
    if (run.result !== "failed") return [];
    const failure = recordedFailure(run, runs.slice(at + 1), current);
    return [...reportedFailures(events, run, failure, runs[at - 1]), failure];
  });
  const seen = new Map<Recorded, Hindsight>();
  for (const { index, retry, recurred, isOver, passedLater } of failures) {
    const stretch = events.slice(index + 1, retry?.index);
    const lastEdit = stretch.findLastIndex(({ kind }) => kind === "edit");
    for (const [step, event] of stretch.entries()) {
      if (event.kind === "prompt") break;
      if (event.kind !== "reply") continue;
      seen.set(event, {
        isReaction: step === 0,
        wasNoCure: recurred && step < lastEdit,
        wasCured: retry?.result === "passed",
        isOver,
        passedLater,
      });
    }
  }
  return seen;
}
