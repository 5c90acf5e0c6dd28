// The facts that come from the record and not from anybody's words: checks, failed commands and to-dos.
import { basename } from "node:path/posix";
import { clip, oneLine } from "../events/clip.ts";
import { ofKind, type Recorded, type Todo } from "../events/event.ts";
import { plural } from "../events/wording.ts";
import { type Candidate, ESSENTIAL } from "./line.ts";
import { changesAfter, describeRun, type Run, supersedes } from "./runs.ts";
import { changedFiles, type Turn } from "./turns.ts";

const RECENT_TURNS = 2;
const OVERTAKING_RUNS = 2;
const CHECKS_SHOWN = 6;
const LAST_COMMANDS_SHOWN = 2;
const FUTILE_COMMANDS_SHOWN = 3;
const ABANDONING_TURNS = 3;
const LAST_FILES_SHOWN = 4;
const OPEN_TODOS_SHOWN = 12;

/** Keeps these lines after the git state and the files. */
const FIRST_ORDER = 1000;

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

/** The runs whose results still stand. */
export function standing(runs: Run[], events: readonly Recorded[], turns: Turn[]): Run[] {
  // Each turn has its prompt as well as its events.
  const firstRecent =
    events.length - turns.slice(-RECENT_TURNS).reduce((count, turn) => count + turn.events.length + 1, 0);
  return runs.filter((run, at) => {
    const after = runs.slice(at + 1);
    return !after.some((later) => supersedes(later, run)) && !isOvertaken(run, after, events, run.index >= firstRecent);
  });
}

/** `runs` are those that still stand. */
export function runLines(runs: Run[], events: readonly Recorded[], last: Turn | undefined): Candidate[] {
  const inLastTurn = new Set(last?.events);
  const line = (run: Run, text: string, weight: number, section: Candidate["section"] = "state"): Candidate => ({
    section,
    order: FIRST_ORDER + run.index,
    text,
    weight,
  });

  const checks = runs.filter((run) => run.checks.length > 0).reverse();
  const checkLines = checks.slice(0, CHECKS_SHOWN).map((run, at) => {
    const changed = changesAfter(run, events);
    const isEcho =
      run.result === "failed" &&
      run.detail !== "" &&
      checks.slice(at + 1, CHECKS_SHOWN).some(({ detail }) => detail === run.detail);
    const told = describeRun(isEcho ? { ...run, detail: "the same error" } : run);
    const text = changed ? `${told.replace(/\.$/, "")}. After this run, ${changed} changed.` : told;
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
      // A slip in an earlier turn was got round some other way. A package or a release that failed is worth knowing.
      if (!isRecent && !/\b(?:install|add|get|download|upgrade|update|publish|deploy|push|migrate)\b/.test(run.shown))
        return [];
      return latest.includes(run) && last?.ending !== "done"
        ? line(run, describeRun(run), ESSENTIAL)
        : line(
            run,
            isRecent ? describeRun(run) : `In an earlier turn, ${describeRun(run)}`,
            isRecent ? 8 : 1.2,
            "failed",
          );
    }
    if (!latest.includes(run) || /\bgit (?:commit|push)/.test(run.shown)) return [];
    const printed = clip(oneLine(run.event.output.split("\n").at(-1) ?? "").replace(/^\(.*no output\)$/, ""), 120);
    return line(
      run,
      run.event.exit === null && !printed ? describeRun(run) : `Ran \`${run.shown}\`${printed && `: ${printed}`}`,
      4,
    );
  });
  return [...checkLines, ...otherLines];
}

/** What was done about a failure that stands, between its first sighting and its last. */
export function futileLines(failures: Run[], allRuns: Run[], last: Turn | undefined): Candidate[] {
  const runs = allRuns.filter(({ event, shown }) => last?.events.includes(event) && !/^(?:git|gh) /.test(shown));
  const failure = failures.findLast(({ result, detail }) => result === "failed" && detail !== "");
  const first = runs.find(({ result, detail }) => result === "failed" && detail === failure?.detail);
  if (!failure || !first) return [];
  const tried = runs.filter(
    ({ index, result, shown }) =>
      index > first.index && index < failure.index && result !== "failed" && shown !== failure.shown,
  );
  const commands = [...new Set(tried.map(({ shown }) => `\`${shown}\``))].slice(-FUTILE_COMMANDS_SHOWN);
  const text = `Running ${commands.join(", ")} did not help: \`${failure.shown}\` still failed the same way.`;
  return commands.length > 0 ? [{ section: "failed", order: FIRST_ORDER + failure.index + 0.5, weight: 8, text }] : [];
}

/** Narration says what the agent meant to do. Where a turn broke off, this says how far that got. */
export function aftermathLines(last: Turn | undefined, runs: Run[]): Candidate[] {
  const spoke = last?.events.findLastIndex(({ kind }) => kind === "reply") ?? -1;
  if (!last || last.ending === "done" || spoke < 0) return [];
  const later = last.events.slice(spoke + 1);
  const files = changedFiles(later)
    .slice(0, LAST_FILES_SHOWN)
    .map((path) => basename(path));
  const commands = runs.filter(({ event }) => later.includes(event)).length;
  const did = [
    files.length > 0 && `changed ${files.join(", ")}`,
    commands > 0 && `ran ${plural(commands, "command")} (see State)`,
  ].filter(Boolean);
  const text = did.length > 0 ? `(It then ${did.join(" and ")}.)` : "(It changed nothing after that.)";
  return [{ section: "last", order: Number.MAX_SAFE_INTEGER, weight: ESSENTIAL, text }];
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

/** A list that went untouched through later work has been abandoned, not left undone. */
export function todoLines(events: readonly Recorded[], turns: Turn[]): Candidate[] {
  const since = turns.slice(turns.findLastIndex((turn) => ofKind(turn.events, "todos").length > 0) + 1);
  const finished = since.filter(({ ending }) => ending === "done");
  const isOvertaken = finished.some((turn) => turn.request?.isSubstantive && changedFiles(turn.events).length > 0);
  if (isOvertaken || finished.length > ABANDONING_TURNS) return [];
  const todos = todosOf(events);
  const changed = changedFiles(events.slice(events.findLastIndex(({ kind }) => kind === "todos"))).length;
  const open = todos.filter(({ status }) => status === "pending" || status === "active").slice(0, OPEN_TODOS_SHOWN);
  const done = todos.filter(({ status }) => status === "done");
  const lead =
    since.length > 0 || turns.at(-1)?.ending === "done"
      ? "Not ticked off on its to-do list:"
      : changed > 1
        ? `To do, as listed before ${changed} files changed:`
        : "To do:";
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
