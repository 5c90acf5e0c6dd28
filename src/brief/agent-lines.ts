// The agent's side of a thread: what it reported, decided, gave up on and left open, and where it stopped.
import { clip } from "../events/clip.ts";
import type { Recorded } from "../events/event.ts";
import { type Candidate, ESSENTIAL, groupAt } from "./line.ts";
import {
  isOpen,
  isProposal,
  type Place,
  placeEarlierReply,
  placeHandover,
  placeLastReply,
  placePlan,
  placeRemark,
  placeReport,
  placeSummary,
  type Setting,
} from "./placement.ts";
import { introduces } from "./sentences.ts";
import { statementsOf } from "./statements.ts";
import { TELLING_TERMS_MIN, topicOf } from "./terms.ts";
import { changedFiles, type Turn } from "./turns.ts";
import { says } from "./words.ts";

const STATEMENT_MAX_BYTES = 500;
/** For scripts without spaces, where a few words already give many terms. */
const FRAGMENT_CHARS = 15;
const TURNS_READ = 60;

/** What the record says about the checks. */
export interface Results {
  isFailing: boolean;
  /** Commands that failed, and whose failure no longer stands. */
  mended: Set<Recorded>;
}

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
    const isFragment =
      !statement.lead &&
      (topicOf(statement.text).size < TELLING_TERMS_MIN ||
        (statement.text.length < FRAGMENT_CHARS && !statement.text.includes("`")));
    if (
      !isLastWord &&
      section !== "decided" &&
      (isFragment || (introduces(statement.text) && !says("reason", statement.text)))
    )
      return [];
    const leans = !isLastWord && says("anaphor", statement.text) && section === "earlier";
    return {
      section,
      group,
      order,
      weight: leans ? weight * 0.6 : weight,
      text:
        clip(statement.text.replace(/[:：]$/, "."), STATEMENT_MAX_BYTES) +
        (section === "earlier" && isProposal(statement.text) ? " (Not taken up.)" : ""),
      isCaveat: says("open", statement.text) && !isProposal(statement.text),
      lead: statement.lead,
      listGoesOn: (statement.lead && statements[order + 1]?.lead === statement.lead) || undefined,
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
  const exchanges = turns.map(({ request, statements }) =>
    topicOf([...(request?.thoughts ?? []), ...statements.slice(0, 5).map(({ text }) => text)].join(" ")),
  );
  const doubts = turns.map(({ request, statements }) => [
    ...(request?.thoughts.slice(0, 3) ?? []).filter(
      (thought) => says("negation", thought) || says("contrast", thought),
    ),
    ...statements.map(({ text }) => text).filter((text) => says("reversal", text) || says("deadEnd", text)),
  ]);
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
      laterDoubts: doubts.slice(index + 1).flat(),
      laterTerms: exchanges.slice(index + 1),
      isAnswered: Boolean(turns[index + 1]?.request?.inReplyTo || turns[index + 1]?.request?.choice) || !turn.closing,
    };
    const lastAnswer = turn.events.findLastIndex(({ kind }) => kind === "answer");
    let fromEnd = turn.events.filter(({ kind }) => kind === "reply").length;
    return (age < turnsRead ? turn.events : []).flatMap((event, position) => {
      if (event.kind === "reply") fromEnd--;
      const before = turn.events[position - 1];
      const failure =
        before && mended.has(before) ? "mended" : before?.kind === "command" && before.exit ? "standing" : undefined;
      const setting: Setting = {
        ...standing,
        fromEnd,
        failure,
        isFirst: position === 0,
        precedesAnswer: position < lastAnswer,
      };
      const place = placeFor(event, turn.events[position + 1], setting);
      return place && "text" in event ? linesOf(event, place, groupAt(index, position + 1), setting) : [];
    });
  });
}
