// Where one of the agent's statements belongs in a brief, and how much it is worth there. A typical weight is 1.
import { isWork } from "../events/event.ts";
import { ESSENTIAL, type Section } from "./line.ts";
import { endsInQuestion } from "./sentences.ts";
import type { Statement } from "./statements.ts";
import { overlap, TELLING_TERMS_MIN, topicOf } from "./terms.ts";
import type { Turn } from "./turns.ts";
import { says, without } from "./words.ts";

const LAST_REMARKS = 3;
const REPORT_STATEMENTS_READ = 15;
/** A request that shares this many terms with a decision reopens it. */
const REOPENING_TERMS = 3;
/** A later exchange that has this share of an offer's terms took it up. */
const TAKEN_UP_SHARE = 0.5;
const PLAN_MAX_AGE = 3;

/** Where a message stands in the thread. */
export interface Setting {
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
  /** What the user or the agent later said that denies, corrects or gives up something. */
  laterDoubts: string[];
  /** The same, with those of the reply to it. */
  laterTerms: Set<string>[];
  /** Whether the next request replied to this turn's closing question. */
  isAnswered: boolean;
  /** How many remarks follow it in its turn. */
  fromEnd: number;
  /** It is the first thing said after the request, where the agent restates or corrects its understanding. */
  isFirst: boolean;
  /** It led up to a question that the user then answered, so it weighs options that were turned down. */
  precedesAnswer: boolean;
  /** The failure that it comments on. */
  failure?: "standing" | "mended";
}

type Placement = [Section, number] | undefined;
export type Place = (statement: Statement, at: number, setting: Setting) => Placement;

const recency = (age: number): number => 0.35 + 0.8 * 0.8 ** age;
export const isProposal = (text: string): boolean => endsInQuestion(text) || says("offer", text);
export const isOpen = ({ text, lead = "", heading = "" }: Statement): boolean =>
  [text, lead, heading].some((part) => says("open", part));

/** A claim never outranks a recorded result. One that owns up to a failure is not a claim of success. */
const isRefuted = (text: string, { isFailing }: Setting): boolean =>
  isFailing && says("passClaim", text) && !says("admission", text);

/** Code, and words that are capitalised where no sentence begins. */
const namesIn = (text: string): string[] => text.match(/`[^`]+`|(?<=[^\w.!?]|[^.!?] )\b[A-Z][A-Za-z\d]{2,}/g) ?? [];

/** A decision stands until the user objects or comes back to its subject, or either speaks against what it names. */
function isSettled(text: string, setting: Setting): boolean {
  const { isDisputed, didWork, isOvertaken, laterRequests } = setting;
  // In a discussion it was a proposal, and the work that followed says what became of it.
  if (isDisputed || (isOvertaken && !didWork)) return false;
  if (namesIn(text).some((name) => setting.laterDoubts.some((doubt) => doubt.includes(name)))) return false;
  const topic = topicOf(text);
  return !laterRequests.some(
    (request) => overlap(topic, request) * topic.size >= Math.max(REOPENING_TERMS, topic.size / 5),
  );
}

function sectionByCue({ text }: Statement, setting: Setting): "failed" | "decided" | undefined {
  if (isProposal(text) || says("hypothetical", text)) return undefined;
  // What could not be done then may have been done since.
  if (says("deadEnd", text)) return says("unable", text) && setting.isOvertaken ? undefined : "failed";
  const decides =
    says("decision", text) ||
    (setting.didWork &&
      says("contrast", text) &&
      says("justification", text) &&
      (setting.fromEnd === 0 || says("intent", text)));
  return decides && isSettled(text, setting) ? "decided" : undefined;
}

export const placeLastReply: Place = (statement, at, setting) => {
  if (isRefuted(statement.text, setting)) return undefined;
  if (isProposal(statement.text) || isOpen(statement)) return ["next", 6];
  const cued = sectionByCue(statement, setting);
  return [cued ?? "last", at === 0 ? ESSENTIAL : cued ? 4 : 3];
};

/** An offer that the user passed over, and that nothing has come back to since. */
function isPutAside(text: string, { isAnswered, laterTerms, laterRequests: [next] }: Setting): boolean {
  const topic = topicOf(without("offer", text));
  return (
    !isAnswered &&
    !(next && overlap(topic, next) > 0) &&
    topic.size >= TELLING_TERMS_MIN &&
    laterTerms.every((terms) => overlap(topic, terms) < TAKEN_UP_SHARE)
  );
}

export const placeEarlierReply: Place = (statement, at, setting) => {
  const { text, lead = "", label = "" } = statement;
  const { age, didWork, isOvertaken } = setting;
  if (isProposal(text) && isPutAside(text, setting)) return ["earlier", 0.8 + recency(age)];
  // The user has since answered its questions and chosen among its options.
  if (
    isProposal(text) ||
    isProposal(lead) ||
    /[A-Z]/.test(label) ||
    says("intent", text) ||
    says("options", `${lead} ${text}`)
  )
    return undefined;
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
  if (isOpen(statement) && ((lead && setting.isRelisted) || (setting.isAnswered && isOvertaken && !didWork)))
    return undefined;
  if (says("decision", text) || says("deadEnd", text)) return ["earlier", 0.8 + weight];
  if (isOpen(statement)) return ["earlier", 0.8 + weight];
  return ["earlier", (says("reason", text) ? 0.9 + weight : weight) * (says("hypothetical", text) ? 0.5 : 1)];
};

/** Narration between tool calls. */
export const placeRemark: Place = (statement, at, setting) => {
  const { text } = statement;
  const { turn, age, fromEnd, failure } = setting;
  const isIntent = says("intent", text);
  const isStopping = age === 0 && turn.ending !== "done";
  if (isStopping && fromEnd < LAST_REMARKS && (fromEnd === 0 || failure !== "mended")) {
    // A question that the agent went on from by itself awaits no answer.
    if (isRefuted(text, setting) || (endsInQuestion(text) && turn.events.findLast(isWork)?.kind !== "reply"))
      return undefined;
    return ["last", fromEnd === 0 && at < 4 ? ESSENTIAL : isIntent ? 2 : 4];
  }
  if (setting.precedesAnswer) return undefined;
  const cued = sectionByCue(statement, setting);
  const isPassing = says("passClaim", text) || says("gitClaim", text) || says("looking", text) || endsInQuestion(text);
  if (isPassing && !says("deadEnd", text)) return undefined;
  // The cause of an error is still worth knowing once it is fixed. That there was one is not.
  const explains =
    says("deadEnd", text) ||
    (says("reason", text) && (!isIntent || says("contrast", text)) && !says("hypothetical", text)) ||
    (failure === "standing" && at < 2 && !isIntent);
  if (!cued && !explains && (isIntent || failure === "mended" || says("hypothetical", text))) return undefined;
  const nearness = isStopping ? 1 + 1.2 * 0.85 ** fromEnd : recency(age);
  // Something said in passing, on the way to something else, does not make a dead end.
  if (cued) return [cued === "failed" && (isIntent || age > 2) ? "earlier" : cued, 0.8 + nearness];
  if (explains || setting.isFirst) return ["earlier", nearness * (explains ? 1.1 : 0.7)];
  // A turn's closing reply says what came of the rest.
  return turn.closing && age > 0 ? undefined : ["earlier", nearness * (turn.closing ? 0.4 : 0.6)];
};

/** Of a plan that was carried out, only the reasons and the bounds still matter, and in the end only what it ruled out. */
export const placePlan =
  (isCarriedOut: boolean): Place =>
  ({ text }, _, { age }) => {
    const lasts = says("reason", text) || says("constraint", text) || says("decision", text);
    return isProposal(text) || (isCarriedOut && !(age > PLAN_MAX_AGE ? lasts && says("negation", text) : lasts))
      ? undefined
      : ["plan", (lasts ? 1 : 0.6) + 1.4 * 0.5 ** age];
  };

export const placeHandover: Place = (statement, at, setting) =>
  setting.age > 1
    ? placeEarlierReply(statement, at, setting)
    : [says("open", statement.heading ?? "") ? "next" : "last", ESSENTIAL];

/** Once the agent has replied, it has passed on what mattered. */
export const placeReport: Place = ({ text }, at, { turn, age }) =>
  at >= REPORT_STATEMENTS_READ || (turn.closing && age > 0) || says("intent", text) || isProposal(text)
    ? undefined
    : ["earlier", recency(age) * (turn.closing ? 0.5 : 0.9)];

/** A summary matters most when the events that it stands for are not on record. */
export const placeSummary =
  (isAllWeHave: boolean): Place =>
  (statement, _, { age }) => {
    const isStale = isOpen(statement) || says("passClaim", statement.text) || says("gitClaim", statement.text);
    return isAllWeHave ? ["earlier", 1.5] : isStale ? undefined : ["earlier", 0.6 * recency(age)];
  };
