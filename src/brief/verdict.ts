// What one command's record says about how it went. Exit codes decide. Where a pipe hid the code, only a runner's
// own count or a compiler's diagnostic does, and failing that the result is unknown.
import { clip, oneLine } from "../events/clip.ts";
import { CAUSE, FAILED_TEST, TALLY, TROUBLE } from "../events/output-lines.ts";
import type { Evidence } from "./exit-code.ts";

const DETAIL_MAX_BYTES = 200;
const NAMES_SHOWN = 3;
const FAILED_TALLY =
  /\b[1-9]\d* (?:tests? )?(?:fail|error|issue|problem)(?!.* 0 remaining)|(?:Failures|Errors): [1-9]|\bfail [1-9]|FAIL|^Failed!|Some tests failed/;
const DIAGNOSTIC =
  /\berror(?: [A-Z]{2,3}\d+|\[\w+\]):|^(?:vet: )?\S+\.go:\d+:\d+: |^\S+:\d+:\d+: (?:fatal )?error: |^\d+:\d+ +error /;

/** How go, and the tools that run scripts, end a run that failed. */
const GAVE_UP =
  /^FAIL$|\bERROR task failed|^npm (?:ERR!|error) |^ELIFECYCLE |^g?make(?:\[\d+\])?: \*\*\* |^error(?::| Command) .*(?:exit(?:ed with)? code [1-9]|test failed|could not compile)/;

/** Stamped with a time or a process id: something that the program under test logged. */
const LOG_LINE = /^\[\d+[:\]-]|^\d{4}[-/]\d\d[-/]\d\d/;

/** Its name may speak of errors. */
const PASSED_TEST = /^(?:ok \d+ |[✓✔] |\(pass\) |--- PASS: )/;

/** The count of one Maven module or .NET project. */
const MODULE_PASSED = /Tests run: (\d+), Failures: 0, Errors: 0, Skipped: \d+$|^Passed!.* Total: +(\d+)/;

const GO_LOG = /^\w+\.go:\d+: /;

type Result = "passed" | "failed" | "unknown";

export interface Verdict {
  result: Result;
  /** The count of a pass. The failing tests and the error line of a failure. */
  detail: string;
}

const sum = (counts: string[]): number => counts.reduce((total, count) => total + Number(count), 0);

/** Runners that count each package or binary by itself. */
function countOf(tallies: string[], isTail = false): string {
  const packages = new Set(tallies.flatMap((line) => /^ok\s+(\S+)/.exec(line)?.[1] ?? [])).size;
  if (packages > 0 && tallies.every((line) => line.endsWith("[no tests to run]"))) return "compiled, but ran no tests";
  // The excerpt of a long listing has only its end.
  if (packages > 1)
    return `${packages}${isTail || packages >= 10 || tallies.join("").length > 700 ? "+" : ""} packages ok`;
  const binaries = tallies.flatMap((line) => /^test result: ok\. (\d+)/.exec(line)?.[1] ?? []);
  if (binaries.length > 1) return `${sum(binaries)}${isTail ? "+" : ""} passed`;
  const modules = tallies.flatMap((line) => MODULE_PASSED.exec(line)?.slice(1).find(Boolean) ?? []);
  if (modules.length > 1) return `${sum(modules)}+ tests run`;
  const counts = tallies.filter((line) => /^\d+ (?:pass|fail)$|^[#ℹ] /.test(line));
  const line = counts.length > 0 ? counts.join(", ") : (tallies.findLast((tally) => /\d/.test(tally)) ?? "");
  return oneLine(line.replace(/^=+ | =+$|^\[\w+\] /g, ""));
}

export function errorLineOf(lines: string[]): string | undefined {
  // Noise can come before the failure. Where a runner marks it, its cause comes after.
  const mark = Math.max(
    ...[FAILED_TEST, /^\d+ failing/].map((pattern) => lines.findIndex((line) => pattern.test(line))),
  );
  const after = lines.slice(mark + 1);
  const prose = (after.some((line) => CAUSE.test(line) && !FAILED_TEST.test(line)) ? after : lines).filter(
    (line) => !FAILED_TEST.test(line) && !TALLY.test(line) && !PASSED_TEST.test(line),
  );
  // The two sides must be of one comparison: "Expected length" goes with "Received length".
  const sides = prose.map((line) => /^(?:(expected|left)|received|actual|got|right)( \w+)?:/i.exec(line));
  const pair = sides.findIndex(
    (side, at) => side?.[1] && sides[at + 1] && !sides[at + 1]?.[1] && sides[at + 1]?.[2] === side[2],
  );
  if (pair >= 0) return prose.slice(pair, pair + 2).join(", ");
  // A compiler's first error explains the rest, and so does a test's. Otherwise the fatal one comes last.
  const causes = prose.filter((line) => CAUSE.test(line) && !LOG_LINE.test(line));
  const ordered = mark >= 0 && !causes.some((line) => GO_LOG.test(line)) ? causes : causes.toReversed();
  return (
    causes.find((line) => DIAGNOSTIC.test(line)) ??
    causes.find((line) => /\bSIG[A-Z]{3,4}\b/.test(line)) ??
    ordered.find((line) => TROUBLE.test(line) || /Error|Exception|expect|\b(?:want|should|got)\b/.test(line)) ??
    // A verbose go test logs its progress in the form of its errors.
    (causes.filter((line) => GO_LOG.test(line)).length > 1 ? undefined : ordered[0]) ??
    prose.find((line) => TROUBLE.test(line) && !LOG_LINE.test(line) && !/ code E?\w+$|^FAIL$|:$/.test(line))
  );
}

/** The code did not compile, whichever command found that out. */
export const isCompileError = ({ result, detail }: Verdict): boolean => result === "failed" && DIAGNOSTIC.test(detail);

function failureOf(lines: string[], tallies: string[]): string {
  const tests = lines.flatMap(
    (line) =>
      FAILED_TEST.exec(line)
        ?.slice(1)
        .find(Boolean)
        ?.replace(/ [[(]?[\d.]+ ?m?s[\])]?$/, "") ?? [],
  );
  const named = tests.filter(
    (name, index) => !tests.some((other, at) => at !== index && other.includes(name) && (other !== name || at < index)),
  );
  const count = tallies.findLast(
    (line) => FAILED_TALLY.test(line) && /\d/.test(line) && !line.includes("FAIL\t") && !line.includes("BUILD"),
  );
  // A runner that we do not know, or a whole file that failed to load. With no count it may be any script's message,
  // which is quoted whole.
  if (named.length === 0) {
    named.push(...lines.flatMap((line) => /^FAIL(?:ED)?:? +(\S.*)/.exec(line)?.[count ? 1 : 0] ?? []));
  }
  const isBlind = count && named.length === 0 && !/error|issue|problem/i.test(count);
  // Beside a count of failed tests that names none, an error line may be any noise from the run.
  const error =
    (isBlind ? errorLineOf(lines.filter((line) => /assert|expect/i.test(line))) : errorLineOf(lines)) ??
    (named.length === 0 && !count ? lines.at(-1) : undefined);
  // A bare "Error:" has its message on the next line.
  const message = /^\w+:$/.test(error ?? "") ? ` ${lines[lines.indexOf(error ?? "") + 1] ?? ""}` : "";
  // An excerpt keeps only the first few names.
  const mayBeMore = tests.length >= NAMES_SHOWN && !count;
  const parts = [
    named.slice(0, NAMES_SHOWN).join(", "),
    error && !named.some((name) => name.includes(error.replace(/^FAIL\S* +/, ""))) ? error + message : "",
  ];
  const told = parts
    .filter(Boolean)
    .map((part) => clip(oneLine(part).replace(/:$/, ""), DETAIL_MAX_BYTES))
    // The error may be any one test's.
    .join(named.length > 1 || mayBeMore ? `${mayBeMore ? " and perhaps more" : ""}; one of the errors: ` : ": ");
  const isOneOfMany = !count && new Set(lines.filter((line) => DIAGNOSTIC.test(line))).size > 1;
  return [told, count && `(${countOf([count])})`, isOneOfMany && "(and more errors)"].filter(Boolean).join(" ");
}

/** The count of tests that all passed, on a line that failed for another reason. */
export function passedTestsIn(output: string): string {
  const lines = output.split("\n");
  const tests = lines.filter((line) => TALLY.test(line) && !/^(?:✖|Found|\d+ (?:issue|error))/.test(line));
  return lines.some((line) => FAILED_TEST.test(line)) || tests.some((line) => FAILED_TALLY.test(line))
    ? ""
    : countOf(tests);
}

export function verdictOf(output: string, { exit, isOutputWhole, isTail }: Evidence): Verdict {
  const lines = output.split("\n").filter(Boolean);
  const tallies = lines.filter((line) => TALLY.test(line));
  const showsFailure =
    tallies.some((line) => FAILED_TALLY.test(line)) ||
    lines.some((line) => FAILED_TEST.test(line) || DIAGNOSTIC.test(line) || GAVE_UP.test(line));
  const byOutput: Result = showsFailure ? "failed" : tallies.length > 0 && isOutputWhole ? "passed" : "unknown";
  const result = exit === null ? byOutput : exit === 0 ? "passed" : "failed";
  return { result, detail: result === "failed" ? failureOf(lines, tallies) : countOf(tallies, isTail) };
}
