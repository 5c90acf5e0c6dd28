import type { Recorded } from "../events/event.ts";
import { agentLines } from "./agent-lines.ts";
import { type GitRecord, gitRecordOf } from "./git-state.ts";
import type { Line } from "./line.ts";
import { rank } from "./rank.ts";
import { runsOf, standing } from "./runs.ts";
import { fileLines, runLines, todoLines } from "./state.ts";
import { type Turn, turnsOf } from "./turns.ts";
import { userLines } from "./user-lines.ts";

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
function relativeTo(roots: string[], event: Recorded): Recorded {
  const strip = (text: string): string =>
    roots.reduce((result, root) => result.replaceAll(`cd ${root} `, "cd . ").replaceAll(`${root}/`, ""), text);
  if (event.kind === "command") return { ...event, command: strip(event.command), output: strip(event.output) };
  return "text" in event ? { ...event, text: strip(event.text) } : event;
}

export function outlineOf(recorded: readonly Recorded[], roots: string[] = []): Outline {
  const events = recorded.map((event) =>
    relativeTo(
      roots.filter((root) => root.length > 1),
      event,
    ),
  );
  const turns = turnsOf(events);
  const last = turns.at(-1);
  const results = runLines(standing(runsOf(events)), events, last);
  const isFailing = results.some(({ section, text }) => section === "state" && text.includes("` FAILED"));
  const candidates = [
    ...userLines(turns),
    ...results,
    ...fileLines(events),
    ...todoLines(events, turns),
    ...agentLines(turns, isFailing),
  ];
  return {
    lines: rank(candidates),
    statements: candidates.length,
    git: gitRecordOf(events),
    ending: last?.ending ?? "done",
  };
}
