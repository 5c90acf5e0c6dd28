// The user's side of a thread: what they said along the way, and what they chose.
import { byteLength, clip } from "../events/clip.ts";
import { ofKind } from "../events/event.ts";
import { contradicts, stanceOf } from "./contradiction.ts";
import { changesIn } from "./file-lines.ts";
import {
  contextOf,
  filesOpened,
  goalLines,
  joined,
  openingOf,
  quoted,
  statusOf,
  THOUGHT_MAX_BYTES,
} from "./goal-lines.ts";
import { lastingStatements } from "./lasting.ts";
import { type Candidate, groupAt } from "./line.ts";
import { isAsking, type Request } from "./request.ts";
import { introduces, isQuestion } from "./sentences.ts";
import { TELLING_TERMS_MIN, topicOf } from "./terms.ts";
import { REPLIES_REFERRED_TO, type Turn } from "./turns.ts";
import { after, says } from "./words.ts";

/** A prompt as short as this is kept whole or not at all. */
const WHOLE_PROMPT_MAX_BYTES = 360;
const TYPED_MAX_BYTES = 900;
const DOCUMENT_OPENING = 2;
const DOCUMENT_MAX_AGE = 3;
const BOUNDS_MIN_SHARE = 0.25;
const NEW_FILES_COUNTED = 3;
const SPENT_AGE = 3;
const SPENT_WORTH = 0.5;
const RULES_COMPARED = 200;
/** Of a pasted document, the start and the end say what it is for. */
const THOUGHTS_READ = { first: 40, last: 3 };

/** A rule ages more slowly than a request, and a question fastest. */
function weightOf(thought: string, age: number): number {
  if (setsBound(thought)) return 1.5 + 2.5 * 0.9 ** age;
  const isIdle = isQuestion(thought) && !says("request", thought);
  return (isIdle ? 0.6 : 1) * (1.3 + 2.4 * 0.8 ** age);
}

const setsBound = (thought: string): boolean =>
  says("constraint", thought) && !isQuestion(thought) && !says("observation", thought);

const isCarriedOut = ({ age, isAnswered, didWork }: Turn): boolean => Boolean(age > 0 && isAnswered && didWork);

/** "Yes" and "A" say nothing, but what they accepted does. */
function acceptedLines(turn: Turn, index: number, later: Turn[]): Candidate[] {
  const { choice, inReplyTo, isIdle } = turn.request ?? {};
  const line = { byUser: true, group: groupAt(index, 0), order: 0 } as const;
  if (choice) {
    const picksAgain = later.some(({ request }, at) =>
      request?.references?.some(({ picks, distance }) => picks && distance === at + 1),
    );
    return [
      {
        ...line,
        section: turn.sequel === "correction" || picksAgain ? "earlier" : "decided",
        weight: 4.5,
        text: `The user${inReplyTo ? `, asked "${inReplyTo}",` : ""} picked ${choice}`,
      },
    ];
  }
  return inReplyTo && !isIdle
    ? [
        {
          ...line,
          section: "earlier",
          source: sourceOf(turn, false),
          outcome: outcomeOf(turn),
          weight: weightOf("", turn.age) * 0.5,
          text: quoted(turn),
        },
      ]
    : [];
}

const answerLines = ({ events }: Turn, index: number): Candidate[] =>
  ofKind(events, "answer").map(({ question, text }, at) => ({
    section: "decided",
    byUser: true,
    group: groupAt(index, at + 1),
    order: 0,
    weight: 6,
    text: `The user, asked "${question}": ${clip(text, THOUGHT_MAX_BYTES)}`,
  }));

/** Whether thoughts of a request set a bound that still holds, and were not only asked along the way. */
function stillBinds(said: string[], turn: Turn, isRule: (thought: string) => boolean): boolean {
  if (said.some(isRule)) return true;
  if (turn.isCalledOff && !said.some((thought) => says("firm", thought))) return false;
  // A correction that was carried out is history. Only a firm bound outlasts its turn.
  const isHistory = (thought: string): boolean =>
    ((isCarriedOut(turn) || turn.age > 2) && !says("firm", thought)) ||
    (turn.age > 0 && says("forNow", thought)) ||
    (turn.age > 1 && /^no,/i.test(thought) && !says("negation", thought.slice(3)));
  const bounds = said.filter((thought) => setsBound(thought) && !isHistory(thought));
  // In a request that has been answered, a passing "don't" bounded that request alone.
  const share = turn.age >= 1 ? BOUNDS_MIN_SHARE : 0;
  if (turn.age >= 1 && turn.request && isAsking(turn.request)) return false;
  return bounds.length > 0 && byteLength(bounds.join("")) >= byteLength(said.join("")) * share;
}

/** Without it, a request or a report of a fault would read as still open. */
const outcomeOf = ({ age, didWork, events }: Turn): string | undefined =>
  age > 0 && didWork ? `→ changed ${changesIn(events) ?? "files"}` : undefined;

const sourceOf = (turn: Turn, isDocument: boolean): string =>
  `User${isDocument ? ", from a long text" : ""}${turn.isAnswered || turn.age === 0 ? "" : ` (${statusOf(turn)})`}:`;

/** The thoughts of a request from number `from` on. */
function spokenLines(
  request: Request,
  turn: Turn,
  index: number,
  from: number,
  rules: string[],
  withdrawn: string[],
): Candidate[] {
  const { age, isOvertaken, sequel } = turn;
  const said = request.thoughts
    .toSpliced(THOUGHTS_READ.first, request.thoughts.length - THOUGHTS_READ.first - THOUGHTS_READ.last)
    .slice(from)
    .filter((thought) => !withdrawn.some((rule) => thought.includes(rule)))
    .map((thought) => clip(request.inReplyTo ? thought : after("filler", thought), THOUGHT_MAX_BYTES))
    .filter(Boolean);
  const isRule = (thought: string): boolean => rules.some((rule) => thought.includes(rule));
  const bytes = byteLength(said.join(""));
  const isDocument = bytes > TYPED_MAX_BYTES;
  const isDealtWith = isCarriedOut(turn) || (isOvertaken && age > DOCUMENT_MAX_AGE);
  const isSaid =
    !isDocument &&
    !said.some((thought) => says("citation", thought)) &&
    ((from > 0 && age < 1) || stillBinds(said, turn, isRule));
  const interruption = turn.ending === "interrupted" && age > 0 ? "(interrupted)" : undefined;
  const source = isSaid ? interruption : sourceOf(turn, isDocument);
  const outcome = outcomeOf(turn);
  const units = bytes <= WHOLE_PROMPT_MAX_BYTES && said.length > 0 ? [said] : said.map((thought) => [thought]);
  if (units.length === 0 && request.gist && from === 0) units.push([]);
  return units.flatMap((unit, at) => {
    const text = (joined(unit) + (at === units.length - 1 && from === 0 ? contextOf(request) : "")).trim();
    const isMiddle = isDocument && at >= DOCUMENT_OPENING && (at < units.length - 1 || isCarriedOut(turn));
    // The points of a pasted review or report are what the later work dealt with.
    if (isMiddle && isDealtWith && !unit.some(isRule)) return [];
    if (isDocument && at > 0 && introduces(text)) return [];
    if (!isSaid && age > 1 && units.length === 1 && topicOf(text).size < TELLING_TERMS_MIN) return [];
    const weight = Math.max(
      // Output that was pasted with no words is history once another failure has followed it.
      weightOf("?", age) * (sequel === "failure" ? 0.1 : 0.5),
      ...unit.map((thought) => (isRule(thought) ? 10 : weightOf(thought, from > 0 && !isCarriedOut(turn) ? 0 : age))),
    );
    return {
      section: isSaid ? "user" : "earlier",
      source,
      outcome,
      byUser: true,
      group: groupAt(index, 0),
      order: at,
      // The middle of a very long prompt is more likely pasted than typed.
      weight: isDocument && age > 0 ? Math.min(weight, weightOf("", age)) * (isMiddle ? 0.5 : 1) : weight,
      leans: at > 0 && (says("anaphor", text) || (!isDocument && introduces(said[at - 1] ?? ""))),
      depth:
        at -
        Math.max(
          0,
          said.findLastIndex((thought, before) => before <= at && !request.continuing?.has(thought)),
        ),
      text,
    };
  });
}

export function userLines(turns: Turn[], endsInFailure = false): Candidate[] {
  const goals = goalLines(turns, endsInFailure);
  const lines = [...goals.values()];
  const newFiles = filesOpened(turns);
  const rules = turns.map((turn) => lastingStatements(turn.request?.thoughts.join("\n") ?? ""));
  // A rule that was said twice counts from the second time.
  const stances = [...new Set(rules.flat().reverse())].slice(0, RULES_COMPARED).map(stanceOf);
  const withdrawn = stances
    .filter((rule, at) => stances.slice(0, at).some((later) => contradicts(later, rule)))
    .map(({ text }) => text);
  for (const [index, turn] of turns.entries()) {
    const { request, age } = turn;
    const own = rules[index] ?? [];
    lines.push(...answerLines(turn, index));
    if (request?.isSubstantive) {
      const quotedInGoal = goals.has(turn) ? Math.max(1, openingOf(request).length) : 0;
      // A request that opened up new files began a task, and explains the turns that follow it.
      const reach = 1 + Math.min(NEW_FILES_COUNTED, newFiles[index] ?? 0) * 0.5;
      const spoken = spokenLines(request, turn, index, quotedInGoal, own, withdrawn);
      // One that led to no change and set no bound has had its day.
      const isSpent = age >= SPENT_AGE && !turn.didWork && !request.thoughts.some(setsBound);
      const worthOf = ({ order }: Candidate): number => (order === 0 ? reach : 1) * (isSpent ? SPENT_WORTH : 1);
      lines.push(...spoken.map((line) => ({ ...line, weight: line.weight * worthOf(line) })));
    } else if (!goals.has(turn))
      lines.push(...acceptedLines(turn, index, turns.slice(index + 1, index + 1 + REPLIES_REFERRED_TO)));
  }
  return lines;
}
