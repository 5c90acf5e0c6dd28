/** One simple command of a shell line, and the operator that follows it. */
export interface Step {
  words: string[];
  text: string;
  operator: "" | ";" | "&" | "&&" | "||" | "|";
}

const TOKEN = /(&&|\|\||\|&?|;|\n|&(?!>))|(?:"(?:[^"\\]|\\[\s\S])*"?|'[^']*'?|\\[\s\S]?|[<>]&|&>|[^\s;&|"'\\])+/g;

/** Words that stand before the program: assignments, wrappers and their durations, and shell keywords. */
const PREAMBLE = /^(?:\w+=|(?:sudo|time|env|exec|command|nohup|timeout|do|then|else|if|\d+[sm]?|[({!])$)/;

/** Splits a shell line well enough to tell what ran. It expands nothing. */
export function stepsOf(line: string): Step[] {
  const steps: Step[] = [];
  let words: string[] = [];
  const close = (operator: Step["operator"]): void => {
    const program = words.findIndex((word) => !PREAMBLE.test(word));
    if (program >= 0 && !words[program]?.startsWith("#")) {
      steps.push({ words: words.slice(program).map(unquoted), text: words.join(" "), operator });
    }
    words = [];
  };
  for (const [token, operator] of line.matchAll(TOKEN)) {
    if (operator) close(operator === "\n" ? ";" : operator === "|&" ? "|" : (operator as Step["operator"]));
    else if (token !== "\\\n") words.push(token);
  }
  close("");
  return steps;
}

const unquoted = (word: string): string => word.replace(/^[("']+|["')]{1,3}$/g, "");

export const programOf = ({ words: [first = ""] }: Step): string => first.slice(first.lastIndexOf("/") + 1);

const VIEWERS =
  /^(?:cat|bat|head|tail|less|more|nl|sed|awk|cut|jq|yq|[ef]?grep|rg|ag|diff|xxd|od|hexdump|strings|base64|printenv|type|Get-Content|Select-String)$/;

function showsContents(step: Step): boolean {
  const program = programOf(step);
  if (program === "git") return step.words.some((word) => /^(?:diff|show|blame|grep|cat-file|-p|--patch)$/.test(word));
  return program === "gh" ? step.words.includes("diff") : VIEWERS.test(program);
}

/** Whether a line prints files or diffs. A viewer at the end of a pipe only filters what came before it. */
export const printsFiles = (steps: Step[]): boolean =>
  steps.length === 0 || steps.some((step, index) => steps[index - 1]?.operator !== "|" && showsContents(step));

/** A here-document is a file's contents or a script. Only a commit's or pull request's first line is kept. */
export function withoutHereDocuments(command: string): string {
  if (!command.includes("<<")) return command;
  const kept: string[] = [];
  let open: { end: string; linesToKeep: number } | undefined;
  for (const line of command.split("\n")) {
    if (!open) {
      kept.push(line);
      const end = /(?:^|[^<])<<-? ?\\?["']?([A-Za-z_]\w*)/.exec(line)?.[1];
      if (end) open = { end, linesToKeep: /\b(?:git|gh) /.test(line) && !/\bapply\b/.test(line) ? 1 : 0 };
    } else if (line.trim() === open.end) open = undefined;
    else if (open.linesToKeep-- > 0) kept.push(line);
  }
  return kept.join("\n");
}
