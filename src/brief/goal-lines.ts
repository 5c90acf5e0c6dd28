// The requests that say what a thread is for: the first, the one behind most of the work, and the latest.
import { byteLength, clip } from "../events/clip.ts";
import { lastingStatements } from "./lasting.ts";
import { type Candidate, ESSENTIAL } from "./line.ts";
import { isAsking, type Request } from "./request.ts";
import { isQuestion, joinSentences } from "./sentences.ts";
import { statementsOf } from "./statements.ts";
import { changedFiles, commits, type Turn } from "./turns.ts";
import { says } from "./words.ts";

const GOAL_MAX_BYTES = 520;
export const THOUGHT_MAX_BYTES = 600;
/** A longer reply to the agent's question sets a task of its own. */
const ASSENT_MAX_BYTES = 80;
const GIST_MAX_BYTES = 220;

const ENDINGS: Record<Turn["ending"], string> = {
  done: "answered",
  open: "NOT finished",
  interrupted: "NOT finished: the user interrupted it",
  limit: "NOT finished: stopped by a usage limit",
  error: "NOT finished: stopped by an error",
};

/** Of a turn that others have followed. */
export const statusOf = ({ isAnswered, ending }: Turn): string =>
  isAnswered ? "answered" : ending === "interrupted" ? "interrupted" : "no closing reply";

/** As many whole thoughts as fit. */
export function openingOf({ thoughts }: Request): string[] {
  let room = GOAL_MAX_BYTES;
  const end = thoughts.findIndex((thought, at) => {
    room -= byteLength(thought);
    return at > 0 && room < 0;
  });
  return thoughts.slice(0, end < 0 ? undefined : end).map((thought) => clip(thought, THOUGHT_MAX_BYTES));
}

/** Typed lines often lack a full stop, and would run together. */
export const joined = (thoughts: string[]): string =>
  joinSentences(
    thoughts.map((thought, at) =>
      at < thoughts.length - 1 && !/[.!?:,;。！？：、]$/.test(thought) ? `${thought} /` : thought,
    ),
  );

export function contextOf({ inReplyTo, choice, references = [], gist }: Request): string {
  if (choice) return ` (picking "${choice}"${inReplyTo ? ` for "${inReplyTo}"` : ""})`;
  const meanings = references.map(({ name, meaning }) => `${name} is the agent's "${meaning}"`);
  if (meanings.length > 0) return ` (${meanings.join("; ")})`;
  if (inReplyTo) return ` (replying to the agent's "${inReplyTo}")`;
  return gist ? ` (with pasted output that has: ${clip(gist, GIST_MAX_BYTES)})` : "";
}

export function quoted({ request, events: [next] }: Turn): string {
  if (!request) return "";
  const opening = openingOf(request);
  const plan =
    next?.kind === "plan" ? (/^#+ (.+)/m.exec(next.text)?.[1] ?? statementsOf(next.text)[0]?.text) : undefined;
  const words = joined([
    ...opening,
    ...(plan ? [plan] : []),
    ...(opening.length < request.thoughts.length ? ["…"] : []),
  ]);
  return `${words && `"${words}"`}${contextOf(request)}`.trim();
}

/** "Never use Redis. Auth is Cognito." bounds the work and asks for none. */
const onlyBounds = ({ thoughts }: Request): boolean =>
  thoughts.every((thought) => says("firm", thought) || lastingStatements(thought).length > 0) &&
  !says("request", thoughts.join(" "));

const statesTask = ({ request }: Turn): boolean =>
  Boolean(
    request?.isSubstantive &&
      (request.thoughts.length > 0 ? !onlyBounds(request) : request.gist) &&
      (!request.inReplyTo || byteLength(request.thoughts.join("")) > ASSENT_MAX_BYTES),
  );

/** Whether the work from here on is this request's, and no longer `owner`'s. */
function takesOver(turn: Turn, before: Turn | undefined, owner: Turn | undefined): boolean {
  // A prompt that came while the agent was at work only steers that work.
  if (before && before.ending !== "done" && changedFiles(before.events).length > 0) return false;
  if (statesTask(turn) || turn.request?.thoughts[0]?.startsWith("/")) return true;
  // A question asks for no changes. The offer that the user then accepted says what they were.
  const asked = owner?.request?.thoughts ?? [];
  return (
    asked.some(isQuestion) &&
    !says("request", asked.join(" ")) &&
    (turn.request?.inReplyTo !== undefined || turn.request?.isSubstantive === true)
  );
}

/** How many files each request was the first to change, with the "yes" and "A" turns that followed it. */
export function filesOpened(turns: Turn[]): number[] {
  const touched = new Set<string>();
  const counts = turns.map(() => 0);
  let owner = 0;
  for (const [index, turn] of turns.entries()) {
    if (takesOver(turn, turns[index - 1], turns[owner])) owner = index;
    counts[owner] =
      (counts[owner] ?? 0) + changedFiles(turn.events).filter((path) => !touched.has(path) && touched.add(path)).length;
  }
  return counts;
}

/** A question that was answered and changed nothing does not say what the work is. */
const isAside = ({ request, isAnswered, didWork }: Turn): boolean =>
  Boolean(request && isAsking(request) && isAnswered && !didWork);

/** How far a turn that broke off had got. */
function progressOf({ events, ending }: Turn): string {
  if (ending === "done") return "";
  const lastChange = events.findLast((event) => event.kind === "edit" || commits(event));
  if (lastChange?.kind === "command") return "; it had got as far as a commit";
  const planned = events.findLastIndex(({ kind }) => kind === "plan");
  if (planned <= 0) return "";
  return `; the plan is made${changedFiles(events.slice(planned)).length > 0 ? ", and work on it has begun" : ""}`;
}

/** The turns that the goal quotes, with their lines. `endsInFailure` says that a command of the last turn still fails. */
export function goalLines(turns: Turn[], endsInFailure: boolean): Map<Turn, Candidate> {
  // "Thanks" and "ok" ask for nothing.
  const latest =
    turns.findLast(({ request }) => request && !request.isIdle) ?? turns.findLast(({ request }) => request);
  const opened = filesOpened(turns);
  const most = Math.max(1, ...opened);
  const ending = (turn: Turn): string =>
    turn.ending === "done" && endsInFailure
      ? "answered, but see the failure in State"
      : ENDINGS[turn.ending] + progressOf(turn);
  const isLatestAside = latest !== undefined && isAside(latest);
  const labelled: [Turn | undefined, string][] = [
    [latest, `${turns.length > 1 ? "Latest request" : "Request"} (${latest && ending(latest)})`],
    [turns.find(({ request }) => request?.isSubstantive), "First request"],
    [turns.findLast(({ request, isCalledOff }, index) => request && !isCalledOff && opened[index] === most), "Then"],
    [turns.findLast((turn) => statesTask(turn) && !turn.isCalledOff && (!isLatestAside || turn.didWork)), "Later"],
  ];
  const lines = new Map<Turn, Candidate>();
  for (const [turn, label] of labelled) {
    if (!turn || lines.has(turn)) continue;
    const index = turns.indexOf(turn);
    // A reply that only asked a question has not dealt with the request.
    const goesOn =
      latest?.ending !== "done" &&
      turns[index + 1] === latest &&
      (turn.ending === "open" || (turn.ending === "done" && !turn.didWork));
    const text = `${label}${turn === latest || goesOn ? "" : ` (${statusOf(turn)})`}: ${quoted(turn)}`;
    lines.set(turn, { section: "goal", byUser: true, order: index, turn: index, weight: ESSENTIAL, text });
  }
  return lines;
}
