// Whether a step of a shell line only looks around, or rewrites files.
import type { Event } from "../events/event.ts";
import { printsFiles, programOf, type Step, stepsOf } from "../events/shell.ts";

const LOOKS =
  /^(?:cd|pushd|popd|ls|find|fd|tree|pwd|echo|printf|wc|which|whereis|stat|file|du|df|date|sleep|test|\[|true|export|set|source|ps|pgrep|lsof|sort|uniq|tr|tee|xargs|for|done|fi|while|open|code|mkdir|touch)$/;
const GIT_LOOKS =
  /^(?:status|log|diff|show|branch|rev-parse|rev-list|merge-base|remote|ls-\w+|blame|fetch|config|tag|describe|add|grep)$/;
const REWRITES =
  /^(?:(?:mv|rm|cp|patch) |sed (?:.* )?(?:-[a-zA-Z]?i|--in-place)|perl -\w*i|git (?:mv|rm|apply|merge |rebase|pull|restore|reset --hard|revert|cherry-pick|checkout (?!-b)))|^(?:cat|echo|printf) .*> ?(?!\/tmp|\/dev|&)\S/;
/** Spares most lines from being split into steps. */
const MAY_REWRITE = /\b(?:mv|rm|cp|patch|sed|perl|git|cat|echo|printf) /;
const OUTSIDE = /^(?:(?:\/private)?\/tmp\/|(?:~|\$HOME)\/\.)/;

export const rewrites = ({ text }: Step): boolean => REWRITES.test(text.replace(/^xargs (?:-\S+ )*/, ""));

/** A line that rewrites files, and not only ones outside the project. */
export const rewritesProject = (command: string): boolean =>
  MAY_REWRITE.test(command) &&
  stepsOf(command).some((step) => rewrites(step) && !OUTSIDE.test(step.words.at(-1) ?? ""));

export const changesByShell = (event: Event): boolean =>
  event.kind === "command" && event.exit === 0 && rewritesProject(event.command);

export function isLook(step: Step): boolean {
  const program = programOf(step);
  if (rewrites(step)) return false;
  if (program === "git")
    return GIT_LOOKS.test(step.words.find((word, at) => at > 0 && /^[a-z][a-z-]+$/.test(word)) ?? "");
  // It passes on another step's code.
  if (program === "exit") return step.text.includes("$");
  if (program === "go" && /^(?:env|list|doc)$/.test(step.words[1] ?? "")) return true;
  if (program === "gh") return step.words.some((word) => /^(?:view|list|diff|status|api|checks)$/.test(word));
  const onlyLists = step.words.some((word) =>
    /^(?:version|--?(?:help|version|list|listTests|collect-only|co))$/.test(word),
  );
  return LOOKS.test(program) || printsFiles([step]) || onlyLists;
}
