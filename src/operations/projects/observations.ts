import { z } from "zod";
import { clip, oneLine } from "../../events/clip.ts";
import type { Event } from "../../events/event.ts";
import { textOf } from "../../events/event-text.ts";
import { allEvents } from "../../store/events.ts";
import { operation, scope } from "../operation.ts";
import { chosenSession, sessionArgument } from "./look-up.ts";

const TITLE_MAX_BYTES = 100;

/** The Rust ai-memory names an observation after the hook that made it. */
const KINDS_OF_HOOK: Record<string, Event["kind"][]> = {
  "session-start": ["start"],
  "user-prompt": ["prompt", "answer"],
  "post-tool-use": ["command", "edit", "tool", "plan", "todos"],
  "pre-compact": ["compaction"],
  stop: ["reply", "stop"],
  "session-end": ["end"],
};

/** From 1 to 10: what the user said, then what was concluded or went wrong, then changes, then the rest. */
const IMPORTANCE: Record<Event["kind"], number> = {
  prompt: 9,
  answer: 9,
  handover: 9,
  plan: 7,
  compaction: 7,
  reply: 7,
  report: 6,
  todos: 5,
  edit: 5,
  command: 4,
  tool: 2,
  start: 1,
  stop: 1,
  end: 1,
};
const importanceOf = (event: Event): number =>
  IMPORTANCE[event.kind === "command" && event.exit ? "reply" : event.kind];

/** What search reads, and the outcomes that it has no use for. */
function bodyOf(event: Event): string {
  switch (event.kind) {
    case "start":
      return event.source;
    case "command":
      return `${event.command}\nexit ${event.exit ?? "unknown"}\n${event.output}`.trim();
    case "todos":
      return event.items.map(({ status, text }) => `[${status}] ${text}`).join("\n");
    case "stop":
      return event.reason;
    default:
      return textOf(event).trim();
  }
}

const cut = (text: string, maxChars: number): string =>
  text.length <= maxChars ? text : `${text.slice(0, maxChars - 1).replace(/[\ud800-\udbff]$/, "")}…`;

export const readObservations = operation({
  name: "read-session",
  description: "Print what one session did, in order",
  input: z.object({
    session_id: sessionArgument,
    limit: z.number().int().min(1).max(200).default(50).describe("How many"),
    offset: z.number().int().min(0).default(0).describe("How many to skip"),
    order: z.enum(["asc", "desc"]).default("asc").describe("desc: newest first"),
    kinds: z.array(z.string()).optional().describe("Only these: prompt, reply, command, edit, tool, plan…"),
    query: z.string().optional().describe("Only those with all these words"),
    body_max_chars: z.number().int().min(200).max(16_384).default(4000).describe("Cut each at this length"),
    ...scope,
  }),
  onlyReads: true,
  async run(context, { session_id, limit, offset, order, kinds, query = "", body_max_chars, project }) {
    const session = await chosenSession(context, project, session_id);
    const wanted = new Set(kinds?.flatMap((kind) => KINDS_OF_HOOK[kind.replaceAll("_", "-")] ?? kind));
    const fold = (text: string): string => text.normalize("NFKC").toLowerCase();
    const words = fold(query).split(/\s+/).filter(Boolean);
    const matching = (await allEvents(context.store, session.id))
      .filter(({ kind }) => wanted.size === 0 || wanted.has(kind))
      .map((event) => ({ event, body: bodyOf(event) }))
      .filter(({ body }) => words.every((word) => fold(body).includes(word)));
    if (order === "desc") matching.reverse();
    const observations = matching.slice(offset, offset + limit).map(({ event, body }) => ({
      id: event.id,
      session_id: session.id,
      kind: event.kind,
      title: clip(oneLine(body.split("\n", 1)[0] ?? ""), TITLE_MAX_BYTES),
      body: cut(body, body_max_chars),
      importance: importanceOf(event),
      created_at: new Date(event.at).toISOString(),
    }));
    // A session is wholly in one project, so none of it is ever withheld as another's.
    const counts = { total: matching.length, elided_other_scope: 0 };
    return { session_id: session.id, agent: session.agent, ...counts, offset, limit, order, observations };
  },
});
