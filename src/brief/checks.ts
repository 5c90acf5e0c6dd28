// The tests, builds and linters that a step of a shell line runs, and whether one run covers another.
import { programOf, type Step } from "../events/shell.ts";
import { rewrites } from "./effects.ts";

/** As in `npx tsx cart.test.ts`. */
const SCRIPT_MAX_POSITION = 2;
const SCRATCH = /^(?:\/private)?\/tmp\/[^/]+$/;

const KINDS = {
  test: /(?:^|[:/_.-])(?:tests?|specs?|e2e)(?:$|[:_.-])|^(?:jest|vitest|mocha|pytest|rspec|phpunit|unittest|ctest|tox|nextest|gotestsum|bats|verify)$|[a-z]Test$/,
  lint: /lint|^(?:vet|clippy|ruff|rubocop|biome|flake8|shellcheck|analyze)$|[a-z]Check$|^(?:fmt|format):check$/,
  build: /^(?:build|compile|assemble|package)(?:$|:)/,
  check: /^(?:check|type-?check)(?:$|[:-])|^(?:(?:vue-)?tsc|tsgo|svelte-check|mypy|pyright)$/,
};
type Kind = keyof typeof KINDS;

/** Words that only find or start the program. */
const LAUNCHER = /^(?:npx|bunx|python[\d.]*|-m|uv|poetry|pipenv|bundle|exec|run|--)$/;
/** Arguments that change how a run looks or how fast it is. Any other may leave tests out. */
const NEUTRAL =
  /^(?:\.\/\.\.\.|\.|--|run|\d+\w?|-[qvxsB]+|-r|-j\d*|-n|auto|--?(?:verbose|quiet|fix|write|(?:output-)?format|silent|(?:no-?)?colors?|reporter|tb|console|count|timeout|race|cover|coverage|run$|ci|noEmit|pretty|runInBand|no-header|no-fail-fast|continue|no-daemon|all|workspace|all-targets|all-features|locked|offline|watch=false|watchAll=false)(?:=.*)?)$/;
const TAKES_STYLE = /^--(?:(?:output-)?format|reporter|tb|console)$/;
const PACKAGE_MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
const JAVASCRIPT_TOOL = /^(?:node|jest|vitest|mocha|eslint|biome|tsc|tsgo)$/;
/** These take any number of tasks, so a further plain word adds to a run and does not narrow it. */
const RUNS_TASKS = /^(?:make|mvnw?|gradlew?)$/;
const WORKSPACE = /^(?:--filter|-F|--workspace)$/;
const TASK_RUNNER = /^(?:make|just|mise|task|rake)$/;

export interface Check {
  kind: Kind;
  folder: string;
  /** The words up to the one that gave its kind, such as `go test`. */
  runner: string[];
  /** The files, packages, test names and flags that narrow it. */
  selectors: string[];
}

const withoutRedirections = (words: string[]): string[] =>
  words.filter((word, at) => !/^(?:\d|&)?[<>]/.test(word) && !/^(?:\d|&)?>>?$/.test(words[at - 1] ?? ""));

/** Less what only starts the program, as in `docker compose run ci pnpm exec`. The workspace that it named comes last. */
function withoutLauncher(words: string[]): string[] {
  const flag = words.findIndex(
    (word, at) => WORKSPACE.test(word) && words.slice(0, at).some((one) => PACKAGE_MANAGER.test(one)),
  );
  const rest = flag < 0 ? words : words.toSpliced(flag, 2);
  const start = rest.findLastIndex((word) => /^(?:exec|npx|bunx)$/.test(word)) + 1;
  return [...rest.slice(start), ...(flag < 0 ? [] : words.slice(flag + 1, flag + 2))];
}

/** The tests, builds and linters that a step runs. */
export function checksOf(step: Step, folder: string): Check[] {
  const words = withoutLauncher(withoutRedirections([programOf(step), ...step.words.slice(1)]));
  const isTask = (word: string, at: number): boolean =>
    at > 0 &&
    /^[\w:][\w:-]*$/.test(word) &&
    (NEUTRAL.test(words[at - 1] ?? "") || !words[at - 1]?.startsWith("-")) &&
    words[at - 1] !== "-x";
  const tasks = RUNS_TASKS.test(words[0] ?? "") ? words.filter(isTask) : [];
  const lines =
    tasks.length > 1 ? tasks.map((task) => words.filter((word) => word === task || !tasks.includes(word))) : [words];
  return lines.flatMap((line) => checkOf(step, line, folder) ?? []);
}

function checkOf(step: Step, words: string[], folder: string): Check | undefined {
  const [program = ""] = words;
  const isOtherWork = !program.startsWith("mvn") && words.some((word) => /^(?:install|add|i|-e|-c)$/.test(word));
  // A program that merely ran, or one that was put together for a look at something, has not passed.
  if ((/^(?:go|cargo)$/.test(program) && words[1] === "run") || SCRATCH.test(step.words[0] ?? "")) return undefined;
  if (/^(?:git|gh|sed|perl|chmod|curl|gofmt)$/.test(program) || rewrites(step) || isOtherWork) return undefined;
  const narrowing = (from: number): string[] =>
    words
      .slice(from)
      .filter((_, at, all) => !TAKES_STYLE.test(all[at - 1] ?? ""))
      .filter((word, at, all) => !NEUTRAL.test(word) || (word === "-x" && /^[a-z]/.test(all[at + 1] ?? "")));

  if (program === "node" && words.includes("--test"))
    return { kind: "test", folder, runner: ["node"], selectors: narrowing(1).filter((word) => word !== "--test") };
  for (const [at, word] of words.slice(0, 5).entries()) {
    const written = at === 0 && word === programOf(step) ? (step.words[0] ?? "").replace(/.*bin\//, "") : word;
    // A file counts only when it is what runs, and is then one part of what a task runner would do.
    const isScript = /[/.]/.test(written);
    const name = written.split("/").slice(-2).join("/");
    const kind = (Object.keys(KINDS) as Kind[]).find((candidate) => KINDS[candidate].test(name));
    if (!kind || word.startsWith("-") || (isScript && at > SCRIPT_MAX_POSITION)) continue;
    const before = words.slice(0, at + 1).filter((part) => !LAUNCHER.test(part));
    const runner =
      JAVASCRIPT_TOOL.test(word) || word === "pytest" ? [word] : before.filter((part) => !part.startsWith("-"));
    const flags = before.filter((part) => part.startsWith("-") && !NEUTRAL.test(part));
    return { kind, folder, runner, selectors: [...flags, ...narrowing(isScript ? at : at + 1)] };
  }
  if (words.filter((word) => !LAUNCHER.test(word)).join() === "rake")
    return { kind: "test", folder, runner: ["rake"], selectors: [] };
  const isBuild =
    /^(?:make|ninja|mvnw?|gradlew?)$/.test(program) &&
    words.slice(1).every((word) => /^-|^(?:all|install)$/.test(word));
  return isBuild ? { kind: "build", folder, runner: [program], selectors: [] } : undefined;
}

/** A project's plain `test` task is taken to run its test tool. A task such as `test:e2e` is another suite. */
function runsSame({ runner: later }: Check, { runner: earlier }: Check): boolean {
  const [[a = "", aTask = ""], [b = "", bTask = ""]] = [later, earlier];
  if (later.join() === earlier.join() || (PACKAGE_MANAGER.test(a) && PACKAGE_MANAGER.test(b) && aTask === bTask))
    return true;
  if (`${aTask}${bTask}`.includes(":")) return false;
  const isWrapped = (manager: string, tool: string) => PACKAGE_MANAGER.test(manager) && JAVASCRIPT_TOOL.test(tool);
  return isWrapped(a, b) || isWrapped(b, a) || (TASK_RUNNER.test(a) && !TASK_RUNNER.test(b));
}

/** Whether `later` ran at least what `earlier` did. */
export function covers(later: Check, earlier: Check): boolean {
  if (later.kind !== earlier.kind || !runsSame(later, earlier)) return false;
  if (later.folder !== earlier.folder)
    return later.folder === "" && later.selectors.length === 0 && earlier.selectors.length > 0;
  return later.selectors.every((selector) => earlier.selectors.includes(selector));
}
