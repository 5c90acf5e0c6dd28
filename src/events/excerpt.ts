import { byteLength, clip } from "./clip.ts";
import { CAUSE, FAILED_TEST, TALLY, TROUBLE, VERSION_CONTROL } from "./output-lines.ts";

const LINE_MAX_BYTES = 220;
const EXCERPT_MAX_BYTES = 1000;
const CLOSING_LINES = 3;

/** Code frames, stack frames and diff hunks: all are file contents, or as good as. */
const SOURCE_LINE = /^(?:>? ?\d+ {0,9}[|│]|[|│^]|at \S+|@@ |diff --git |[+-]{3} [ab/]|\d+[\t→:])/;

/** Each pattern costs a hook the time to compile it, so none is tried that cannot matter. */
interface Circumstances {
  exit: number | null;
  printedFiles: boolean;
  /** Every step of the line is known to have succeeded, so there is no failure to explain. */
  succeeded?: boolean;
  mayUseGit?: boolean;
}

/**
 * The few lines of a command's redacted output that say how it went, in their own order.
 * When the command printed files, only lines in a runner's or git's own format are kept.
 */
export function excerpt(output: string, { exit, printedFiles, succeeded, mayUseGit = true }: Circumstances): string {
  const lines = output
    .split("\n")
    .map((line) => line.trim().slice(0, LINE_MAX_BYTES + 1))
    .filter(Boolean);
  // Mocha marks a failing test with nothing but a number, and gives the causes after its count.
  const mochaCount = succeeded ? -1 : lines.findIndex((line) => /^\d+ failing/.test(line));
  for (let index = 0; index < mochaCount; index++) lines[index] = (lines[index] ?? "").replace(/^\d+\) /, "✗ ");
  const chosen = new Map<number, string>();
  let room = EXCERPT_MAX_BYTES;
  const take = (count: number, from: number | "end", pattern?: RegExp): void => {
    for (let step = 0, left = count; step < lines.length && left > 0; step++) {
      const index = from !== "end" ? from + step : lines.length - 1 - step;
      const line = lines[index];
      if (line === undefined) return;
      if (pattern ? !pattern.test(line) : SOURCE_LINE.test(line)) continue;
      if (pattern !== TALLY && pattern !== FAILED_TEST && SOURCE_LINE.test(line)) continue;
      left--;
      const kept = clip(line, LINE_MAX_BYTES);
      if (chosen.has(index) || byteLength(kept) >= room) continue;
      chosen.set(index, kept);
      room -= byteLength(kept) + 1;
    }
  };

  if (!succeeded) take(3, 0, FAILED_TEST);
  const failed = exit !== 0 || chosen.size > 0;
  take(3, "end", TALLY);
  if (!succeeded && !printedFiles) {
    const firstFailure = Math.max(
      mochaCount,
      lines.findIndex((line) => FAILED_TEST.test(line)),
    );
    if (firstFailure >= 0) take(3, firstFailure, CAUSE);
    take(1, "end", CAUSE);
    take(4, 0, CAUSE);
  }
  if (failed && printedFiles) take(1, "end", /^[\w.-]+: .*(?:No such file|not found|denied)/);
  if (mayUseGit) take(3, "end", VERSION_CONTROL);
  take(12, "end", TALLY);
  if (!printedFiles) {
    if (failed) take(2, 0, TROUBLE);
    take(CLOSING_LINES, "end");
  }
  return [...chosen]
    .sort(([a], [b]) => a - b)
    .map(([, line]) => line)
    .join("\n");
}
