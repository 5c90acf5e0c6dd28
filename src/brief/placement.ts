// Where one of the agent's statements belongs in a brief, and how much it is worth there. A typical weight is 1.
import { isWork } from "../events/event.ts";
import { ESSENTIAL, type Section } from "./line.ts";
import { isQuestioned } from "./reversal.ts";
import { endsInQuestion, sentencesOf } from "./sentences.ts";
import type { Setting } from "./setting.ts";
import { inFull, isOpen, isProposal, type Statement } from "./statements.ts";
import { overlap, TELLING_TERMS_MIN, topicOf } from "./terms.ts";
import { givesReason, isSetback, says, saysAny, without } from "./words.ts";

const CLOSING_STATEMENTS = 3;
const LAST_REMARKS = 3;
const REPORT_STATEMENTS_READ = 15;
const OUTDATED_REPORT_STATEMENTS_READ = 5;
/** A request that shares this many terms with a decision reopens it. */
const REOPENING_TERMS = 3;
/** A later exchange that has this share of an offer's terms took it up. */
const TAKEN_UP_SHARE = 0.5;
const PLAN_MAX_AGE = 3;
const RETOLD_SHARE = 0.5;

type Placement = [Section, number] | undefined;
export type Place = (statement: Statement, at: number, setting: Setting) => Placement;

export const recency = (age: number): number => 0.2 + 0.95 * 0.8 ** age;

/** A claim never outranks a recorded result. One that owns up to a failure is not a claim of success. */
const isRefuted = (text: string, { isFailing }: Setting): boolean =>
  isFailing && says("passClaim", text) && !says("admission", text);

/** A decision stands until the user objects or comes back to its subject, or either speaks against what it names. */
function isSettled(text: string, setting: Setting): boolean {
  const { isDisputed, didWork, isOvertaken, laterRequests } = setting;
  // In a discussion it was a proposal, and the work that followed says what became of it.
  if (isDisputed || (isOvertaken && !didWork)) return false;
  if (isQuestioned(text, setting.laterDoubts)) return false;
  const topic = topicOf(text);
  return !laterRequests.some(
    (request) => overlap(topic, request) * topic.size >= Math.max(REOPENING_TERMS, topic.size / 5),
  );
}

function sectionByCue({ text, isItem }: Statement, setting: Setting): "failed" | "decided" | undefined {
  // An item belongs with its list, whatever one word of it says.
  if (isItem || isProposal(text) || says("hypothetical", text)) return undefined;
  // What could not be done then may have been done since.
  if (says("unable", text)) return setting.isOvertaken || !setting.hadFailure ? undefined : "failed";
  // Changes may be taken back, or lost, with nothing wrong with them.
  if (says("inVain", text) || (says("undone", text) && givesReason(text))) return "failed";
  const isIntent = says("intent", text);
  const decides =
    (says("decision", text) && !isIntent) ||
    (setting.didWork &&
      !says("anaphor", text) &&
      says("contrast", text) &&
      says("justification", text) &&
      (setting.fromEnd === 0 || isIntent));
  return decides && topicOf(text).size >= TELLING_TERMS_MIN && isSettled(text, setting) ? "decided" : undefined;
}

/** Out of its place a statement may change its meaning, so only what says that it is next is moved there. */
export const placeLastReply: Place = (statement, at, setting) => {
  const { text, under, depth, isItem } = statement;
  if (isRefuted(text, setting)) return undefined;
  const fromEnd = setting.turn.statements.length - 1 - at;
  const closes = fromEnd === 0 && topicOf(text).size >= TELLING_TERMS_MIN;
  const standsAlone = !says("anaphor", text) && (isItem ? under.length === 0 : depth === 0 || closes);
  const asks = isProposal(text) && (fromEnd < CLOSING_STATEMENTS || (endsInQuestion(text) && under.length === 0));
  if (under.some((lead) => says("toDo", lead)) || (standsAlone && (asks || says("toDo", text))))
    return ["next", fromEnd === 0 && endsInQuestion(text) ? ESSENTIAL : 6];
  if (at === 0) return ["last", ESSENTIAL];
  return ["last", isOpen(statement) || isProposal(text) ? 6 : sectionByCue(statement, setting) ? 4 : 3];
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

/** Work that was left to do, and that the user then said yes to or came back to. */
function wasTakenUp(statement: Statement, { isAnswered, didWork, laterTerms }: Setting): boolean {
  const topic = topicOf(without("open", statement.text));
  return (
    (didWork ? says("upNext", inFull(statement)) : isAnswered) ||
    laterTerms.some((terms) => overlap(topic, terms) >= TAKEN_UP_SHARE)
  );
}

export const placeEarlierReply: Place = (statement, at, setting) => {
  const { text, under, label = "" } = statement;
  const { age, didWork, isOvertaken } = setting;
  if (setting.precedesPlan && !didWork) return undefined;
  if (isProposal(text) && !says("options", text) && isPutAside(text, setting)) return ["earlier", 0.8 + recency(age)];
  // The user's next words may mean nothing without the question.
  if (endsInQuestion(text) && !says("offer", text) && !setting.isAnswered && !label)
    return ["earlier", 0.5 * recency(age)];
  // The user has since taken up its offers and chosen among its options.
  if (
    isProposal(text) ||
    under.some(isProposal) ||
    /[A-Z]/.test(label) ||
    // In a closing reply, "now" opens a result.
    says("intent", text.replace(/^now /i, "")) ||
    says("options", inFull(statement))
  )
    return undefined;
  // Later work has settled what was only a guess, and has changed the working tree.
  if (isRefuted(text, setting) || (isOvertaken && saysAny(["guess", "treeClaim"], sentencesOf(text)[0] ?? "")))
    return undefined;
  // State comes from the record, so a claim is kept only for what else it says.
  const claimTerms = says("gitClaim", inFull(statement))
    ? 3 * TELLING_TERMS_MIN
    : says("passClaim", text)
      ? TELLING_TERMS_MIN
      : 0;
  if (isOvertaken && topicOf(text).size <= claimTerms) return undefined;
  // A reply says what matters first, and a report of work outlasts a discussion.
  const weight = recency(age) * (setting.isDisputed ? 0.8 : didWork ? 1.3 : 1) * (0.7 + 0.6 * 0.6 ** at);
  if (at === 0 && says("refutation", text)) return ["earlier", 3 + weight];
  const cued = sectionByCue(statement, setting);
  if (cued) return [cued, 1 + weight];
  if (says("untested", text) && !setting.precedesChange) return ["earlier", 0.8 + weight];
  // One open point does not make a whole list of them.
  if (
    isOpen(statement.items?.[0] ?? statement) &&
    ((statement.isItem && setting.isRelisted) || (isOvertaken && wasTakenUp(statement, setting)))
  )
    return undefined;
  if (says("decision", text) || isSetback(text) || isOpen(statement)) return ["earlier", 0.8 + weight];
  return ["earlier", (givesReason(text) ? 0.9 + weight : weight) * (says("hypothetical", text) ? 0.5 : 1)];
};

/** Narration between tool calls. */
export const placeRemark: Place = (statement, at, setting) => {
  const { text } = statement;
  const { turn, age, fromEnd, failure } = setting;
  const isIntent = says("intent", text);
  const isOfMended = failure?.isReaction && failure.isOver;
  const isStopping = age === 0 && turn.ending !== "done";
  if (isStopping && fromEnd < LAST_REMARKS && (fromEnd === 0 || !(isOfMended || setting.precedesCommit))) {
    // A question that the agent went on from by itself awaits no answer.
    if (isRefuted(text, setting) || (endsInQuestion(text) && turn.events.findLast(isWork)?.kind !== "reply"))
      return undefined;
    // It has since looked.
    if (fromEnd > 0 && says("looking", text) && !givesReason(text) && topicOf(text).size < 2 * TELLING_TERMS_MIN)
      return undefined;
    return ["last", fromEnd === 0 && at < 4 ? ESSENTIAL : isIntent ? 2 : 4];
  }
  if (setting.precedesAnswer || (setting.wasRevised && (failure || says("cause", text)) && !isSetback(text)))
    return undefined;
  // A diagnosis that it neither acted on nor stopped at did not hold.
  if (!turn.closing && !setting.precedesEdit && fromEnd >= LAST_REMARKS && says("cause", text)) return undefined;
  if (failure?.wasNoCure && !isSetback(text)) return says("cause", text) ? ["failed", 1 + recency(age)] : undefined;
  // Right after an objection, the agent says what it had got wrong.
  if (setting.isFirst && says("objection", turn.request?.thoughts[0] ?? "") && !isIntent && !says("guess", text))
    return ["earlier", 0.8 + recency(age)];
  const cued = sectionByCue(statement, setting);
  const isPassing = says("passClaim", text) || says("gitClaim", text) || says("looking", text) || endsInQuestion(text);
  if (isPassing && !isSetback(text)) return undefined;
  const isPast = turn.closing !== undefined || setting.precedesCommit;
  // The cause of an error is still worth knowing once it is fixed. That there was one is not.
  const explains =
    isSetback(text) ||
    ((failure || !turn.closing ? givesReason(text) : says("cause", text)) &&
      (!isIntent || says("contrast", text)) &&
      !says("hypothetical", text)) ||
    (failure?.isReaction && !failure.isOver && at < 2 && !isIntent);
  if (!cued && !explains && (isIntent || isOfMended || says("hypothetical", text))) return undefined;
  const nearness = isStopping ? 1 + 1.2 * 0.85 ** fromEnd : recency(age);
  // Something said in passing, on the way to something else, does not make a dead end.
  const isInPassing = cued === "failed" ? isIntent || age > 2 : !says("decision", text);
  if (cued) return [isInPassing ? "earlier" : cued, 0.8 + nearness];
  if (says("undone", text)) return ["earlier", 2 * nearness];
  // Of the slips on the way to a finished piece of work, only the last is known to have been understood.
  if (isPast && failure?.passedLater && !failure.wasCured && !isSetback(text)) return undefined;
  if (explains) return ["earlier", nearness * (isSetback(text) ? 1.5 : 1.1)];
  // A closing reply or a commit says what came of the rest.
  return isPast ? undefined : ["earlier", nearness * (setting.isFirst ? 0.7 : 0.6)];
};

/** Of a plan that was carried out, only the reasons and the bounds still matter, and in the end only what it ruled out. */
export const placePlan =
  (isCarriedOut: boolean): Place =>
  ({ text, under: [heading = ""] }, _, { age }) => {
    const rulesOut = says("negation", text) && !says("forNow", text);
    const isSpent = (age > PLAN_MAX_AGE && !rulesOut) || (says("groundwork", heading) && !givesReason(text));
    const lasts = givesReason(text) || says("constraint", text) || says("decision", text);
    if (isProposal(text) || (isCarriedOut && (isSpent || !lasts))) return undefined;
    return ["plan", (lasts ? 1 : 0.6) + 1.4 * 0.5 ** age];
  };

export const placeHandover: Place = (statement, at, setting) =>
  setting.age > 1
    ? placeEarlierReply(statement, at, setting)
    : [says("open", statement.under[0] ?? "") ? "next" : "last", ESSENTIAL];

/** Once the agent has replied or committed, it has passed on or acted on what mattered. */
export const placeReport: Place = ({ text }, at, { turn, age, precedesCommit, precedesEdit }) =>
  at >= (precedesEdit ? OUTDATED_REPORT_STATEMENTS_READ : REPORT_STATEMENTS_READ) ||
  precedesCommit ||
  (turn.closing && age > 0) ||
  says("intent", text) ||
  isProposal(text)
    ? undefined
    : ["earlier", recency(age) * (turn.closing ? 0.5 : 0.9)];

/** A summary retells earlier turns, out of order. It adds only what their record lacks, and what was left to do. */
export const placeSummary =
  (onRecord: Set<string>): Place =>
  ({ text, under: [heading = ""] }, _, { age, isOvertaken }) => {
    if (onRecord.size === 0) return ["earlier", 1.5];
    if (says("open", heading)) return isOvertaken ? undefined : ["earlier", recency(age)];
    const isNews = overlap(topicOf(text), onRecord) < RETOLD_SHARE;
    return isNews && !saysAny(["hypothetical", "open", "passClaim", "gitClaim"], text)
      ? ["earlier", recency(age)]
      : undefined;
  };
