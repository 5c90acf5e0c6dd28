// What the wiki keeps of a session, by the same extraction as the brief.
import type { Recorded } from "../events/event.ts";
import { agentLines } from "./agent-lines.ts";
import { gitLines } from "./git-state.ts";
import { layOut } from "./layout.ts";
import { outlineOf } from "./outline.ts";
import { type Run, runsOf, supersedes } from "./runs.ts";
import { setAside } from "./set-aside.ts";
import { inFull, statementsOf } from "./statements.ts";
import { changedFiles, turnsOf } from "./turns.ts";
import { userLines } from "./user-lines.ts";
import { errorLineOf } from "./verdict.ts";
import { givesReason, says } from "./words.ts";

const SUMMARY_MAX_BYTES = 8000;
/** Beyond this much other work, there is no telling what fixed an error. */
const FIX_MAX_FILES = 4;
const FIX_MAX_COMMANDS = 3;

/** The sections of the session's brief, as Markdown. */
export function sessionSummary(events: readonly Recorded[]): string {
  const { lines, git } = outlineOf(events);
  const history = gitLines(git, undefined, 0).map((text, order) => ({ section: "state" as const, text, order }));
  return layOut([...history, ...lines], SUMMARY_MAX_BYTES).text.replace(/\n## /g, "\n\n## ");
}

/** What the user chose, and what the agent said it had settled on, oldest first. */
export function decisionsOf(events: readonly Recorded[]): string[] {
  // A brief keeps the last turn's words in their own order. Here it is sorted like any other.
  const turns = turnsOf(events).map((turn) => ({ ...turn, age: turn.age + 1 }));
  return [
    ...userLines(turns),
    ...agentLines(turns, { isFailing: false, hindsight: new Map(), aside: setAside(events) }, turns.length + 1),
  ]
    .filter(({ section }) => section === "decided")
    .sort((a, b) => Number(a.group) - Number(b.group))
    .map(inFull);
}

/** An error, and what made it go away. */
export interface Gotcha {
  command: string;
  error: string;
  /** The excerpt that `error` is a line of. */
  output: string;
  /** What was done between the last failure and the pass. */
  files: string[];
  commands: string[];
  /** The agent's explanation, if it gave one. */
  explanation?: string;
  /** When it passed. */
  at: number;
}

/** The line by which a failure is recognised. */
export const errorOf = (output: string): string | undefined => errorLineOf(output.split("\n"));

function gotchaOf(failure: Run, pass: Run, runs: Run[], events: readonly Recorded[]): Gotcha[] {
  const error = errorOf(failure.event.output);
  const between = events.slice(failure.index + 1, pass.index);
  const files = changedFiles(between);
  const acted = runs.filter(
    (run) => run.index > failure.index && run.index < pass.index && run.checks.length === 0 && run.result !== "failed",
  );
  const commands = [
    ...acted,
    ...(pass.shown === failure.shown || (pass.checks.length > 0 && files.length + acted.length > 0) ? [] : [pass]),
  ].map(({ shown }) => shown);
  if (
    !error ||
    files.length + commands.length === 0 ||
    files.length > FIX_MAX_FILES ||
    commands.length > FIX_MAX_COMMANDS
  )
    return [];
  const next = events[pass.index + 1];
  const said = [...between, ...(next ? [next] : [])]
    .flatMap((event) => (event.kind === "reply" ? statementsOf(event.text) : []))
    .map(({ text }) => text)
    .filter((text) => !says("passClaim", text) || givesReason(text));
  const explanation = said.find((text) => givesReason(text)) ?? said.find((text) => !says("intent", text));
  return [
    { command: failure.shown, error, output: failure.event.output, files, commands, explanation, at: pass.event.at },
  ];
}

/** Each failure whose very next run passed, after something was done about it. */
export function gotchasOf(events: readonly Recorded[]): Gotcha[] {
  const runs = runsOf(events);
  return runs.flatMap((run, at) => {
    const next = run.result === "failed" ? runs.slice(at + 1).find((later) => supersedes(later, run)) : undefined;
    return next?.result === "passed" ? gotchaOf(run, next, runs, events) : [];
  });
}

export function describeFix({ files, commands, explanation }: Gotcha): string {
  const done = [
    files.length > 0 && `changing ${files.join(", ")}`,
    commands.length > 0 && `running ${commands.map((command) => `\`${command}\``).join(", ")}`,
  ];
  return `It passed after ${done.filter(Boolean).join(" and ")}.${explanation ? ` The agent said: ${explanation}` : ""}`;
}
