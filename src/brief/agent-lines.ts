// The agent's side of a thread: what it reported, decided, gave up on and left open, and where it stopped.
import { clip } from "../events/clip.ts";
import type { Recorded } from "../events/event.ts";
import { textOf } from "../events/event-text.ts";
import { type Candidate, ESSENTIAL, groupAt, type Section } from "./line.ts";
import { inSameList, numbered } from "./lists.ts";
import {
  type Place,
  placeEarlierReply,
  placeHandover,
  placeLastReply,
  placePlan,
  placeRemark,
  placeReport,
  placeSummary,
} from "./placement.ts";
import { isReversed } from "./reversal.ts";
import { introduces, joinSentences, sentencesOf } from "./sentences.ts";
import { type Results, type Setting, settingsIn } from "./setting.ts";
import { isProposal, type Statement, statementsOf } from "./statements.ts";
import { TELLING_TERMS_MIN, topicOf } from "./terms.ts";
import { changedFiles, type Turn } from "./turns.ts";
import { givesReason, isSetback, says, saysAny, saysOnly } from "./words.ts";

const STATEMENT_MAX_BYTES = 500;
/** For scripts without spaces, where a few words already give many terms. */
const FRAGMENT_CHARS = 15;
/** A longer reply holds more than its guess. */
const GUESS_MAX_STATEMENTS = 10;
const TURNS_READ = 60;

const SOURCES: Partial<Record<Recorded["kind"], string>> = {
  handover: "Its handover note:",
  compaction: "The agent's summary of all before this:",
};

function sourceOf(event: Recorded & { text: string }, section: Section, setting: Setting): string | undefined {
  const { turn, didWork, isOvertaken, failure } = setting;
  if (section === "plan") return didWork || isOvertaken ? "As written before the work in State:" : "Not started:";
  if (event.kind === "report") return setting.precedesEdit ? "A subagent, before later edits:" : "A subagent:";
  if (section === "last")
    return event.kind === "reply" && setting.fromEnd > 0 && setting.precedesEdit
      ? "Earlier (edits followed):"
      : undefined;
  if (section === "next") return "Agent:";
  if (event === turn.closing) {
    if (didWork && turn.sequel === "failure") return "Agent, before the user pasted a failure:";
    const guesses =
      turn.statements.length <= GUESS_MAX_STATEMENTS && says("guess", event.text) && says("cause", event.text);
    if (guesses && !didWork) return "Agent, on what it suspected then:";
    return setting.precedesChange ? "Agent, before later edits:" : "Agent:";
  }
  if (failure?.wasNoCure && section === "failed") return "Agent, before a change that did not end the failure:";
  // A fault that was there before has more likely been got round than fixed.
  if (failure?.passedLater && !says("hazard", event.text)) return "Agent, midway (what was failing passed later):";
  if (failure && !failure.isOver && says("cause", event.text))
    return "Agent, in a diagnosis that no pass has confirmed:";
  return setting.precedesCommit ? "Agent, before it committed:" : "Agent, midway:";
}

/** A reply may open by pointing at the request. A remark that does so points at output that the brief does not have. */
function leans({ text, isItem, under }: Statement, order: number, followsRequest: boolean): boolean {
  const pointsBack = says("backReference", sentencesOf(text)[0] ?? "");
  return order > 0 ? pointsBack || says("anaphor", (isItem && under.at(-1)) || text) : pointsBack && !followsRequest;
}

const isFragment = ({ text, isItem }: Statement): boolean =>
  !isItem && (topicOf(text).size < TELLING_TERMS_MIN || (text.length < FRAGMENT_CHARS && !text.includes("`")));

/** It leads into code or a list that is not there, and says little itself. */
const onlyIntroduces = ({ text }: Statement): boolean =>
  introduces(text) && topicOf(text).size < 3 * TELLING_TERMS_MIN && !givesReason(text) && !says("gitClaim", text);

const isRemedy = ({ text, depth }: Statement): boolean => depth > 0 && says("intent", text) && !says("looking", text);

function linesOf(event: Recorded & { text: string }, place: Place, group: number, setting: Setting): Candidate[] {
  const statements = event === setting.turn.closing ? setting.turn.statements : statementsOf(event.text);
  return statements.flatMap((statement, order) => {
    const [section, weight] = place(statement, order, setting) ?? [];
    if (!section || !weight) return [];
    if (section !== "failed" && (setting.isDiscarded || isReversed(statement.text, setting.laterDoubts))) return [];
    // The request that answered it quotes it.
    if (section === "earlier" && setting.repliedTo?.includes(statement.text)) return [];
    const isLastWord = section === "last" || section === "next" || weight === ESSENTIAL;
    const isClosing = event === setting.turn.closing;
    // A closing reply's few words may be what corrects an earlier statement. A remark's are chatter.
    const isChatter = !isClosing && isFragment(statement) && !isSetback(statement.text);
    const opensReport = isClosing && setting.didWork && order === 0;
    if (!isLastWord && section !== "decided" && (isChatter || (!opensReport && onlyIntroduces(statement)))) return [];
    const next = statements[order + 1];
    // Without "I'll fix that", a problem that was met on the way would read as a loose end.
    const remedy =
      setting.failure?.isReaction &&
      !isClosing &&
      section === "earlier" &&
      next &&
      isRemedy(next) &&
      !place(next, order + 1, setting)
        ? [next.text]
        : [];
    return {
      section,
      group,
      order,
      weight,
      leans: weight !== ESSENTIAL && leans(statement, order, isClosing || isLastWord),
      isQualified: next && saysAny(["qualification", "untested"], next.text) && !isProposal(next.text),
      text: clip(joinSentences([numbered(statement), ...remedy]).replace(/[:：]$/, "."), STATEMENT_MAX_BYTES),
      isCaveat: says("open", statement.text) && !isProposal(statement.text),
      depth: statement.depth,
      under: statement.under.filter((lead) => !saysOnly("plainHeading", lead)),
      isItem: statement.isItem,
      listWentBefore: inSameList(statement, statements[order - 1]) || undefined,
      goesOn: inSameList(statement, next) || Boolean(next?.depth && !isProposal(next.text) && !remedy[0]) || undefined,
      source: SOURCES[event.kind] ?? sourceOf(event, section, setting),
    };
  });
}

/** The terms of all that was said and done before `summary`. */
const termsBefore = (summary: Recorded, turns: Turn[]): Set<string> => {
  const told = turns.flatMap(({ request, events }) => [...(request?.thoughts ?? []), ...events]);
  const before = told.slice(0, told.indexOf(summary));
  return topicOf(before.map((each) => (typeof each === "string" ? each : textOf(each))).join("\n"));
};

export function agentLines(turns: Turn[], results: Results, turnsRead = TURNS_READ): Candidate[] {
  const events = turns.flatMap((turn) => turn.events);
  const plan = events.findLast(({ kind }) => kind === "plan");
  const summary = events.findLast(({ kind }) => kind === "compaction");
  const settingsOf = settingsIn(turns, results);

  function placeFor(event: Recorded, next: Recorded | undefined, { turn, age }: Setting): Place | undefined {
    if (event === turn.closing) return age === 0 ? placeLastReply : placeEarlierReply;
    // A reply to which the user said "continue" closed a turn of its own.
    if (event.kind === "reply" && !event.interim && next?.kind === "prompt") return placeEarlierReply;
    if (event === plan) {
      const since = turns.slice(turns.indexOf(turn));
      return placePlan(since.some(({ ending, events: own }) => ending === "done" && changedFiles(own).length > 0));
    }
    if (event === summary) return placeSummary(termsBefore(event, turns));
    return { reply: placeRemark, report: placeReport, handover: placeHandover }[event.kind as string];
  }

  return turns.flatMap((turn, index) =>
    (turn.age < turnsRead ? settingsOf(turn, index) : []).flatMap((setting, position) => {
      const [event, next] = turn.events.slice(position, position + 2);
      const place = event && placeFor(event, next, setting);
      return place && "text" in event ? linesOf(event, place, groupAt(index, position + 1), setting) : [];
    }),
  );
}
