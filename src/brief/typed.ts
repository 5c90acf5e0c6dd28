// Tells what a person typed in a prompt from what they pasted into it.
import { CAUSE, FAILED_TEST, TALLY } from "../events/output-lines.ts";
import { errorLineOf } from "./verdict.ts";

/** Lines that a terminal, a log, a diff or a program produces, and a person does not. */
const MACHINE_LINE = new RegExp(
  [
    /^(?:\s{4,}|\t)(?![-*•] |\d+\. )/.source,
    /^\s*(?:[❯➜$%>│┃⎿⏺●✓✔✗╭╰┌└├]|\/\/|\/\*|@@|[+-]{3} |={3}|[+-] ?\d+ )/.source,
    /^\s*(?:\[[^\]\s]{1,40}\]|\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d|at \S+ ?\(|(?:INFO|WARN|WARNING|DEBUG|ERROR|PASS|FAIL)\b|Traceback|npm (?:ERR|error|warn|WARN))/
      .source,
    /^\s*(?:\w*(?:Error|Exception)|error|warning|fatal|panic)(?:\[\w+\])?:|^\s*\S+\.\w+[:(]\d+[:,]/.source,
    /^(?:---- .+ ----$|thread '.+' panicked|#\d+ [\d.]+ |Uncaught \w*Error|\w+(?:::\w+)+: |(?:DETAIL|HINT): |Caused by: )/
      .source,
    /^Node\.js v\d|^~\/\S*(?: \(\S+\))?$/.source,
    /^\s*[{[]{1,2}"|^.{0,20}\d\d:\d\d:\d\d|(?:\b[\w.]{1,30}=\S{1,80} ){2}\w{1,30}=|[\u2800-\u28ff\ue000-\uf8ff]/.source,
    /[{};]\s*$|^\s*[}\])]|^\s*<\/?\w+[ >]|^\s*"[^"]{1,60}":|─{4}|\S {6,}\S/.source,
  ].join("|"),
);

/** A screenshot or a file that was dropped on the prompt. */
const ATTACHMENT = /^['"]?[/~]\S*\/.*\.\w{2,4}['"]?$/;

const PASTE_MARK = "(pasted text)";

export interface Prompt {
  /** The person's own lines. */
  typed: string[];
  /** The same, with a mark where each paste stood. Without it, the words on either side would read as one. */
  marked: string[];
  /** The line of pasted output that says most. */
  gist?: string;
  showsFailure: boolean;
  /** Those of `typed` that do not run on from pasted output, and so are surely theirs. */
  own: string[];
}

/** A mark is no line of its own. It goes with the words before it, or else with those after. */
function withMarksJoined(lines: string[]): string[] {
  const [first, second, ...rest] = lines;
  if (first === PASTE_MARK) return second ? withMarksJoined([`${first} ${second}`, ...rest]) : [];
  return lines.flatMap((line, at) =>
    line === PASTE_MARK ? [] : lines[at + 1] === PASTE_MARK ? `${line} ${PASTE_MARK}` : line,
  );
}

export function readPrompt(text: string): Prompt {
  // One line that ends in a question is the person's, whatever it quotes.
  if (/^.{1,300}[?？]$/.test(text))
    return { typed: [text], marked: [text], own: MACHINE_LINE.test(text) ? [] : [text], showsFailure: false };
  const typed: string[] = [];
  const own: string[] = [];
  const marked: string[] = [];
  const pasted: string[] = [];
  const paste = (lines: string[]): void => {
    pasted.push(...lines);
    if (marked.at(-1) !== PASTE_MARK) marked.push(PASTE_MARK);
  };
  for (const [index, part] of text.split(/^[ \t]*(?:```|"""|<\/?pasted[\w-]*[^>\n]{0,80}>).*$/m).entries()) {
    if (index % 2 === 1) {
      paste(part.split("\n"));
      continue;
    }
    const blocks = part.trim().split(/\n(?:[ \t]*\n)+/);
    let inOutput = false;
    for (const [number, block] of blocks.entries()) {
      const lines = block
        .replace(/\[Image #\d+\] ?/g, "")
        .split("\n")
        .filter((line) => line.trim() && line !== "[…]" && !ATTACHMENT.test(line.slice(0, 400)));
      const machine = lines.map(
        (line) => MACHINE_LINE.test(line.slice(0, 400)) || FAILED_TEST.test(line) || TALLY.test(line),
      );
      // Output runs from its first such line to its last, and on through any short lines that follow.
      // Output has blank lines of its own. What a person adds after it comes last.
      const goesOn: boolean = inOutput && (number < blocks.length - 1 || machine.at(-1) === true);
      const first: number = goesOn ? 0 : machine.indexOf(true);
      let last = machine.lastIndexOf(true);
      if (goesOn || (first >= 0 && lines.length - last > 2)) last = lines.length - 1;
      inOutput = first >= 0 && last === lines.length - 1;
      for (const [at, line] of lines.entries()) {
        if (first >= 0 && at >= first && at <= last) paste([line.trim()]);
        else for (const kept of [typed, marked]) kept.push(line.trim());
        if (first < 0 || at < first) own.push(line.trim());
      }
    }
  }
  const lines = pasted.map((line) =>
    line
      .trim()
      .replace(/^\[[^\]\s]{1,40}\]\s+/, "")
      .slice(0, 400),
  );
  const test = lines.find((line) => FAILED_TEST.test(line));
  const cause = test ? errorLineOf(lines) : lines.find((line) => CAUSE.test(line));
  const gist = [test, cause].filter(Boolean).join(" ") || lines.findLast((line) => TALLY.test(line));
  return {
    typed,
    // The gist speaks for a paste that ends the prompt.
    marked: withMarksJoined(gist && marked.at(-1) === PASTE_MARK ? marked.slice(0, -1) : marked),
    gist: gist ?? (typed.length === 0 ? lines.find(Boolean) : undefined),
    showsFailure: Boolean(test ?? cause),
    own,
  };
}
