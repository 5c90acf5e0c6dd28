// The user's side of a thread: the goal, what they said along the way, and what they chose.
import { byteLength, clip } from "../events/clip.ts";
import { ofKind } from "../events/event.ts";
import { type Candidate, ESSENTIAL } from "./line.ts";
import { isQuestion } from "./sentences.ts";
import { contradicts, lastingStatements } from "./standing.ts";
import { statementsOf } from "./statements.ts";
import type { Request, Turn } from "./turns.ts";
import { after, says } from "./words.ts";

const GOAL_MAX_BYTES = 520;
const THOUGHT_MAX_BYTES = 600;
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
  thoughts
    .map((thought, at) => (at < thoughts.length - 1 && !/[.!?:,;。！？：、]$/.test(thought) ? `${thought} /` : thought))
    .join(" ");

function contextOf({ inReplyTo, choice, gist }: Request, withGist = true): string {
  if (choice) return ` (picking "${choice}"${inReplyTo ? ` for "${inReplyTo}"` : ""})`;
  if (inReplyTo) return ` (replying to the agent's "${inReplyTo}")`;
  return gist && withGist ? ` (with pasted output: ${clip(gist, GIST_MAX_BYTES)})` : "";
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

function weightOf(thought: string, age: number): number {
  const bounds = says("constraint", thought);
  const kind = isQuestion(thought) ? (bounds ? 0.9 : 0.7) : bounds ? 1.7 : 1;
  // A rule ages more slowly than a request.
  return 3 * kind * (bounds ? 0.6 + 0.4 * 0.9 ** age : 0.3 + 0.7 * 0.85 ** age);
}

export function userLines(turns: Turn[]): Candidate[] {
  const asked = turns.filter((turn) => turn.request);
  const latest = asked.at(-1);
  const first = asked.find((turn) => turn.request?.isSubstantive);
  const current = asked.findLast((turn) => turn.request?.isSubstantive && turn.request.thoughts.length > 0);
  const lines: Candidate[] = [];
  const goal = (turn: Turn, order: number, label: string): void => {
    lines.push({ section: "goal", order, weight: ESSENTIAL, text: `${label}: ${quoted(turn)}` });
  };
  if (latest) goal(latest, 2, `${asked.length > 1 ? "Latest request" : "Request"} (${ENDINGS[latest.ending]})`);
  if (first && first !== latest) goal(first, 0, "First request");
  if (current && current !== latest && current !== first) goal(current, 1, "Later");

  const rules = asked.map((turn) => lastingStatements(turn.request?.thoughts.join("\n") ?? ""));
  for (const [index, turn] of asked.entries()) {
    const { request } = turn;
    if (!request) continue;
    const age = asked.length - 1 - index;
    const isInGoal = turn === latest || turn === first || turn === current;
    const order = index * 1000;
    for (const [at, { question, text }] of ofKind(turn.events, "answer").entries()) {
      lines.push({
        section: "decided",
        order: order + 1 + at,
        weight: 6,
        text: `The user, asked "${question}": ${clip(text, THOUGHT_MAX_BYTES)}`,
      });
    }
    if (!request.isSubstantive) {
      if (turn === latest) continue;
      if (request.choice)
        lines.push({
          section: "decided",
          order,
          weight: 4.5,
          text: `The user${request.inReplyTo ? `, asked "${request.inReplyTo}",` : ""} picked ${request.choice}`,
        });
      else if (request.inReplyTo)
        lines.push({ section: "user", order, weight: weightOf("", age) * 0.6, text: quoted(turn) });
      continue;
    }
    const withdrawn = (rules[index] ?? []).filter((rule) =>
      rules
        .slice(index + 1)
        .flat()
        .some((later) => contradicts(later, rule)),
    );
    const skipped = isInGoal ? openingOf(request).length : 0;
    for (const [at, raw] of request.thoughts.entries()) {
      const thought = clip(after("filler", raw), THOUGHT_MAX_BYTES);
      if (at < skipped || !thought || withdrawn.some((rule) => raw.includes(rule))) continue;
      const isRule = rules[index]?.some((rule) => raw.includes(rule));
      // The tail of a very long prompt is more likely pasted than typed.
      const weight =
        weightOf(thought, isRule || isInGoal ? 0 : age) *
        (isRule ? 2 : 1) *
        (at < 8 || at >= request.thoughts.length - 2 ? 1 : 0.4);
      const context = at === request.thoughts.length - 1 && !isInGoal ? contextOf(request, age < 3) : "";
      lines.push({ section: "user", group: order, order: order + at, weight, text: thought + context });
    }
  }
  return lines;
}
