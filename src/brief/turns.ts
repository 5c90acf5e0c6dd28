// A thread as a list of requests, each with what came of it.
import { byteLength } from "../events/clip.ts";
import { isWork, ofKind, type Recorded, type StopReason } from "../events/event.ts";
import { stepsOf } from "../events/shell.ts";
import { withoutOptions } from "./choices.ts";
import { changesByShell, isLook } from "./effects.ts";
import { onlyContinues, type Request, requestOf } from "./request.ts";
import { introduces, sentencesOf } from "./sentences.ts";
import { type Statement, statementsOf } from "./statements.ts";
import { says, saysAny } from "./words.ts";

const NARRATION_MAX_BYTES = 300;
/** How far back an "option B" may reach. */
export const REPLIES_REFERRED_TO = 3;
const NOD_MAX_BYTES = 30;
/** What a "yes" or a "/commit" adds to the age of the turns before it. */
const MINOR_TURN_AGE = 0.3;
const SCRATCH_FILE = /^(?:\/private)?\/tmp\/[^/]+$|\/\.claude\/plans\//;

export interface Turn {
  request?: Request;
  /** Of the event that made the request. */
  promptId?: string;
  events: Recorded[];
  /** The reply that closed it. */
  closing?: Recorded & { kind: "reply" };
  /** The closing reply's statements, less any options that the next request turned down. */
  statements: Statement[];
  /** 0 for the last turn, and 1 more for each later one that asked for something new. */
  age: number;
  /** `open` when it simply breaks off. */
  ending: StopReason | "open";
  /** It changed files, by an edit or through the shell. */
  didWork?: boolean;
  /** A reply closed it, or closed a turn that the user added to it while the agent was at work. */
  isAnswered?: boolean;
  /** The user cut it short or objected, came back with the output of a failure, or had the same files changed again. */
  sequel?: "correction" | "failure" | "rework";
  /** The user cut it short in order to call it off, or to say that it was wrong. */
  isCalledOff?: boolean;
  /** A later turn changed or committed files. */
  isOvertaken?: boolean;
}

/** Not every transcript says whether a reply ended its turn. One that did not tells what comes next. */
function announcesWork(reply: string, { events }: Turn, isLast: boolean): boolean {
  if (introduces(reply) || /(?:^|\n)#{2,6} .+$/.test(reply)) return true;
  const isMidWork =
    byteLength(reply) <= NARRATION_MAX_BYTES && events.some(({ kind }) => kind === "command" || kind === "tool");
  return isLast && isMidWork && says("nextMove", sentencesOf(reply).at(-1) ?? "");
}

function closingOf(told: Recorded[], turn: Turn, isLast: boolean): Turn["closing"] {
  const final = told.at(-1);
  const isDone = final?.kind === "stop" && final.reason === "done";
  // A command can be logged after the reply that ended its turn.
  const last = isDone ? told.findLast(({ kind }) => kind !== "stop" && kind !== "command") : final;
  if (last?.kind !== "reply") return undefined;
  if (!last.interim) return isDone || !announcesWork(last.text, turn, isLast) ? last : undefined;
  // What was taken for narration closed its turn after all, if the turn's end or the next prompt came straight after it.
  const nothingFollowed = isDone ? last === told.at(-2) : !isLast;
  return nothingFollowed && !announcesWork(last.text, turn, true) ? last : undefined;
}

function close(turn: Turn, isLast: boolean): void {
  const told = turn.events.filter((event) => (isWork(event) && event.kind !== "report") || event.kind === "stop");
  const final = told.at(-1);
  turn.closing = closingOf(told, turn, isLast);
  turn.ending =
    final?.kind === "stop"
      ? final.reason
      : turn.closing || final?.kind === "handover" || (final?.kind === "plan" && !isLast)
        ? "done"
        : "open";
  turn.statements = turn.closing ? statementsOf(turn.closing.text) : [];
  turn.isAnswered = turn.ending === "done";
  turn.didWork = changedFiles(turn.events).length > 0 || turn.events.some(changesByShell);
  // What followed an "ok" shows that it was a go-ahead.
  if (turn.request?.isIdle && turn.didWork) turn.request.isIdle = false;
}

/** A commit that failed, or that has not returned, may not have been made. */
export const commits = (event: Recorded): boolean =>
  event.kind === "command" &&
  event.command.includes("git commit") &&
  (event.exit === 0 || (event.exit === null && event.output !== ""));

function sequelOf({ ending, events }: Turn, { request, events: next }: Turn): Turn["sequel"] {
  if (ending === "interrupted" || says("objection", request?.thoughts[0] ?? "")) return "correction";
  if (request?.showsFailure) return "failure";
  const [changed, again] = [changedFiles(events), changedFiles(next)];
  return changed.length > 0 && changed.every((path) => again.includes(path)) ? "rework" : undefined;
}

const isNod = (event: Recorded): boolean =>
  event.kind === "command"
    ? stepsOf(event.command).every(isLook)
    : event.kind === "reply" && byteLength(event.text) <= NOD_MAX_BYTES;

export function turnsOf(events: readonly Recorded[]): Turn[] {
  const turns: Turn[] = [];
  const replies: Statement[][] = [];
  let turn: Turn = { age: 0, events: [], statements: [], ending: "open" };
  const finish = (isLast: boolean): void => {
    close(turn, isLast);
    if (turn.request || turn.events.some((event) => isWork(event) || event.kind === "compaction")) turns.push(turn);
  };
  for (const event of events) {
    if (event.kind !== "prompt") turn.events.push(event);
    // "Continue" asks for nothing new, so the turn before it goes on.
    else if (onlyContinues(event.text) && turn.request) turn.events.push(event);
    else {
      finish(false);
      const previous = turns.at(-1);
      replies.unshift(previous?.statements ?? []);
      const request = requestOf(event.text, replies.slice(0, REPLIES_REFERRED_TO));
      const chooses = request.choice || request.references?.some(({ picks, distance }) => picks && distance === 0);
      if (previous && chooses) previous.statements = withoutOptions(previous.statements);
      turn = { age: 0, promptId: event.id, request, events: [], statements: [], ending: "open" };
    }
  }
  finish(true);
  // An "ok" that led to no more than a nod leaves the turn before it as the last.
  if (turns.length > 1 && turn.request?.isIdle && turn.events.filter(isWork).every(isNod)) turns.pop();
  for (let at = turns.length - 2; at >= 0; at--) {
    const [earlier, later] = turns.slice(at) as [Turn, Turn];
    earlier.age = later.age + (later.request?.isSubstantive && later.events.some(isWork) ? 1 : MINOR_TURN_AGE);
    earlier.isOvertaken = later.isOvertaken || later.didWork || later.events.some(commits);
    earlier.isAnswered ||= later.isAnswered && earlier.ending === "open";
    earlier.sequel = sequelOf(earlier, later);
    earlier.isCalledOff =
      earlier.ending === "interrupted" &&
      later.request?.thoughts.slice(0, 2).some((thought) => saysAny(["objection", "withdrawal"], thought));
  }
  // A slash command that led to nothing was a slip of the keyboard, unless the session broke off on it.
  return turns.filter(
    ({ request, events: own, ending }, at) =>
      !/^\/\S*$/.test(request?.thoughts.join() ?? "") ||
      own.some(isWork) ||
      turns.length === 1 ||
      (at === turns.length - 1 && ending !== "interrupted" && request?.thoughts[0] !== "/"),
  );
}

export const changedFiles = (events: readonly Recorded[]): string[] => [
  ...new Set(
    ofKind(events, "edit")
      .flatMap(({ paths }) => paths.filter((path) => !SCRATCH_FILE.test(path)))
      .reverse(),
  ),
];
