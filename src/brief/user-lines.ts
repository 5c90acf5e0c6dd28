// The user's side of a thread: the goal, what they said along the way, and what they chose.
import { byteLength, clip } from "../events/clip.ts";
import { ofKind } from "../events/event.ts";
import { contradicts, stanceOf } from "./contradiction.ts";
import { type Candidate, ESSENTIAL, groupAt } from "./line.ts";
import { isQuestion, joinSentences } from "./sentences.ts";
import { lastingStatements } from "./standing.ts";
import { statementsOf } from "./statements.ts";
import { changedFiles, type Request, type Turn } from "./turns.ts";
import { after, says } from "./words.ts";

const GOAL_MAX_BYTES = 520;
const THOUGHT_MAX_BYTES = 600;
/** A prompt as short as this is kept whole or not at all. */
const WHOLE_PROMPT_MAX_BYTES = 260;
const TYPED_MAX_BYTES = 900;
const NEW_FILES_COUNTED = 3;
const RULES_COMPARED = 200;
/** Of a pasted document, the start and the end say what it is for. */
const THOUGHTS_READ = { first: 40, last: 3 };
const GIST_MAX_BYTES = 160;

const ENDINGS: Record<Turn["ending"], string> = {
  done: "answered",
  open: "NOT finished",
  interrupted: "NOT finished: the user interrupted it",
  limit: "NOT finished: stopped by a usage limit",
  error: "NOT finished: stopped by an error",
};

/** As many whole thoughts as fit. */
function openingOf({ thoughts }: Request): string[] {
  let room = GOAL_MAX_BYTES;
  const end = thoughts.findIndex((thought, at) => {
    room -= byteLength(thought);
    return at > 0 && room < 0;
  });
  return thoughts.slice(0, end < 0 ? undefined : end).map((thought) => clip(thought, THOUGHT_MAX_BYTES));
}

/** Typed lines often lack a full stop, and would run together. */
const joined = (thoughts: string[]): string =>
  joinSentences(
    thoughts.map((thought, at) =>
      at < thoughts.length - 1 && !/[.!?:,;。！？：、]$/.test(thought) ? `${thought} /` : thought,
    ),
  );

function contextOf({ inReplyTo, choice, gist }: Request): string {
  if (choice) return ` (picking "${choice}"${inReplyTo ? ` for "${inReplyTo}"` : ""})`;
  if (inReplyTo) return ` (replying to the agent's "${inReplyTo}")`;
  return gist ? ` (with pasted output: ${clip(gist, GIST_MAX_BYTES)})` : "";
}

function quoted({ request, events }: Turn): string {
  if (!request) return "";
  const opening = openingOf(request);
  const plan =
    events[0]?.kind === "plan"
      ? (/^#+ (.+)/m.exec(events[0].text)?.[1] ?? statementsOf(events[0].text)[0]?.text)
      : undefined;
  const words = joined([
    ...opening,
    ...(plan ? [plan] : []),
    ...(opening.length < request.thoughts.length ? ["…"] : []),
  ]);
  return `${words && `"${words}"`}${contextOf(request)}`.trim();
}

/** A rule ages more slowly than a request, and a question fastest. */
function weightOf(thought: string, age: number): number {
  if (setsBound(thought)) return 2 + 2 * 0.9 ** age;
  const isIdle = isQuestion(thought) && !says("request", thought);
  return (isIdle ? 0.6 : 1) * (1.3 + 2.4 * 0.8 ** age);
}

const setsBound = (thought: string): boolean => says("constraint", thought) && !isQuestion(thought);

/** "Yes" and "A" say nothing, but what they accepted does. */
function acceptedLines(turn: Turn, index: number, age: number): Candidate[] {
  const { choice, inReplyTo } = turn.request ?? {};
  const line = { byUser: true, group: groupAt(index, 0), order: 0 } as const;
  if (choice) {
    return [
      {
        ...line,
        section: "decided",
        weight: 4.5,
        text: `The user${inReplyTo ? `, asked "${inReplyTo}",` : ""} picked ${choice}`,
      },
    ];
  }
  return inReplyTo
    ? [{ ...line, section: "earlier", source: "User:", weight: weightOf("", age) * 0.5, text: quoted(turn) }]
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

/** The thoughts of a request from number `from` on. One that sets a rule is "said"; any other was asked along the way. */
function spokenLines(
  request: Request,
  index: number,
  age: number,
  from: number,
  rules: string[],
  withdrawn: string[],
): Candidate[] {
  const kept = request.thoughts
    .toSpliced(THOUGHTS_READ.first, request.thoughts.length - THOUGHTS_READ.first - THOUGHTS_READ.last)
    .slice(from)
    .filter((thought) => !withdrawn.some((rule) => thought.includes(rule)));
  const said = kept.map((thought) => clip(after("filler", thought), THOUGHT_MAX_BYTES)).filter(Boolean);
  const isRule = (thought: string): boolean => rules.some((rule) => thought.includes(rule));
  const isDocument = byteLength(said.join("")) > TYPED_MAX_BYTES;
  const isSaid = !isDocument && (from > 0 || said.some((thought) => isRule(thought) || setsBound(thought)));
  const isShort = byteLength(said.join("")) <= WHOLE_PROMPT_MAX_BYTES;
  const units = isShort && said.length > 0 ? [said] : said.map((thought) => [thought]);
  if (units.length === 0 && request.gist && from === 0) units.push([]);
  return units.map((unit, at) => {
    const weight = Math.max(
      weightOf("?", age) * 0.5,
      ...unit.map((thought) => (isRule(thought) ? 10 : weightOf(thought, from > 0 ? 0 : age))),
    );
    return {
      section: isSaid ? "user" : "earlier",
      source: isSaid ? undefined : isDocument ? "User, at length:" : "User:",
      byUser: true,
      group: groupAt(index, 0),
      order: at,
      // The middle of a very long prompt is more likely pasted than typed.
      weight:
        isDocument && age > 0
          ? Math.min(weight, weightOf("", age)) * (at < 2 || at === units.length - 1 ? 1 : 0.5)
          : weight,
      text: (joined(unit) + (at === units.length - 1 && from === 0 ? contextOf(request) : "")).trim(),
    };
  });
}

export function userLines(turns: Turn[]): Candidate[] {
  const latest = turns.findLast((turn) => turn.request);
  const first = turns.find((turn) => turn.request?.isSubstantive);
  const current = turns.findLast(
    (turn) => turn.request?.isSubstantive && turn.request.thoughts.length > 0 && !turn.request.inReplyTo,
  );
  const goal = (turn: Turn, order: number, label: string): Candidate => ({
    section: "goal",
    byUser: true,
    order,
    weight: ESSENTIAL,
    text: `${label}: ${quoted(turn)}`,
  });
  const lines: Candidate[] = [];
  if (latest)
    lines.push(goal(latest, 2, `${turns.length > 1 ? "Latest request" : "Request"} (${ENDINGS[latest.ending]})`));
  if (first && first !== latest)
    lines.push(goal(first, 0, `First request${first.ending === "done" ? " (answered)" : ""}`));
  if (current && current !== latest && current !== first) lines.push(goal(current, 1, "Later"));

  const touched = new Set<string>();
  const newFiles = turns.map(
    ({ events }) => changedFiles(events).filter((path) => !touched.has(path) && touched.add(path)).length,
  );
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
      const quotedInGoal = [latest, first, current].includes(turn) ? Math.max(1, openingOf(request).length) : 0;
      // A request that opened up new files began a task, and explains the turns that follow it.
      const reach = 1 + Math.min(NEW_FILES_COUNTED, newFiles[index] ?? 0) * 0.5;
      const spoken = spokenLines(request, index, age, quotedInGoal, own, withdrawn);
      lines.push(...spoken.map((line) => (line.order === 0 ? { ...line, weight: line.weight * reach } : line)));
    } else if (turn !== latest) lines.push(...acceptedLines(turn, index, age));
  }
  return lines;
}
