// A shell line has one exit code, which may belong to another of its steps.
import type { EventOf } from "../events/event.ts";
import { programOf, type Step } from "../events/shell.ts";

/** As in `(cd web && npm test && ls) | head`, where the pipe takes the code and output of every step. */
const PIPED_GROUP = /(?:[)}]|\b(?:done|fi))(?: \d?>\S+)* ?\|(?!\|)/;

/** How much a line tells about one of its steps. */
export interface Evidence {
  /** The step's own exit code, when the line gives it. */
  exit: number | null;
  /** Whether a failure would have shown in the output: it ran to its end, and nothing cut failures from it. */
  isOutputWhole: boolean;
  /** Only its end was printed. */
  isTail: boolean;
}

function hidesFailures(filter: Step): boolean {
  const program = programOf(filter);
  if (/^(?:[ef]?grep|rg)$/.test(program)) return !/fail|test result/i.test(filter.text) && !filter.words.includes("-v");
  return !/^(?:tail|tee|cat|sort|uniq)$/.test(program);
}

/** `subjects` are the steps that it is asked about, in order. */
export function evidenceOf({ command, exit, output }: EventOf<"command">, steps: Step[], subjects: Step[]): Evidence {
  const subject = steps.findIndex((step) => subjects.includes(step));
  const last = PIPED_GROUP.test(command) ? steps.length - 1 : steps.findLastIndex((step) => subjects.includes(step));
  const pipeEnd = steps.findIndex(({ operator }, at) => at >= last && operator !== "|");
  const keepsCode = ({ operator }: Step): boolean =>
    operator === "&&" || (operator === "|" && command.includes("pipefail"));
  const lost = steps.findIndex(
    (step, at) => at >= subject && !keepsCode(step) && (at < steps.length - 1 || step.operator === "&"),
  );
  const filters = steps.filter((_, at) => at > subject && at <= pipeEnd && steps[at - 1]?.operator === "|");
  const isOutputWhole = exit !== null && !filters.some(hidesFailures);
  const isTail = filters.some((filter) => programOf(filter) === "tail");
  // As in `tsc && git commit | tail`, which would have stopped at a failure.
  const wentOn =
    exit === 0 &&
    lost > last &&
    steps.slice(lost, -1).every(({ operator }) => /^(?:&&|\|)$/.test(operator)) &&
    steps.at(-1)?.operator !== "&";
  if (lost < 0 || wentOn) return { exit, isOutputWhole, isTail };

  // As in `npm test; echo "exit=$?"`.
  const [before, after] =
    steps[lost]?.operator === ";" ? (steps[lost + 1]?.words.slice(1).join(" ").split("$?") ?? []) : [];
  const stated =
    after === undefined
      ? undefined
      : new RegExp(`^${RegExp.escape(before ?? "")}(\\d+)${RegExp.escape(after)}$`, "m").exec(output)?.[1];
  return { exit: stated ? Number(stated) : null, isOutputWhole, isTail };
}
