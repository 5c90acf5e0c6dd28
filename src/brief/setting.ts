// What came before and after each of the agent's messages, which decides how much of it still holds.
import type { Recorded } from "../events/event.ts";
import type { Hindsight } from "./hindsight.ts";
import { type Doubt, doubtsIn } from "./reversal.ts";
import { isOpen } from "./statements.ts";
import { topicOf } from "./terms.ts";
import { changedFiles, commits, type Turn } from "./turns.ts";
import { says } from "./words.ts";

/** A request or a reply names its subject within this many statements. */
const OPENING_STATEMENTS = 5;

/** What the record says about the checks, and what git set aside. */
export interface Results {
  isFailing: boolean;
  hindsight: Map<Recorded, Hindsight>;
  aside: Set<Recorded>;
}

/** Where a message stands in the thread. */
export interface Setting {
  turn: Turn;
  age: number;
  /** Whether files were changed in this turn, and changed or committed in a later one. */
  didWork: boolean;
  isOvertaken: boolean;
  isFailing: boolean;
  /** Whether any command of this turn failed. */
  hadFailure: boolean;
  /** Whether the user cut this turn short, or objected soon after it. */
  isDisputed: boolean;
  /** Whether a later reply that followed more work has said what is left to do. */
  isRelisted: boolean;
  /** It is an earlier turn, and git put back every file that it changed. */
  isDiscarded: boolean;
  /** A later plan says what came of the discussion in this turn. */
  precedesPlan: boolean;
  /** The terms of each later request. */
  laterRequests: Set<string>[];
  /** The same, with those of the reply to it. */
  laterTerms: Set<string>[];
  laterDoubts: Doubt[];
  /** Whether the next request replied to this turn's closing question. */
  isAnswered: boolean;
  /** The words that it replied to. */
  repliedTo?: string;
  /** How many remarks follow it in its turn. */
  fromEnd: number;
  precedesEdit: boolean;
  /** A commit followed it in its turn, so the step that it speaks of is over. */
  precedesCommit: boolean;
  /** Another diagnosis followed before anything was changed. */
  wasRevised: boolean;
  /** A later turn changed files. */
  precedesChange: boolean;
  /** It is the first thing said after the request, where the agent restates or corrects its understanding. */
  isFirst: boolean;
  /** It led up to a question that the user then answered, so it weighs options that were turned down. */
  precedesAnswer: boolean;
  /** What became of the failure that stood when it was said. */
  failure?: Hindsight;
}

/** The remarks after which the agent went on diagnosing, with no change in between. */
function revisedIn({ events, closing }: Turn): Set<Recorded> {
  const revised = new Set<Recorded>();
  let diagnosesAgain = false;
  for (const event of events.toReversed()) {
    if (event.kind === "edit") diagnosesAgain = false;
    if (event.kind !== "reply" || event === closing) continue;
    if (diagnosesAgain) revised.add(event);
    diagnosesAgain ||= says("cause", event.text);
  }
  return revised;
}

/** Gives the settings of one turn's events, in their order. */
export function settingsIn(
  turns: Turn[],
  { isFailing, hindsight, aside }: Results,
): (turn: Turn, index: number) => Setting[] {
  const worked = turns.map(({ didWork }) => didWork === true);
  const lastPlan = turns.findLastIndex(({ events }) => events.some(({ kind }) => kind === "plan"));
  const lastListing = turns.findLastIndex(
    ({ statements }, index) => worked[index] && statements.some((statement) => statement.isItem && isOpen(statement)),
  );
  const requests = turns.map(({ request }) => topicOf(request?.thoughts.slice(0, 3).join(" ") ?? ""));
  const exchanges = turns.map(({ request, statements }) => {
    const sides = [request?.thoughts ?? [], statements.map(({ text }) => text)];
    return topicOf(sides.flatMap((said) => said.slice(0, OPENING_STATEMENTS)).join(" "));
  });
  const doubts = turns.map(doubtsIn);
  const objects = turns.map(({ request }) => says("objection", request?.thoughts[0] ?? ""));

  return (turn, index) => {
    const next = turns[index + 1]?.request;
    const standing = {
      turn,
      age: turn.age,
      isFailing,
      hadFailure: turn.events.some((event) => event.kind === "command" && event.exit !== 0),
      didWork: worked[index] === true,
      isOvertaken: turn.isOvertaken === true,
      isDisputed: turn.sequel === "correction" || objects.slice(index + 1, index + 3).includes(true),
      isRelisted: index < lastListing,
      isDiscarded:
        turn.age > 0 &&
        changedFiles(turn.events).length > 0 &&
        turn.events.every((event) => event.kind !== "edit" || aside.has(event)),
      precedesChange: worked.includes(true, index + 1),
      precedesPlan: index < lastPlan,
      laterRequests: requests.slice(index + 1),
      laterTerms: exchanges.slice(index + 1),
      laterDoubts: doubts.slice(index + 1).flat(),
      isAnswered: Boolean(next?.inReplyTo || next?.choice) || !turn.closing,
      repliedTo: next?.inReplyTo,
    };
    const lastAnswer = turn.events.findLastIndex(({ kind }) => kind === "answer");
    const lastEdit = turn.events.findLastIndex(({ kind }) => kind === "edit");
    const lastCommit = turn.events.findLastIndex(commits);
    const revised = revisedIn(turn);
    let fromEnd = turn.events.filter(({ kind }) => kind === "reply").length;
    return turn.events.map((event, position) => ({
      ...standing,
      fromEnd: event.kind === "reply" ? --fromEnd : fromEnd,
      failure: hindsight.get(event),
      wasRevised: revised.has(event),
      isFirst: position === 0,
      precedesEdit: position < lastEdit,
      precedesCommit: position < lastCommit,
      precedesAnswer: position < lastAnswer,
    }));
  };
}
