import type { Recorded } from "../events/event.ts";
import { aftermathLines } from "./aftermath.ts";
import { agentLines } from "./agent-lines.ts";
import { commitLines } from "./commit-lines.ts";
import { withContext } from "./context.ts";
import { currentRuns, withoutReplaced } from "./current-runs.ts";
import { fileLines, goneFiles, removalLines, stashLines } from "./file-lines.ts";
import { type GitRecord, gitRecordOf } from "./git-state.ts";
import { hindsightOn } from "./hindsight.ts";
import type { Line } from "./line.ts";
import { rank } from "./rank.ts";
import { checkLines, commandLines, futileLines, hookLines } from "./run-lines.ts";
import { runsOf } from "./runs.ts";
import { setAside } from "./set-aside.ts";
import { todoLines } from "./todos.ts";
import { type Turn, turnsOf } from "./turns.ts";
import { userLines } from "./user-lines.ts";

const RUNS_READ = 500;

/** All that a brief can say from the events alone. It depends on no clock, budget or working tree. */
export interface Outline {
  /** Most useful first. */
  lines: Line[];
  /** How many statements there were to choose from. */
  statements: number;
  git: GitRecord;
  ending: Turn["ending"];
}

/** Paths inside the worktree read the same, and cost less, without its root. */
function relativeTo(roots: RegExp, event: Recorded): Recorded {
  const strip = (text: string): string => text.replace(roots, (_, slash?: string) => (slash ? "" : "."));
  if (event.kind === "command") return { ...event, command: strip(event.command), output: strip(event.output) };
  return "text" in event ? { ...event, text: strip(event.text) } : event;
}

export function outlineOf(recorded: readonly Recorded[], roots: string[] = []): Outline {
  const anyRoot = new RegExp(`(?:${roots.map(RegExp.escape).join("|")})(?:(/)(?=[\\w.])|(?![\\w/-]))`, "g");
  const all =
    roots.length > 0 && roots.every((root) => root.length > 1)
      ? recorded.map((event) => relativeTo(anyRoot, event))
      : recorded;
  const aside = setAside(all);
  const events = all.filter((event) => !aside.has(event));
  const turns = turnsOf(all);
  const last = turns.at(-1);
  const runs = withoutReplaced(runsOf(events).slice(-RUNS_READ), last);
  const current = currentRuns(runs, events, turns);
  const failing = current.filter(({ result, checks }) => result === "failed" && checks.length > 0);
  const endsInFailure = failing.some(({ event }) => last?.events.includes(event));
  const said = agentLines(turns, {
    isFailing: failing.length > 0,
    hindsight: hindsightOn(events, runs, current),
    aside,
  });
  const git = gitRecordOf(all);
  const gone = goneFiles(events);
  const candidates = [
    ...userLines(turns, endsInFailure),
    ...checkLines(current, runs, events, turns),
    ...hookLines(runs, events),
    ...commandLines(current, events, last),
    ...futileLines(current, runs, last),
    ...removalLines(events, gone),
    ...fileLines(events, gone),
    ...stashLines(events),
    ...aftermathLines(last, said, runs, events),
    ...todoLines(events, turns),
    ...said,
    ...commitLines(turns, git),
  ];
  return {
    lines: rank(withContext(candidates, turns, gone)),
    statements: candidates.length,
    git,
    ending: last?.ending ?? "done",
  };
}
