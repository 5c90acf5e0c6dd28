// The agent's side of a thread: what it reported, decided, gave up on and left open, and where it stopped.
import { clip } from "../events/clip.ts";
import type { Recorded } from "../events/event.ts";
import { type Candidate, ESSENTIAL, groupAt, type Section } from "./line.ts";
import { endsInQuestion, introduces } from "./sentences.ts";
import { type Statement, statementsOf } from "./statements.ts";
import { overlap, topicOf } from "./terms.ts";
import { changedFiles, type Turn } from "./turns.ts";
import { says } from "./words.ts";

const STATEMENT_MAX_BYTES = 500;
const LAST_REMARKS = 3;
const TURNS_READ = 60;
const REPORT_STATEMENTS_READ = 15;
/** With fewer terms than this, a statement is chatter unless it is the last word. */
const TELLING_TERMS_MIN = 4;

const REOPENING_TERMS = 3;
const PLAN_MAX_AGE = 3;

/** What the record says about the checks. */
export interface Results {
  isFailing: boolean;
  /** Commands that failed, and whose failure no longer stands. */
  mended: Set<Recorded>;
}

/** Where a message stands in the thread. */
interface Setting {
  turn: Turn;
  age: number;
  /** Whether files were changed in this turn, and changed or committed in a later one. */
  didWork: boolean;
  isOvertaken: boolean;
  isFailing: boolean;
  /** Whether the user cut this turn short, or objected soon after it. */
  isDisputed: boolean;
  /** Whether a later reply that followed more work has said what is left to do. */
  isRelisted: boolean;
  /** The terms of each later request. */
  laterRequests: Set<string>[];
  /** How many remarks follow it in its turn. */
  fromEnd: number;
  /** It is the first thing said after the request, where the agent restates or corrects its understanding. */
  isFirst: boolean;
  /** The failure that it comments on. */
  failure?: "standing" | "mended";
}

type Placement = [Section, number] | undefined;
type Place = (statement: Statement, at: number, setting: Setting) => Placement;

const recency = (age: number): number => 0.35 + 0.8 * 0.8 ** age;
const isProposal = (text: string): boolean => endsInQuestion(text) || says("offer", text);
const isOpen = ({ text, lead = "", heading = "" }: Statement): boolean =>
  [text, lead, heading].some((part) => says("open", part));

/** A claim never outranks a recorded result. One that owns up to a failure is not a claim of success. */
const isRefuted = (text: string, { isFailing }: Setting): boolean =>
  isFailing && says("passClaim", text) && !says("admission", text);

/** A decision stands until the user objects, or comes back to its subject. */
function isSettled(text: string, { isDisputed, didWork, isOvertaken, laterRequests }: Setting): boolean {
  // In a discussion it was a proposal, and the work that followed says what became of it.
  if (isDisputed || (isOvertaken && !didWork)) return false;
  const topic = topicOf(text);
  return !laterRequests.some(
    (request) => overlap(topic, request) * topic.size >= Math.max(REOPENING_TERMS, topic.size / 5),
  );
}

function sectionByCue({ text }: Statement, setting: Setting): "failed" | "decided" | undefined {
  if (isProposal(text) || says("hypothetical", text)) return undefined;
  if (says("deadEnd", text)) return "failed";
  const decides = says("decision", text) || (setting.didWork && says("contrast", text) && says("justification", text));
  return decides && isSettled(text, setting) ? "decided" : undefined;
}

const placeLastReply: Place = (statement, at, setting) => {
  if (isRefuted(statement.text, setting)) return undefined;
  if (isProposal(statement.text) || isOpen(statement)) return ["next", 6];
  const cued = sectionByCue(statement, setting);
  return [cued ?? "last", at === 0 ? ESSENTIAL : cued ? 4 : 3];
};

const placeEarlierReply: Place = (statement, at, setting) => {
  const { text, lead = "", label = "" } = statement;
  const { age, didWork, isOvertaken } = setting;
  // The user has since answered its questions and chosen among its options, or passed over them.
  if (isProposal(text) || isProposal(lead) || /[A-Z]/.test(label) || says("intent", text)) return undefined;
  if (isRefuted(text, setting)) return undefined;
  // State comes from the record, so a claim is kept only for what else it says.
  const claimTerms = says("gitClaim", `${lead} ${text}`)
    ? 3 * TELLING_TERMS_MIN
    : says("passClaim", text)
      ? TELLING_TERMS_MIN
      : 0;
  if (isOvertaken && topicOf(text).size <= claimTerms) return undefined;
  // A reply says what matters first, and a report of work outlasts a discussion.
  const weight = recency(age) * (setting.isDisputed ? 0.8 : didWork ? 1.3 : 1) * (0.7 + 0.6 * 0.6 ** at);
  const cued = sectionByCue(statement, setting);
  if (cued) return [cued, 1 + weight];
  if (isOpen(statement) && statement.lead && setting.isRelisted) return undefined;
  if (says("decision", text)) return ["earlier", 0.8 + weight];
  if (isOpen(statement)) return ["earlier", 0.8 + weight];
  return ["earlier", (says("reason", text) ? 0.9 + weight : weight) * (says("hypothetical", text) ? 0.5 : 1)];
};

/** Narration between tool calls. */
const placeRemark: Place = (statement, at, setting) => {
  const { text } = statement;
  const { turn, age, fromEnd, failure } = setting;
  const isIntent = says("intent", text);
  const isStopping = age === 0 && turn.ending !== "done";
  if (isStopping && fromEnd < LAST_REMARKS && (fromEnd === 0 || failure !== "mended")) {
    if (isRefuted(text, setting)) return undefined;
    return ["last", fromEnd === 0 && at < 4 ? ESSENTIAL : isIntent ? 2 : 4];
  }
  const cued = sectionByCue(statement, setting);
  const isPassing = says("passClaim", text) || says("gitClaim", text) || says("looking", text) || endsInQuestion(text);
  if (isPassing && cued !== "failed") return undefined;
  // The cause of an error is still worth knowing once it is fixed. That there was one is not.
  const explains =
    (says("reason", text) && (!isIntent || says("contrast", text))) || (failure === "standing" && at < 2 && !isIntent);
  if (!cued && !explains && (isIntent || failure === "mended" || says("hypothetical", text))) return undefined;
  const nearness = isStopping ? 1 + 1.2 * 0.85 ** fromEnd : recency(age);
  // Something said in passing, on the way to something else, does not make a dead end.
  if (cued) return [cued === "failed" && (isIntent || age > 2) ? "earlier" : cued, 0.8 + nearness];
  if (explains || setting.isFirst) return ["earlier", nearness * (explains ? 1.1 : 0.7)];
  // A turn's closing reply says what came of the rest.
  return turn.closing && age > 0 ? undefined : ["earlier", nearness * (turn.closing ? 0.4 : 0.6)];
};

/** Of a plan that was carried out, only the reasons and the bounds still matter. */
const placePlan =
  (isCarriedOut: boolean): Place =>
  ({ text }, _, { age }) => {
    const lasts = says("reason", text) || says("constraint", text) || says("decision", text);
    return isProposal(text) || (isCarriedOut && (!lasts || age > PLAN_MAX_AGE))
      ? undefined
      : ["plan", (lasts ? 1 : 0.6) + 1.4 * 0.5 ** age];
  };

const placeHandover: Place = (statement, at, setting) =>
  setting.age > 1
    ? placeEarlierReply(statement, at, setting)
    : [says("open", statement.heading ?? "") ? "next" : "last", ESSENTIAL];

/** Once the agent has replied, it has passed on what mattered. */
const placeReport: Place = ({ text }, at, { turn, age }) =>
  at >= REPORT_STATEMENTS_READ || (turn.closing && age > 0) || says("intent", text) || isProposal(text)
    ? undefined
    : ["earlier", recency(age) * (turn.closing ? 0.5 : 0.9)];

/** A summary matters most when the events that it stands for are not on record. */
const placeSummary =
  (isAllWeHave: boolean): Place =>
  (statement, _, { age }) => {
    const isStale = isOpen(statement) || says("passClaim", statement.text) || says("gitClaim", statement.text);
    return isAllWeHave ? ["earlier", 1.5] : isStale ? undefined : ["earlier", 0.6 * recency(age)];
  };

const SOURCES: Partial<Record<Recorded["kind"], string>> = {
  handover: "Its handover note:",
  report: "A subagent:",
  compaction: "The agent's summary:",
};

const planStatus = ({ didWork, isOvertaken }: Setting): string =>
  didWork || isOvertaken ? "Worked on since, see State:" : "Not started:";

function linesOf(event: Recorded & { text: string }, place: Place, group: number, setting: Setting): Candidate[] {
  const statements = event === setting.turn.closing ? setting.turn.statements : statementsOf(event.text);
  return statements.flatMap((statement, order) => {
    const [section, weight] = place(statement, order, setting) ?? [];
    if (!section || !weight) return [];
    const isLastWord = section === "last" || section === "next" || weight === ESSENTIAL;
    const isFragment = !statement.lead && topicOf(statement.text).size < TELLING_TERMS_MIN;
    if (!isLastWord && (isFragment || (introduces(statement.text) && !says("reason", statement.text)))) return [];
    const leans = !isLastWord && says("anaphor", statement.text) && section === "earlier";
    return {
      section,
      group,
      order,
      weight: leans ? weight * 0.6 : weight,
      text: clip(statement.text.replace(/[:：]$/, "."), STATEMENT_MAX_BYTES),
      lead: statement.lead,
      source:
        SOURCES[event.kind] ?? (section === "plan" ? planStatus(setting) : section === "last" ? undefined : "Agent:"),
    };
  });
}

export function agentLines(turns: Turn[], { isFailing, mended }: Results, turnsRead = TURNS_READ): Candidate[] {
  const events = turns.flatMap((turn) => turn.events);
  const plan = events.findLast(({ kind }) => kind === "plan");
  const summary = events.findLast(({ kind }) => kind === "compaction");
  const worked = turns.map((turn) => changedFiles(turn.events).length > 0);

  const commits = ({ events: own }: Turn) =>
    own.some((event) => event.kind === "command" && event.command.includes("git commit"));
  const lastChange = turns.findLastIndex((turn, index) => worked[index] || commits(turn));

  const lastListing = turns.findLastIndex(
    ({ statements }, index) => worked[index] && statements.some((statement) => statement.lead && isOpen(statement)),
  );
  const requests = turns.map(({ request }) => topicOf(request?.thoughts.slice(0, 3).join(" ") ?? ""));
  const objects = turns.map(({ request }) => says("objection", request?.thoughts[0] ?? ""));

  function placeFor(event: Recorded, next: Recorded | undefined, { turn, age }: Setting): Place | undefined {
    if (event === turn.closing) return age === 0 ? placeLastReply : placeEarlierReply;
    // A reply to which the user said "continue" closed a turn of its own.
    if (event.kind === "reply" && !event.interim && next?.kind === "prompt") return placeEarlierReply;
    if (event === plan)
      return placePlan(turns.some((later, index) => later.age <= age && later.ending === "done" && worked[index]));
    if (event === summary) return placeSummary(event === events.find(({ kind }) => kind !== "start"));
    return { reply: placeRemark, report: placeReport, handover: placeHandover }[event.kind as string];
  }

  return turns.flatMap((turn, index) => {
    const { age } = turn;
    const standing = {
      turn,
      age,
      isFailing,
      didWork: worked[index] ?? false,
      isOvertaken: index < lastChange,
      isDisputed: (age > 0 && turn.ending === "interrupted") || objects.slice(index + 1, index + 3).includes(true),
      isRelisted: index < lastListing,
      laterRequests: requests.slice(index + 1),
    };
    let fromEnd = turn.events.filter(({ kind }) => kind === "reply").length;
    return (age < turnsRead ? turn.events : []).flatMap((event, position) => {
      if (event.kind === "reply") fromEnd--;
      const before = turn.events[position - 1];
      const failure =
        before && mended.has(before) ? "mended" : before?.kind === "command" && before.exit ? "standing" : undefined;
      const setting: Setting = { ...standing, fromEnd, failure, isFirst: position === 0 };
      const place = placeFor(event, turn.events[position + 1], setting);
      return place && "text" in event ? linesOf(event, place, groupAt(index, position + 1), setting) : [];
    });
  });
}
