// A thread as a list of requests, each with what came of it.
import { byteLength, clip, oneLine } from "../events/clip.ts";
import { isWork, ofKind, type Recorded, type StopReason } from "../events/event.ts";
import { endsInQuestion, introduces, isQuestion, joinSentences, sentencesOf, thoughtsOf } from "./sentences.ts";
import { type Statement, statementsOf, withoutEmphasis } from "./statements.ts";
import { readPrompt } from "./typed.ts";
import { hasNoWords, says, saysOnly, without } from "./words.ts";

const SHORT_REPLY_MAX_BYTES = 45;
const NARRATION_MAX_BYTES = 300;
const CONTEXT_MAX_BYTES = 260;
/** What a "yes" or a "/commit" adds to the age of the turns before it. */
const MINOR_TURN_AGE = 0.3;
const SCRATCH_FILE = /^(?:\/private)?\/tmp\/[^/]+$|\/\.claude\/plans\//;
const CHOICE =
  /^(?:(?:option|go with|let's (?:do|go with)|do|方案|案) ?)?\(?([a-h1-9])\)?(?:案|番)?(?: ?(?:please|で|でお願いします|にします|吧))?[.。!！]?$/i;

export interface Request {
  /** What the person typed, thought by thought. */
  thoughts: string[];
  /** Those that do not open a paragraph. */
  continuing?: Set<string>;
  /** Of output that they pasted. */
  gist?: string;
  showsFailure?: boolean;
  /** The agent's question or proposal, when the words mean nothing without it. */
  inReplyTo?: string;
  /** The option that a bare "A" or "2" picked. */
  choice?: string;
  /** It names something to do or answer, unlike "yes", "A" or a bare slash command. */
  isSubstantive: boolean;
  /** An "ok" or "thanks" that answers no question. */
  isIdle?: boolean;
}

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
  /** The user cut it short or objected, came back with the output of a failure, or had the same files changed again. */
  sequel?: "correction" | "failure" | "rework";
  /** A later turn changed or committed files. */
  isOvertaken?: boolean;
}

/** Whether a prompt only asks for earlier work to go on. */
export function onlyContinues(prompt: string): boolean {
  return prompt.length < 200 && says("proceed", prompt) && hasNoWords(without("padding", without("proceed", prompt)));
}

/** The question or offer on which a reply ended. A bare "Shall I?" comes with the statement before it. */
function proposalOf(statements: Statement[]): string | undefined {
  const index = statements.findLastIndex(({ text }) => endsInQuestion(text) || says("offer", text));
  const asked = statements[index];
  if (!asked || statements.slice(index + 1).filter(({ label }) => !label).length > 1) return undefined;
  const before = statements[index - 1];
  return before && !before.isItem && byteLength(asked.text) < 40
    ? joinSentences([before.text, asked.text])
    : asked.text;
}

function requestOf(prompt: string, previous: Turn | undefined): Request {
  const { typed, gist, showsFailure } = readPrompt(prompt);
  const paragraphs = typed.map((line) => thoughtsOf(withoutEmphasis(line.replace(/^(?:[-*•]|#{1,6}) +/, ""))));
  const thoughts = paragraphs.flat();
  const words = oneLine(typed.join(" "));
  const statements = previous?.statements ?? [];
  const picked = CHOICE.exec(words.normalize("NFKC"))?.[1]?.toUpperCase();
  const option = statements.filter(({ label }) => picked && label?.toUpperCase() === picked);
  if (previous && option[0]) {
    const question = statements.find(({ text }) => endsInQuestion(text))?.text;
    previous.statements = statements.filter(({ label }) => !label);
    const choice = clip(
      oneLine(
        [
          ...option[0].under.slice(-1).filter((lead) => lead.includes(`${picked}`)),
          ...option.map(({ text }) => text),
        ].join(" "),
      ),
      CONTEXT_MAX_BYTES,
    );
    return { thoughts, inReplyTo: question, choice, isSubstantive: false };
  }
  const agrees = words !== "" && (saysOnly("assent", words) || Boolean(picked));
  const isShort =
    words !== "" && !words.startsWith("/") && byteLength(words) <= SHORT_REPLY_MAX_BYTES && !isQuestion(words);
  const opensWithAssent = saysOnly("assent", words.split(/[,、，]/)[0] ?? "") && /^(?:y|はい|好|是)/i.test(words);
  const offered = proposalOf(statements);
  // Short words after a mere offer are as likely to be a new request.
  const proposal = agrees || opensWithAssent || (isShort && endsInQuestion(offered ?? "")) ? offered : undefined;
  const inReplyTo = proposal ?? (agrees ? statements.findLast(({ isItem }) => !isItem)?.text : undefined);
  return {
    thoughts,
    gist,
    continuing: new Set(paragraphs.flatMap((paragraph) => paragraph.slice(1))),
    showsFailure,
    isIdle: agrees && !proposal,
    inReplyTo: inReplyTo && clip(inReplyTo, CONTEXT_MAX_BYTES),
    isSubstantive: !agrees && !/^\/\S*(?: -\S+)*$/.test(words),
  };
}

/** Not every transcript says whether a reply ended its turn. One that did not tells what comes next. */
function announcesWork(reply: string, { events }: Turn, isLast: boolean): boolean {
  if (introduces(reply)) return true;
  const isMidWork =
    byteLength(reply) <= NARRATION_MAX_BYTES && events.some(({ kind }) => kind === "command" || kind === "tool");
  return isLast && isMidWork && says("nextMove", sentencesOf(reply).at(-1) ?? "");
}

function close(turn: Turn, isLast: boolean): void {
  const told = turn.events.filter((event) => (isWork(event) && event.kind !== "report") || event.kind === "stop");
  const final = told.at(-1);
  const isDone = final?.kind === "stop" && final.reason === "done";
  // A command can be logged after the reply that ended its turn.
  const last = isDone ? told.findLast(({ kind }) => kind !== "stop" && kind !== "command") : final;
  turn.closing =
    last?.kind === "reply" && !last.interim && (isDone || !announcesWork(last.text, turn, isLast)) ? last : undefined;
  turn.ending = final?.kind === "stop" ? final.reason : turn.closing || final?.kind === "handover" ? "done" : "open";
  turn.statements = turn.closing ? statementsOf(turn.closing.text) : [];
  // What followed an "ok" shows that it was a go-ahead.
  if (turn.request?.isIdle && changedFiles(turn.events).length > 0) turn.request.isIdle = false;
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

export function turnsOf(events: readonly Recorded[]): Turn[] {
  const turns: Turn[] = [];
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
      turn = {
        age: 0,
        promptId: event.id,
        request: requestOf(event.text, turns.at(-1)),
        events: [],
        statements: [],
        ending: "open",
      };
    }
  }
  finish(true);
  // An "ok" that nothing followed leaves the turn before it as the last.
  if (turns.length > 1 && turn.request?.isIdle && !turn.events.some(isWork)) turns.pop();
  for (let at = turns.length - 2; at >= 0; at--) {
    const [earlier, later] = turns.slice(at) as [Turn, Turn];
    earlier.age = later.age + (later.request?.isSubstantive && later.events.some(isWork) ? 1 : MINOR_TURN_AGE);
    earlier.isOvertaken = later.isOvertaken || later.events.some((event) => event.kind === "edit" || commits(event));
    earlier.sequel = sequelOf(earlier, later);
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

export const isAsking = ({ thoughts }: Request): boolean => thoughts.flatMap(sentencesOf).some(isQuestion);
