// Adds what a model wrote to a brief. It can take the place of what the agent said along the way, in turns that the
// model has read, and of nothing else.

import type { Line, Section } from "../brief/line.ts";
import { type Message, render } from "../brief/render.ts";
import { overlap, topicOf } from "../brief/terms.ts";
import { byteLength, clip, oneLine } from "../events/clip.ts";
import { isWork, type Recorded } from "../events/event.ts";
import { defuse } from "../events/fence.ts";
import type { Store } from "../store/store.ts";
import type { Session } from "../store/tables.ts";
import { goesAgainst } from "./claims.ts";
import type { Statement } from "./statements.ts";
import type { WorkKind } from "./summarise.ts";

const SUMMARIES_READ = 3;
const MODEL_MAX_SHARE = 0.25;
const SAME_TOPIC_SHARE = 0.8;
/** Enough of a line to find it in a brief, where a long one is cut. */
const OPENING_BYTES = 60;
/** Sets a model's lines before the extracted ones of their section, where later items override earlier ones. */
const FIRST_ORDER = -1e9;

const SECTION_OF: Record<WorkKind, Section> = {
  decided: "decided",
  failed: "failed",
  learned: "earlier",
  next: "next",
};

export interface Summary {
  /** When its session had last worked. */
  worked_at: number;
  statements: Statement<WorkKind>[];
}

/** Newest first. */
export async function summariesOf({ db }: Store, sessions: Session[]): Promise<Summary[]> {
  const ids = sessions.slice(-SUMMARIES_READ).map(({ id }) => id);
  const rows = db.selectFrom("summaries").select(["worked_at", "statements"]).where("session_id", "in", ids);
  const found = await rows.where("statements", "!=", "[]").orderBy("worked_at", "desc").execute();
  return found.map(({ worked_at, statements }) => ({ worked_at, statements: JSON.parse(statements) }));
}

/** Once there has been more work, only the record knows what is next. */
function linesOf({ worked_at, statements }: Summary, age: number, events: readonly Recorded[]): Line[] {
  const isOvertaken = events.some((event) => isWork(event) && event.at > worked_at);
  const source = isOvertaken ? "A model's summary, from before later work:" : "A model's summary:";
  return statements
    .filter(({ kind }) => !isOvertaken || kind !== "next")
    .map(({ kind, text }, place) => {
      const order = FIRST_ORDER - age * 1000 + place;
      return { section: SECTION_OF[kind], text, source, order, group: FIRST_ORDER - age };
    });
}

/** Those that add something and go against nothing that the user said, within their share of the brief. */
function worthAdding(written: Line[], kept: Line[], notes: string[], maxBytes: number): Line[] {
  const known = kept.map(({ text }) => topicOf(text));
  const said = kept
    .filter(({ section, byUser }) => byUser || section === "user" || section === "goal")
    .map(({ text }) => text);
  const isOpposed = goesAgainst([...said, ...notes]);
  let room = maxBytes * MODEL_MAX_SHARE;
  return written.filter(({ text }) => {
    const topic = topicOf(text);
    if (byteLength(text) > room || known.some((other) => overlap(topic, other) >= SAME_TOPIC_SHARE)) return false;
    if (isOpposed(text)) return false;
    known.push(topic);
    room -= byteLength(text);
    return true;
  });
}

/** `render`, with the summaries worked in. */
export function renderWithSummaries(
  message: Message,
  maxBytes: number,
  summaries: Summary[],
  events: readonly Recorded[],
): string {
  const extracted = render(message, maxBytes);
  const [latest] = summaries;
  if (!latest) return extracted;
  const isIn = (brief: string) => (line: Line) =>
    brief.includes(clip(defuse(oneLine(line.text)), OPENING_BYTES).replace(/…$/, ""));
  const shown = (message.lines ?? []).filter(isIn(extracted));

  const unread = events.flatMap((event) => (event.at > latest.worked_at && "text" in event ? event.text : []));
  const later = topicOf(unread.join("\n"));
  const kept = shown.filter(
    ({ section, text, byUser }) => section !== "earlier" || byUser || overlap(topicOf(text), later) >= SAME_TOPIC_SHARE,
  );
  const written = summaries.flatMap((summary, age) => linesOf(summary, age, events));
  const added = worthAdding(written, kept, message.notes, maxBytes);
  if (added.length === 0) return extracted;
  const lines = [...kept, ...added, ...shown.filter((line) => !kept.includes(line))];
  const merged = render({ ...message, lines, statements: (message.statements ?? 0) + added.length }, maxBytes);
  return kept.every(isIn(merged)) ? merged : extracted;
}
