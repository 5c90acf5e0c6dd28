// The facts that come from the record and not from anybody's words: checks, failed commands, files and to-dos.
import { dirname } from "node:path/posix";
import { clip, oneLine } from "../events/clip.ts";
import { ofKind, type Recorded, type Todo } from "../events/event.ts";
import { type Candidate, ESSENTIAL } from "./line.ts";
import { changesAfter, describeRun, type Run } from "./runs.ts";
import { changedFiles, type Turn } from "./turns.ts";

const FILES_IN_FULL = 8;
const FOLDER_MAX_BYTES = 300;
const CHECKS_SHOWN = 6;
const LAST_COMMANDS_SHOWN = 2;
const OPEN_TODOS_SHOWN = 12;

/** Keeps these lines after the git state and in their own order. */
const ORDER = { files: 100, runs: 1000 };

export function fileLines(events: readonly Recorded[]): Candidate[] {
  const files = changedFiles(events).filter((path) => !/^(?:\/private)?\/tmp\/[^/]+$|\/\.claude\/plans\//.test(path));
  if (files.length === 0) return [];
  const folders = Map.groupBy(files.slice(FILES_IN_FULL), dirname);
  return [
    {
      section: "state",
      order: ORDER.files,
      weight: ESSENTIAL,
      text: `Changed, latest first: ${files.slice(0, FILES_IN_FULL).join(", ")}`,
    },
    ...[...folders].map(
      ([folder, paths], at): Candidate => ({
        section: "state",
        order: ORDER.files + 1 + at,
        group: -1,
        lead: "Changed earlier:",
        weight: 2.5 * 0.9 ** at,
        text: clip(
          paths
            .map((path, index) => (index === 0 ? path : path.slice(folder === "." ? 0 : folder.length + 1)))
            .join(", "),
          FOLDER_MAX_BYTES,
        ),
      }),
    ),
  ];
}

/** A narrow check from turns ago says little once others of its kind have run. */
function isOvertaken(run: Run, runs: Run[], events: readonly Recorded[]): boolean {
  const kinds = run.checks.map(({ kind }) => kind);
  const later = runs.filter(
    ({ index, checks }) => index > run.index && checks.some(({ kind }) => kinds.includes(kind)),
  );
  const isNarrow = run.checks.every(({ selectors }) => selectors.length > 0);
  if (run.result === "unknown") return later.length > 0;
  return later.length >= (isNarrow ? 2 : run.result === "failed" ? 3 : 9) && changesAfter(run, events) !== undefined;
}

/** `runs` are those that still stand. */
export function runLines(runs: Run[], events: readonly Recorded[], last: Turn | undefined): Candidate[] {
  const inLastTurn = new Set(last?.events);
  const line = (run: Run, text: string, weight: number, section: Candidate["section"] = "state"): Candidate => ({
    section,
    order: ORDER.runs + run.index,
    text,
    weight,
  });

  const checks = runs.filter((run) => run.checks.length > 0 && !isOvertaken(run, runs, events)).reverse();
  const checkLines = checks.slice(0, CHECKS_SHOWN).map((run, at) => {
    const changed = changesAfter(run, events);
    const text = describeRun(run) + (changed ? `. Not run again since ${changed} changed.` : "");
    const isLatestOfKind = !checks.slice(0, at).some((later) => later.checks[0]?.kind === run.checks[0]?.kind);
    return line(run, text, (isLatestOfKind && at < 3) || (run.result === "failed" && at < 4) ? ESSENTIAL : 3);
  });

  const others = runs.filter((run) => run.checks.length === 0);
  const latest =
    last?.ending === "done" && checks.length > 0
      ? []
      : others.filter(({ event }) => inLastTurn.has(event)).slice(-LAST_COMMANDS_SHOWN);
  const otherLines = others.flatMap((run) => {
    const isRecent = inLastTurn.has(run.event);
    if (run.result === "failed") {
      return latest.includes(run) && last?.ending !== "done"
        ? line(run, describeRun(run), ESSENTIAL)
        : line(run, describeRun(run), isRecent ? 3 : 0.5, "failed");
    }
    if (!latest.includes(run) || /\bgit (?:commit|push)/.test(run.shown)) return [];
    const printed = clip(oneLine(run.event.output.split("\n").at(-1) ?? ""), 120);
    return line(
      run,
      run.event.exit === null && !printed ? describeRun(run) : `Ran \`${run.shown}\`${printed && `: ${printed}`}`,
      4,
    );
  });
  return [...checkLines, ...otherLines];
}

/** The to-do list as it last stood. */
export function todosOf(events: readonly Recorded[]): Todo[] {
  let todos: Todo[] = [];
  for (const { items, partial } of ofKind(events, "todos")) {
    if (!partial) todos = items.map((item) => ({ ...item }));
    for (const item of partial ? items : []) {
      const known = todos.find(({ id }) => id && id === item.id);
      if (known) Object.assign(known, { status: item.status, text: item.text || known.text });
      else if (item.text) todos.push({ ...item });
    }
  }
  return todos;
}

/** A list that has gone untouched for turns has been abandoned, not left undone. */
export function todoLines(events: readonly Recorded[], turns: Turn[]): Candidate[] {
  const since = turns.slice(turns.findLastIndex((turn) => ofKind(turn.events, "todos").length > 0) + 1);
  if (since.filter((turn) => turn.ending === "done" && turn.request?.isSubstantive).length > 2) return [];
  const todos = todosOf(events);
  const open = todos.filter(({ status }) => status === "pending" || status === "active").slice(0, OPEN_TODOS_SHOWN);
  const done = todos.filter(({ status }) => status === "done");
  const lead = since.length > 0 || turns.at(-1)?.ending === "done" ? "Not ticked off on its to-do list:" : "To do:";
  return [
    ...open.map(
      ({ text, status }, order): Candidate => ({
        section: "next",
        group: -2,
        lead,
        order,
        text: status === "active" ? `${text} (in progress)` : text,
        weight: order < 4 ? ESSENTIAL : 4,
      }),
    ),
    ...done.map(
      ({ text }, at): Candidate => ({
        section: "state",
        group: -3,
        lead: "Ticked off:",
        order: 500 + at,
        text,
        weight: open.length > 0 ? 2 : 0.7,
      }),
    ),
  ];
}
