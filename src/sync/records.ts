// What travels between a machine and its server. A record names neither its project nor its author: the receiver
// takes the first from the address, and a server takes the second from the token.
import { z } from "zod";
import type { Event } from "../events/event.ts";
import { Failure } from "../host/failure.ts";
import { RANK } from "../store/append.ts";
import { IDS_PER_CHANGE } from "../store/changes.ts";
import { WRITERS } from "../store/page-tables.ts";

const LATEST_DATE_MS = 8.64e15;

const id = z.string().regex(/^[0-9a-f]{20}$/);
const time = z.number().min(0).max(LATEST_DATE_MS);
const flag = z.literal([0, 1]);
const label = z.string().max(4096);
const text = z.string().max(32 * 1024);

const todo = z.strictObject({
  id: label.optional(),
  text: label,
  status: z.enum(["pending", "active", "done", "dropped"]),
});

/** Strict, so that a field from a later version has its record refused and reported, and is not quietly left out. */
const event = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("start"), source: z.enum(["startup", "resume", "fork", "clear", "compact"]) }),
  z.strictObject({ kind: z.enum(["prompt", "plan", "handover", "report", "compaction"]), text }),
  z.strictObject({ kind: z.literal("answer"), question: label, text }),
  z.strictObject({ kind: z.literal("reply"), text, interim: z.literal(true).optional() }),
  z.strictObject({ kind: z.literal("command"), command: label, exit: z.number().nullable(), output: text }),
  z.strictObject({ kind: z.literal("edit"), paths: z.array(label).max(200), removed: z.literal(true).optional() }),
  z.strictObject({ kind: z.literal("tool"), name: label, target: label }),
  z.strictObject({ kind: z.literal("todos"), items: z.array(todo).max(200), partial: z.literal(true).optional() }),
  z.strictObject({ kind: z.literal("stop"), reason: z.enum(["done", "interrupted", "limit", "error"]) }),
  z.strictObject({ kind: z.literal("end") }),
]);

/** With every field required, at any depth, since a type that lacks an optional one would pass for the same. */
type Whole<Shape> = { [Key in keyof Shape]-?: Whole<Shape[Key]> };
type Same<A, B> = [Whole<A>, Whole<B>] extends [Whole<B>, Whole<A>] ? true : false;

// This stops compiling when `Event` gains a kind, a field or a value that the schema above does not have.
true satisfies Same<Event, z.infer<typeof event>>;

const session = z.object({
  id,
  worktree: label,
  root: label,
  cwd: label,
  agent: z.string().regex(/^[\w.-]{1,60}$/),
  vendor_id: label,
  attended: flag,
  forked_from: id.nullable(),
  started_at: time,
  thread_id: id,
  shared: flag,
});

const sighting = z.object({
  id,
  at: time,
  position: z.number().nullable(),
  rank: z.literal(Object.values(RANK)),
  likeness: z.string().max(20),
  twin: id.nullable(),
  event,
});

const record = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("events"), origin: id, session, events: z.array(sighting).max(IDS_PER_CHANGE) }),
  z.object({
    kind: z.literal("claims"),
    origin: id,
    receiver_id: id.nullable(),
    at: time,
    sources: z.array(z.object({ id, work: z.int32() })).max(5000),
  }),
  z.object({ kind: z.literal("note"), origin: id, id, text: label.min(1), session_id: id.nullable(), at: time }),
  z.object({
    kind: z.literal("page"),
    origin: id,
    id,
    path: label,
    parent_id: id.nullable(),
    deleted: flag,
    frontmatter: z.record(z.string(), z.unknown()),
    body: z.string(),
    // Every machine generates its own pages from the sessions.
    writer: z.enum(WRITERS).exclude(["extraction"]),
    sources: z.array(id).max(5000),
    at: time,
  }),
  z.object({ kind: z.literal("deletion"), origin: id, deletion: z.record(z.string(), z.unknown()) }),
]);

export type SyncRecord = z.infer<typeof record>;
export type RecordOf<Kind extends SyncRecord["kind"]> = Extract<SyncRecord, { kind: Kind }>;

export function parseRecord(raw: unknown): SyncRecord {
  const parsed = record.safeParse(raw);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new Failure("invalid", `A record is malformed at "${issue?.path.join(".")}": ${issue?.message}.`);
}
