// What a session suggests for the wiki that is too much of a guess to write unasked. Pure.
import { decisionsOf } from "../brief/findings.ts";
import { lastingStatements } from "../brief/lasting.ts";
import { runsOf, supersedes } from "../brief/runs.ts";
import { isQuestion } from "../brief/sentences.ts";
import { turnsOf } from "../brief/turns.ts";
import { after, says } from "../brief/words.ts";
import { byteLength } from "../events/clip.ts";
import type { Recorded } from "../events/event.ts";
import type { Writer } from "../store/page-tables.ts";
import { inert, pathFor, titleOf } from "./drafts.ts";

const RULE_MAX_BYTES = 300;

/** Text to add to a page, which is created if need be. It never holds what the page already says. */
export interface Suggestion {
  path: string;
  /** For a new page. */
  frontmatter: Record<string, unknown>;
  lines: string[];
  /** Whose words they are. */
  writer: Writer;
  rationale: string;
  /** Fixed for each kind of suggestion. It orders them, and is no probability. */
  confidence: number;
}

function rule(text: string, about: Pick<Suggestion, "writer" | "rationale" | "confidence">): Suggestion {
  return {
    path: pathFor("_rules", text),
    frontmatter: { title: titleOf(text), pinned: true },
    lines: [inert(text)],
    ...about,
  };
}

/** Limits that the user set without saying that they would last. Those that plainly do are standing notes already. */
const constraintsOf = (events: readonly Recorded[]): string[] =>
  turnsOf(events)
    .flatMap(({ request }) => request?.thoughts ?? [])
    .filter((thought) => says("constraint", thought) && !says("fleeting", thought) && !isQuestion(thought))
    .filter((thought) => lastingStatements(thought).length === 0)
    .map((thought) => after("filler", thought));

function passedChecks(events: readonly Recorded[]): Suggestion[] {
  const whole = runsOf(events)
    .filter((run, _, runs) => !runs.some((later) => supersedes(later, run)))
    .filter(
      ({ result, checks }) =>
        result === "passed" && checks.length > 0 && checks.every(({ selectors }) => selectors.length === 0),
    );
  if (whole.length === 0) return [];
  return [
    {
      path: "procedures/checks.md",
      frontmatter: { title: "How to build, lint and test", tier: "procedural" },
      lines: whole.map(({ shown }) => inert(`- \`${shown}\``)),
      writer: "agent",
      rationale: "These checks of the whole project passed.",
      confidence: 0.9,
    },
  ];
}

/** Surest first. `attended` says whether a person typed the prompts. */
export function suggestionsOf(events: readonly Recorded[], attended: boolean): Suggestion[] {
  const isShort = (text: string): boolean => byteLength(text) <= RULE_MAX_BYTES;
  const said = {
    writer: "person",
    rationale: "The user said this. As a rule, every new session gets it.",
    confidence: 0.8,
  } as const;
  const settled = {
    writer: "agent",
    rationale: "This was decided. As a rule, every new session gets it.",
    confidence: 0.7,
  } as const;
  return [
    ...passedChecks(events),
    ...(attended ? constraintsOf(events) : []).filter(isShort).map((text) => rule(text, said)),
    ...decisionsOf(events)
      .filter(isShort)
      .map((text) => rule(text, settled)),
  ];
}
