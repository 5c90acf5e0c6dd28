// The agent's side of a thread: what it reported, decided, gave up on and left open, and where it stopped.
import { clip } from "../events/clip.ts";
import type { Recorded } from "../events/event.ts";
import { type Candidate, ESSENTIAL, type Section } from "./line.ts";
import { endsInQuestion, introduces } from "./sentences.ts";
import { type Statement, statementsOf } from "./statements.ts";
import { changedFiles, type Turn } from "./turns.ts";
import { says } from "./words.ts";

const STATEMENT_MAX_BYTES = 500;
const LAST_REMARKS = 3;
const TURNS_READ = 60;

interface Setting {
  /** How many turns came after this one. */
  age: number;
  /** Whether files were changed in a later turn. */
  isOvertaken: boolean;
  /** Whether the record shows a check that fails. */
  isFailing: boolean;
}

type Placement = [Section, number] | undefined;

const recency = (age: number): number => 0.3 + 0.7 * 0.8 ** age;
const isProposal = (text: string): boolean => endsInQuestion(text) || says("offer", text);

/** What a statement says by itself, whenever it was made. */
export function sectionByCue({ text }: Statement): "failed" | "decided" | undefined {
  if (isProposal(text)) return undefined;
  if (says("deadEnd", text)) return "failed";
  return says("decision", text) && !/\b(?:would|could|should|might|consider)\b/i.test(text) ? "decided" : undefined;
}

function placeClosing(statement: Statement, at: number, { age, isOvertaken, isFailing }: Setting): Placement {
  const { text, lead = "", heading = "" } = statement;
  const whole = `${lead} ${text}`;
  if (says("passClaim", text) && (isFailing || isOvertaken) && !says("negation", text)) return undefined;
  const isOpen = says("open", text) || says("open", lead) || says("open", heading);
  const cued = sectionByCue(statement);
  if (age === 0) {
    if (isProposal(text) || isOpen) return ["next", 6];
    return [cued ?? "last", at === 0 ? 6 : cued ? 4 : 3];
  }
  // The user has since answered its questions, or passed over them.
  if (isProposal(text) || isProposal(lead) || (says("gitClaim", whole) && isOvertaken) || says("intent", text))
    return undefined;
  const weight = recency(age) * (at === 0 ? 1.5 : at < 6 ? 1 : 0.75);
  if (cued) return [cued, 0.5 + weight * 1.4];
  return ["earlier", weight * (isOpen ? 1.6 : says("reason", text) ? 1.4 : 1)];
}

/** Narration between tool calls. `fromEnd` counts the remarks that followed it in its turn. */
function placeRemark(
  statement: Statement,
  turn: Turn,
  fromEnd: number,
  afterFailure: boolean,
  { age, isOvertaken, isFailing }: Setting,
): Placement {
  const { text } = statement;
  const isIntent = says("intent", text) || introduces(text);
  const isStopping = age === 0 && turn.ending !== "done";
  if (isStopping && fromEnd < LAST_REMARKS) {
    if (says("passClaim", text) && isFailing) return undefined;
    return ["last", fromEnd === 0 ? ESSENTIAL : isIntent ? 1.5 : 4];
  }
  if (says("passClaim", text) || endsInQuestion(text) || (says("gitClaim", text) && isOvertaken)) return undefined;
  const cued = sectionByCue(statement);
  const explains = says("reason", text) || afterFailure;
  if (isIntent && !cued && !says("reason", text)) return undefined;
  const nearness = isStopping ? 1 + 1.5 * 0.85 ** fromEnd : recency(age);
  if (cued) return [cued, 0.5 + nearness];
  // A turn's closing reply says what came of its narration.
  return [isStopping ? "last" : "earlier", nearness * (explains ? 0.9 : 0.4) * (turn.closing ? 0.7 : 1)];
}

const SOURCES: Partial<Record<Recorded["kind"], string>> = {
  handover: "Its handover note:",
  report: "A subagent:",
  compaction: "From its own summary:",
};

function placeDocument(
  event: Recorded,
  { text, heading = "", lead = "" }: Statement,
  { age }: Setting,
  isAllWeHave: boolean,
): Placement {
  if (event.kind === "handover" && age <= 1) return [says("open", heading) ? "next" : "last", ESSENTIAL];
  if (introduces(text) || isProposal(text)) return undefined;
  if (event.kind === "plan") return ["plan", 2 * recency(age * 2)];
  if (event.kind === "report") return says("intent", text) ? undefined : ["earlier", 0.45 * recency(age * 2)];
  const isStale = says("open", `${heading} ${lead}`) || says("passClaim", text) || says("gitClaim", text);
  return isAllWeHave ? ["earlier", 1.5] : isStale ? undefined : ["earlier", 0.5 * recency(age)];
}

export function agentLines(allTurns: Turn[], isFailing: boolean): Candidate[] {
  const turns = allTurns.slice(-TURNS_READ);
  const events = turns.flatMap((turn) => turn.events);
  const livePlan = events.findLast(({ kind }) => kind === "plan");
  const liveSummary = events.findLast(({ kind }) => kind === "compaction");
  const lastEdit = turns.findLastIndex((turn) => changedFiles(turn.events).length > 0);
  const lines: Candidate[] = [];

  for (const [index, turn] of turns.entries()) {
    const setting = { age: turns.length - 1 - index, isOvertaken: index < lastEdit, isFailing };
    let remarksLeft = turn.events.filter(({ kind }) => kind === "reply").length;
    for (const [position, event] of turn.events.entries()) {
      if (
        event.kind !== "reply" &&
        event.kind !== "report" &&
        event.kind !== "handover" &&
        event !== livePlan &&
        event !== liveSummary
      )
        continue;
      if (event.kind === "reply") remarksLeft--;
      const before = turn.events[position - 1];
      const afterFailure = before?.kind === "command" && Boolean(before.exit);
      const statements = event === turn.closing ? turn.statements : statementsOf("text" in event ? event.text : "");
      const group = (allTurns.length - setting.age) * 1000 + Math.min(position, 999) / 1000;
      for (const [at, statement] of statements.entries()) {
        const placement =
          event === turn.closing
            ? introduces(statement.text)
              ? undefined
              : placeClosing(statement, at, setting)
            : event.kind === "reply"
              ? placeRemark(statement, turn, remarksLeft, afterFailure && at < 2, setting)
              : placeDocument(event, statement, setting, event === events.find(({ kind }) => kind !== "start"));
        if (!placement) continue;
        const [section, weight] = placement;
        const text = clip(statement.text.replace(/[:：]$/, "."), STATEMENT_MAX_BYTES);
        const source = SOURCES[event.kind] ?? (section === "next" ? "The agent:" : undefined);
        lines.push({
          section,
          weight: weight === ESSENTIAL && event.kind === "reply" && at < statements.length - 4 ? 4 : weight,
          text,
          lead: statement.lead,
          group,
          order: at,
          source,
        });
      }
    }
  }
  return lines;
}
