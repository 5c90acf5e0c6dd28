// The commands of a thread, each with its result.
import { clip, oneLine } from "../events/clip.ts";
import type { Recorded } from "../events/event.ts";
import { excerpt } from "../events/excerpt.ts";
import { programOf, type Step, stepsOf } from "../events/shell.ts";
import { type Check, checksOf, covers } from "./checks.ts";
import { isLook, rewrites, rewritesProject } from "./effects.ts";
import { type Evidence, evidenceOf } from "./exit-code.ts";
import { changesIn } from "./file-lines.ts";
import { isLeftForLater, stashMoveOf } from "./stash.ts";
import { errorLineOf, passedTestsIn, type Verdict, verdictOf } from "./verdict.ts";

const COMMAND_MAX_BYTES = 150;
const SOUNDS_FINAL =
  /^all |\b(?:(?:0|no) (?:issues|errors|offenses|problems)|pass|succe|clean|built|compiled|aborted|cancel|warning)|^Finished `/i;
/** Maven and Gradle give one verdict on all that they ran, so no filter can have hidden a failure beside it. */
const BUILD_SUCCESS = /^(?:\[INFO\] )?BUILD SUCCESS/m;

export interface Run extends Verdict, Evidence {
  event: Recorded & { kind: "command" };
  /** Its place among the thread's events. */
  index: number;
  /** The part of the line that matters. */
  shown: string;
  /** Its first words, which it shares with another try at the same thing. */
  opening: string;
  /** The tests, builds and linters on the line. Empty for any other command. */
  checks: Check[];
  isPasted: boolean;
}

const openingOf = (shown: string): string =>
  shown
    .replace(/^cd \S+ && /, "")
    .split(" ")
    .slice(0, /\b(?:install|add|get|run)\b/.test(shown) ? 3 : 2)
    .join(" ");

function runOf(event: Run["event"], steps: Step[], index: number, isPasted = false): Run | undefined {
  const acting = steps.filter((step, at) => (steps[at - 1]?.operator !== "|" || rewrites(step)) && !isLook(step));
  if (!acting[0]) return undefined;
  const folder = steps.find((step) => programOf(step) === "cd")?.words[1]?.replace(/^\.\/?/, "") ?? "";
  // Both its output and its code were thrown away, so what the line shows is another step's.
  const isMuted = ({ text, operator }: Step): boolean =>
    operator === ";" && /(?<!2)> ?\/dev\/null/.test(text) && !event.command.includes("$?");
  const audible = acting.filter((step) => !isMuted(step) || step === acting.at(-1));
  const checksByStep = audible.map((step) => checksOf(step, folder));
  const checking = audible.filter((_, at) => checksByStep[at]?.[0]);
  const found = evidenceOf(event, steps, checking.length > 0 ? checking : acting);
  const isOutputWhole = found.isOutputWhole || (checking.length === 1 && BUILD_SUCCESS.test(event.output));
  const evidence = { ...found, isOutputWhole, exit: isPasted ? null : found.exit };
  // In `fmt && test`, a failure may belong to either.
  const named = checking.length > 0 && !evidence.exit ? checking : acting;
  // The end of a pipe means nothing without its start.
  const withSources = (step: Step): string => {
    const before = steps[steps.indexOf(step) - 1];
    return before?.operator === "|" ? `… | ${step.text}` : step.text;
  };
  const texts = named.map((step) =>
    withSources(step)
      .replace(/ \d?> ?\S+/g, "")
      .replace(/^(?:env|do|then) |\b\w+=\/\S+ /g, ""),
  );
  const last = steps.findLastIndex((step) => named.includes(step));
  const isChain = steps.every((step, at) => at >= last || step.operator !== ";");
  const shown = clip(
    oneLine(`${folder && `cd ${folder} && `}${texts.join(isChain ? " && " : "; ")}`),
    COMMAND_MAX_BYTES,
  );
  return {
    ...evidence,
    ...verdictOf(event.output, evidence),
    event,
    index,
    shown,
    opening: openingOf(shown),
    isPasted,
    checks: checksByStep.flat(),
  };
}

/** A check that the user ran in their own terminal and pasted. It counts only if its output gives a verdict. */
function pastedRunOf({ id, at, text }: Recorded & { kind: "prompt" }, index: number): Run | undefined {
  const pasted = /^[❯$%] (.{1,300})\n/m.exec(text);
  const command = pasted?.[1];
  if (!command) return undefined;
  const output = excerpt(text.slice(pasted.index + pasted[0].length), { exit: null, printedFiles: false });
  const run = runOf({ kind: "command", id, at, command, exit: 0, output }, stepsOf(command), index, true);
  return run && run.checks.length > 0 && run.result !== "unknown" ? run : undefined;
}

/** Every command that did more than look around. A check of the tree with the work stashed away says nothing of the work. */
export function runsOf(events: readonly Recorded[]): Run[] {
  let isStashed = false;
  return events.flatMap((event, index) => {
    if (event.kind === "edit" || event.kind === "prompt") isStashed = false;
    if (event.kind === "prompt") return pastedRunOf(event, index) ?? [];
    if (event.kind !== "command") return [];
    const steps = stepsOf(event.command);
    let checksStashed = false;
    for (const step of isStashed || event.command.includes("git stash") ? steps : []) {
      const move = stashMoveOf(step);
      if (move) isStashed = move === "away" && !isLeftForLater(events, index);
      else checksStashed ||= isStashed && !isLook(step) && checksOf(step, "").length > 0;
    }
    return checksStashed ? [] : (runOf(event, steps, index) ?? []);
  });
}

/** The first test that a failure names, or else the start of its error. */
export const culpritOf = ({ detail }: Run): string => detail.split(/[:,] /)[0] ?? "";

export const compiles = ({ checks }: Run): boolean => checks.some(({ kind }) => kind === "build" || kind === "check");

export const isPending = ({ result, event }: Run): boolean => result === "unknown" && event.exit === null;

export const isCutShort = (run: Run): boolean => isPending(run) && !run.event.output;

const concludesMerge = (later: Run, earlier: Run): boolean =>
  later.result === "passed" &&
  earlier.detail.includes("CONFLICT") &&
  /\bgit (?:commit|\w+ --(?:continue|abort))/.test(later.shown);

const pushesAgain = (later: Run, earlier: Run): boolean =>
  later.result !== "failed" &&
  /failed to push|rejected/.test(earlier.detail) &&
  /\bgit push\b/.test(later.event.command);

export function supersedes(later: Run, earlier: Run): boolean {
  // One that was cut short says nothing new.
  if (later.index <= earlier.index || (isCutShort(later) && !isCutShort(earlier))) return false;
  if (earlier.checks.length > 0)
    return earlier.checks.every((check) => later.checks.some((other) => covers(other, check)));
  return (
    later.shown === earlier.shown ||
    later.event.command.includes(earlier.event.command) ||
    (later.result !== "failed" && later.shown.includes(earlier.opening)) ||
    concludesMerge(later, earlier) ||
    pushesAgain(later, earlier)
  );
}

/** What changed on disk after a run, in words. */
export function changesAfter({ index }: Run, events: readonly Recorded[]): string | undefined {
  const later = events.slice(index + 1);
  // A command that failed may have got part of the way.
  const rewrote = (event: Recorded): boolean => event.kind === "command" && rewritesProject(event.command);
  return changesIn(later, events) ?? (later.some(rewrote) ? "files" : undefined);
}

/** What can be told of a run whose result cannot. A package manager echoes a script before it runs it. */
function glimpseOf(output: string, detail: string): string {
  const lines = output.split("\n");
  const last = lines.at(-1) ?? "";
  const shown = errorLineOf(lines) ?? (detail || lines.findLast((line) => SOUNDS_FINAL.test(line)));
  if (shown) return `; it showed "${clip(shown, COMMAND_MAX_BYTES)}"`;
  return /^[$>] /.test(last) ? `; nothing followed "${clip(last, COMMAND_MAX_BYTES)}"` : "";
}

export function describeRun({ shown, result, detail, exit, isPasted, event, checks }: Run): string {
  const command = `\`${shown}\`${isPasted ? ", run by the user," : ""}`;
  const suffix = detail && `: ${detail}`;
  const passed = result === "failed" && checks.length > 1 && passedTestsIn(event.output);
  const also = passed ? `; it also showed "${passed}"` : "";
  if (result === "failed") return `${command} FAILED${exit ? ` (exit ${exit})` : ""}${suffix}${also}`;
  if (result === "passed") return `${command} passed${suffix}`;
  return `${command}: result unknown${event.exit === null ? "" : " (exit code hidden)"}${glimpseOf(event.output, detail)}`;
}
