// What a brief says about commands. All of it comes from the record, and none from anybody's words.
import { clip, oneLine } from "../events/clip.ts";
import type { Recorded } from "../events/event.ts";
import { programOf, stepsOf } from "../events/shell.ts";
import { covers } from "./checks.ts";
import { isLook } from "./effects.ts";
import { type Candidate, ESSENTIAL, type Section } from "./line.ts";
import { changesAfter, compiles, describeRun, type Run } from "./runs.ts";
import { leftInStash } from "./stash.ts";
import { commits, type Turn } from "./turns.ts";
import { errorLineOf, isCompileError } from "./verdict.ts";
import { says } from "./words.ts";

const CHECKS_SHOWN = 6;
const CHECKS_ESSENTIAL = 4;
const LAST_COMMANDS_SHOWN = 2;
const FUTILE_COMMANDS_SHOWN = 3;
const PRINTED_MAX_BYTES = 120;
/** Keeps these lines after the git state and the files. */
const FIRST_ORDER = 1000;
/** A slip in an earlier turn was got round some other way. A package or a release that failed is still worth knowing. */
const FAILS_LASTINGLY = /\b(?:install|add|get|upgrade|publish|deploy|push|migrate)\b/;
const FIXES = /\b(?:fmt|format|gofmt -w|\w+Apply)(?![\w:-])|--(?:fix|write|autocorrect)\b|:fix\b/;
const ONLY_SELECTS = /^(?:head|tail|tee|cat|[ef]?grep|rg)$/;
/** A line that opens with a bracket is git's own, and quotes the commit's subject. */
const HOOK_PASSED = /^(?!\[).*\bchecks passed\b/i;

const lineOf = (run: Run, section: Section, weight: number, text = describeRun(run)): Candidate => ({
  section,
  order: FIRST_ORDER + run.index,
  text,
  weight,
});

/** Changes that are taken back by hand, between turns, leave no edit on record. */
function isUndoneAfter({ index }: Run, events: readonly Recorded[]): boolean {
  const nextTurn = events.findIndex(({ kind }, at) => at > index && kind === "prompt");
  return (
    nextTurn >= 0 &&
    events
      .slice(nextTurn)
      .some((event) => (event.kind === "reply" || event.kind === "prompt") && says("undone", event.text))
  );
}

/** What has run since a failure and bears on it, without covering all that it ran. */
function partialPass(failure: Run, later: Run[]): string | undefined {
  const passes = later.filter(({ result, checks }) => result === "passed" && checks.length > 0);
  if (isCompileError(failure) && passes.some(compiles)) return "the code compiled";
  const part = passes.findLast(({ checks }) =>
    failure.checks.some((own) => checks.some((check) => covers(check, own))),
  );
  if (part) return `\`${part.shown}\` passed`;
  const wasFixed = later.some(({ result, event }) => result !== "failed" && FIXES.test(event.command));
  if (wasFixed && failure.checks.some(({ kind }) => kind === "lint")) return "a formatter or fixer ran";
  const isTest = ({ checks }: Run): boolean => checks.some(({ kind }) => kind === "test");
  if (!isTest(failure)) return undefined;
  if (passes.some(isTest)) return "other test runs passed, which may or may not cover it";
  return later.some((run) => isTest(run) && run.result === "unknown") ? "some tests ran again" : undefined;
}

/** What makes a result less than the last word. */
function withSequel(told: string, run: Run, runs: Run[], events: readonly Recorded[]): string {
  const changed = changesAfter(run, events);
  const since = [
    changed && `${changed} changed`,
    leftInStash(events).includes(run.event) && "the work that it ran on was stashed",
    run.result === "passed" && isUndoneAfter(run, events) && "there was word of a revert",
    run.result === "failed" && partialPass(run, runs.slice(runs.indexOf(run) + 1)),
  ].filter(Boolean);
  return since.length > 0 ? `${told.replace(/\.$/, "")}. After this run, ${since.join("; ")}.` : told;
}

/** The latest result of each test, build and linter. One from before the last turn says which it is from. */
export function checkLines(current: Run[], runs: Run[], events: readonly Recorded[], turns: Turn[]): Candidate[] {
  const latestFirst = current.filter((run) => run.checks.length > 0).reverse();
  return latestFirst.slice(0, CHECKS_SHOWN).map((run, at) => {
    const later = latestFirst.slice(0, at);
    const failed = run.result === "failed";
    const isEcho = failed && run.detail !== "" && later.some(({ detail }) => detail === run.detail);
    const told = describeRun(isEcho ? { ...run, detail: "the same error as below" } : run);
    const isLatestOfKind = !later.some(({ checks }) => checks[0]?.kind === run.checks[0]?.kind);
    const weight = at < CHECKS_ESSENTIAL && (failed || isLatestOfKind) ? ESSENTIAL : 3;
    const turn = turns
      .slice(0, -1)
      .findIndex(({ promptId, events: own }) => promptId === run.event.id || own.includes(run.event));
    return { ...lineOf(run, "state", weight, withSequel(told, run, runs, events)), turn: turn < 0 ? undefined : turn };
  });
}

/** The checks that a repository's hook ran for the last commit. */
export function hookLines(runs: Run[], events: readonly Recorded[]): Candidate[] {
  const run = runs.findLast(({ event }) => commits(event));
  if (run?.result !== "passed" || run.checks.length > 0) return [];
  const printed = run.detail || run.event.output.split("\n").findLast((line) => HOOK_PASSED.test(line));
  const told = printed && `The last commit's hook printed "${clip(printed, PRINTED_MAX_BYTES)}"`;
  return told ? [lineOf(run, "state", 6, withSequel(told, run, runs, events))] : [];
}

function describeSuccess(run: Run): string {
  const { command, exit, output } = run.event;
  const steps = stepsOf(command);
  const source = steps.findLast((_, at) => steps[at - 1]?.operator !== "|");
  // After a last step that only looks, or that reworks what is piped to it, the output's end is that step's.
  const isReworked =
    source && steps.slice(steps.indexOf(source) + 1).some((step) => !ONLY_SELECTS.test(programOf(step)));
  const lines = source && (isLook(source) || isReworked) ? [] : output.split("\n");
  // A command may report trouble and still succeed.
  const printed = clip(
    oneLine(errorLineOf(lines) ?? lines.at(-1) ?? "").replace(/^\(.*no output\)$/, ""),
    PRINTED_MAX_BYTES,
  );
  return exit === null && !printed ? describeRun(run) : `Ran \`${run.shown}\`${printed && `: ${printed}`}`;
}

/** Any other command that failed, and the last few where nothing else says what was going on. */
export function commandLines(current: Run[], events: readonly Recorded[], last: Turn | undefined): Candidate[] {
  const inLastTurn = new Set(last?.events);
  const isDone = last?.ending === "done";
  const others = current.filter(({ checks }) => checks.length === 0);
  const isAccountedFor = isDone && others.length < current.length;
  const latest = isAccountedFor ? [] : others.filter(({ event }) => inLastTurn.has(event)).slice(-LAST_COMMANDS_SHOWN);
  return others.flatMap((run) => {
    if (run.result !== "failed") {
      const isShown = latest.includes(run) && !/\bgit (?:commit|push)/.test(run.shown);
      return isShown ? lineOf(run, "state", 4, describeSuccess(run)) : [];
    }
    const told = (): string => withSequel(describeRun(run), run, [], events);
    if (latest.includes(run) && !isDone) return lineOf(run, "state", ESSENTIAL, told());
    if (inLastTurn.has(run.event)) return lineOf(run, "failed", 8, told());
    return FAILS_LASTINGLY.test(run.shown) ? lineOf(run, "failed", 1.2, `In an earlier turn, ${describeRun(run)}`) : [];
  });
}

/** What was done about a failure that stands, between its first sighting and its last. */
export function futileLines(failures: Run[], allRuns: Run[], last: Turn | undefined): Candidate[] {
  const runs = allRuns.filter(({ event, shown }) => last?.events.includes(event) && !/^(?:git|gh) /.test(shown));
  const failure = failures.findLast(({ result, detail }) => result === "failed" && detail !== "");
  const first = runs.find(({ result, detail }) => result === "failed" && detail === failure?.detail);
  if (!failure || !first) return [];
  const tried = runs.filter(
    ({ index, result, checks }) =>
      index > first.index && index < failure.index && result !== "failed" && checks.length === 0,
  );
  const commands = [...new Set(tried.map(({ shown }) => `\`${shown}\``))].slice(-FUTILE_COMMANDS_SHOWN);
  const text = `Running ${commands.join(", ")} did not help: \`${failure.shown}\` still failed the same way.`;
  return commands.length > 0 ? [{ section: "failed", order: FIRST_ORDER + failure.index + 0.5, weight: 8, text }] : [];
}
