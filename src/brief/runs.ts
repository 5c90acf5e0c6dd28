// The commands of a thread, and which of their results still stand.
import { clip, oneLine } from "../events/clip.ts";
import type { Recorded } from "../events/event.ts";
import { excerpt } from "../events/excerpt.ts";
import { printsFiles, programOf, type Step, stepsOf } from "../events/shell.ts";
import { plural } from "../events/wording.ts";
import { errorLineOf, type Verdict, verdictOf } from "./verdict.ts";

const COMMAND_MAX_BYTES = 150;
/** As in `npx tsx cart.test.ts`. */
const SCRIPT_MAX_POSITION = 2;
const LOOKS =
  /^(?:cd|pushd|popd|ls|find|fd|tree|pwd|echo|printf|wc|which|whereis|stat|file|du|df|date|sleep|test|\[|true|export|set|source|ps|pgrep|lsof|sort|uniq|tr|tee|xargs|for|done|fi|while|open|code|mkdir|touch)$/;
const GIT_LOOKS =
  /^(?:status|log|diff|show|branch|rev-parse|rev-list|merge-base|remote|ls-\w+|blame|fetch|config|tag|describe|add|grep)$/;
const REWRITES =
  /^(?:mv|rm|cp|patch|sed .*-i|perl -\w*i|git (?:mv|rm|apply|merge |rebase|pull|restore|reset --hard|revert|cherry-pick|stash(?! list)|checkout (?!-b)))|^(?:cat|echo|printf) .*> ?(?!\/tmp|\/dev|&)\S/;

const KINDS = {
  test: /(?:^|[:/_.-])(?:tests?|specs?|e2e)(?:$|[:_.-])|^(?:jest|vitest|mocha|pytest|rspec|phpunit|unittest|ctest|tox|nextest|gotestsum|verify)$/,
  lint: /lint|^(?:vet|clippy|ruff|rubocop|biome|flake8)$|^(?:fmt|format):check$/,
  build: /^(?:build|compile|assemble|package)(?:$|:)/,
  check: /^(?:check|type-?check)(?:$|[:-])|^(?:tsc|tsgo|mypy|pyright)$/,
};
type Kind = keyof typeof KINDS;

export interface Run extends Verdict {
  event: Recorded & { kind: "command" };
  /** Its place among the thread's events. */
  index: number;
  /** The part of the line that matters. */
  shown: string;
  /** Its first words, which it shares with another try at the same thing. */
  opening: string;
  /** The tests, builds and linters on the line. Empty for any other command. */
  checks: Check[];
  isMasked: boolean;
  isPasted: boolean;
}

interface Check {
  kind: Kind;
  /** The folder, and the words up to the one that gave its kind, such as `go test`. */
  runner: string;
  /** The files, packages and test names that narrow it. */
  selectors: string[];
}

const rewrites = ({ text }: Step): boolean => REWRITES.test(text.replace(/^xargs (?:-\S+ )*/, ""));

function isLook(step: Step): boolean {
  const program = programOf(step);
  if (rewrites(step)) return false;
  if (program === "git")
    return GIT_LOOKS.test(step.words.find((word, at) => at > 0 && /^[a-z][a-z-]+$/.test(word)) ?? "");
  if (program === "gh") return step.words.some((word) => /^(?:view|list|diff|status|api|checks)$/.test(word));
  return (
    LOOKS.test(program) || printsFiles([step]) || step.words.some((word) => /^(?:--help|--version|version)$/.test(word))
  );
}

const withoutRedirections = (words: string[]): string[] =>
  words.filter((word, at) => !/^(?:\d|&)?[<>]/.test(word) && !/^(?:\d|&)?>>?$/.test(words[at - 1] ?? ""));

function checkOf(step: Step, folder: string): Check | undefined {
  const words = withoutRedirections([programOf(step), ...step.words.slice(1)]);
  if (
    /^(?:git|gh|sed|perl|chmod|curl|gofmt)$/.test(words[0] ?? "") ||
    rewrites(step) ||
    words.some((word) => /^(?:install|add|i|-e|-c)$/.test(word) && words[0] !== "mvn")
  )
    return undefined;
  for (const [at, word] of words.slice(0, 5).entries()) {
    const written = at === 0 ? (step.words[0] ?? "").replace(/.*bin\//, "") : word;
    // A file counts only when it is what runs, and is then one part of what a task runner would do.
    const isScript = /[/.]/.test(written);
    const name = written.split("/").slice(-2).join("/");
    const kind = (Object.keys(KINDS) as Kind[]).find((candidate) => KINDS[candidate].test(name));
    if (!kind || word.startsWith("-") || (isScript && at > SCRIPT_MAX_POSITION)) continue;
    const selectors = words
      .slice(isScript ? at : at + 1)
      .filter((rest) => !/^-|^(?:\.\/\.\.\.|\.|run|\d+\w?)$/.test(rest));
    return { kind, runner: [folder, ...words.slice(0, at + 1).filter((part) => part !== "run")].join(" "), selectors };
  }
  const isBuild =
    /^(?:make|ninja|mvnw?|gradlew?)$/.test(words[0] ?? "") &&
    words.every((word, at) => at === 0 || /^-|^(?:all|install)$/.test(word));
  return isBuild ? { kind: "build", runner: `${folder} ${words[0]}`, selectors: [] } : undefined;
}

function runOf(event: Run["event"], index: number, isPasted = false): Run | undefined {
  const steps = stepsOf(event.command);
  const acting = steps.filter((step, at) => (steps[at - 1]?.operator !== "|" || rewrites(step)) && !isLook(step));
  if (acting.length === 0) return undefined;
  const folder = steps.find((step) => programOf(step) === "cd")?.words[1]?.replace(/^\.\/?/, "") ?? "";
  const checking = acting.filter((step) => checkOf(step, folder));
  const subject = steps.indexOf(checking[0] ?? (acting[0] as Step));
  const handsOn = (step: Step): boolean =>
    step.operator === "&&" || (step.operator === "|" && event.command.includes("pipefail"));
  const isMasked =
    isPasted || steps.slice(subject, -1).some((step) => !handsOn(step)) || steps.at(-1)?.operator === "&";
  const verdict = verdictOf(event, isMasked);
  // In `fmt && test`, a failure may belong to either.
  const named = checking.length > 0 && (verdict.result === "passed" || isMasked) ? checking : acting;
  const texts = named.map(({ text }) => text.replace(/ 2>&1| 2>\/dev\/null/g, "").replace(/^env |\b\w+=\/\S+ /g, ""));
  const shown = clip(oneLine([...(folder ? [`cd ${folder}`] : []), ...texts].join(" && ")), COMMAND_MAX_BYTES);
  return {
    ...verdict,
    event,
    index,
    shown,
    opening: openingOf(shown),
    isMasked,
    isPasted,
    checks: checking.flatMap((step) => checkOf(step, folder) ?? []),
  };
}

/** A check that the user ran in their own terminal and pasted. It counts only if its output gives a verdict. */
function pastedRunOf({ id, at, text }: Recorded & { kind: "prompt" }, index: number): Run | undefined {
  const pasted = /^[❯$%] (.{1,300})\n/m.exec(text);
  if (!pasted?.[1]) return undefined;
  const output = excerpt(text.slice(pasted.index + pasted[0].length), { exit: null, printedFiles: false });
  const run = runOf({ kind: "command", id, at, command: pasted[1], exit: 0, output }, index, true);
  return run && run.checks.length > 0 && run.result !== "unknown" ? run : undefined;
}

/** Every command that did more than look around. */
export const runsOf = (events: readonly Recorded[]): Run[] =>
  events.flatMap((event, index) => {
    if (event.kind === "prompt") return pastedRunOf(event, index) ?? [];
    return event.kind === "command" ? (runOf(event, index) ?? []) : [];
  });

/** Whether `later` ran at least what `earlier` did. A whole suite covers any part of one, whatever runs it. */
function covers(later: Check, earlier: Check): boolean {
  if (later.kind !== earlier.kind) return false;
  if (later.selectors.length === 0)
    return later.runner === earlier.runner || (earlier.selectors.length > 0 && !later.runner.includes(":"));
  return (
    later.runner === earlier.runner &&
    earlier.selectors.length > 0 &&
    later.selectors.every((selector) => earlier.selectors.includes(selector))
  );
}

const openingOf = (shown: string): string =>
  shown
    .replace(/^cd \S+ && /, "")
    .split(" ")
    .slice(0, /\b(?:install|add|get|run)\b/.test(shown) ? 3 : 2)
    .join(" ");

const isCutShort = ({ result, event }: Run): boolean => result === "unknown" && event.exit === null && !event.output;

export function supersedes(later: Run, earlier: Run): boolean {
  // One that was cut short says nothing new.
  if (later.index <= earlier.index || (isCutShort(later) && !isCutShort(earlier))) return false;
  if (
    earlier.result === "failed" &&
    later.result === "passed" &&
    earlier.detail.includes("CONFLICT") &&
    /\bgit (?:commit|\w+ --(?:continue|abort))/.test(later.shown)
  )
    return true;
  if (earlier.checks.length === 0)
    return later.shown === earlier.shown || (later.result !== "failed" && later.shown.includes(earlier.opening));
  return earlier.checks.every((check) => later.checks.some((other) => covers(other, check)));
}

/** What changed on disk after a run, in words. */
export function changesAfter({ index }: Run, events: readonly Recorded[]): string | undefined {
  const later = events.slice(index + 1);
  const files = [...new Set(later.flatMap((event) => (event.kind === "edit" ? event.paths : [])))];
  if (files.length > 2) return plural(files.length, "file");
  if (files.length > 0) return files.map((path) => path.replace(/.*\//, "")).join(" and ");
  const wasRewritten = later.some((event) => event.kind === "command" && stepsOf(event.command).some(rewrites));
  return wasRewritten ? "files" : undefined;
}

export function describeRun({ shown, result, detail, isMasked, isPasted, event: { exit, output } }: Run): string {
  const command = `\`${shown}\`${isPasted ? ", run by the user," : ""}`;
  const suffix = detail && `: ${detail}`;
  if (result === "failed") return `${command} FAILED${exit && !isMasked ? ` (exit ${exit})` : ""}${suffix}`;
  if (result === "passed") return `${command} passed${suffix}`;
  if (exit === null) return `${command}: result unknown${detail ? `; it printed "${detail}"` : ""}`;
  const error = errorLineOf(output.split("\n"));
  return `${command}: exit code hidden by the rest of its line; ${error ? `it printed "${error}"` : "it printed no errors"}`;
}
