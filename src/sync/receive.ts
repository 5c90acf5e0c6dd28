// Stores records from another machine, on a server and on a client alike, through the code that stores local ones.
// Ids are the sender's to choose, so each is checked not to be another project's.

import { receiveDeletion } from "../deletion/apply.ts";
import { admitRows, admitText, isPurged } from "../gate/store-gate.ts";
import { claim } from "../handoff/claims.ts";
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { addNote } from "../notes/notes.ts";
import { appendEvents } from "../store/append.ts";
import { isUser } from "../store/authors.ts";
import { noteEvents } from "../store/changes.ts";
import { sessionById } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";
import type { Session } from "../store/tables.ts";
import { isSamePerson, mayTakeUp } from "../team/rights.ts";
import { addVersion } from "../wiki/versions.ts";
import type { RecordOf, SyncRecord } from "./records.ts";

/** Stands in for a machine's id when a teammate's record claims to be from this very one. */
const UNKNOWN_ORIGIN = "0".repeat(20);

/** Those of `given` that name something in another project. */
async function elsewhere({ db }: Store, projectId: string, given: (string | null)[]): Promise<Set<string | null>> {
  const ids = given.filter((id) => id !== null);
  if (ids.length === 0) return new Set();
  const among = (table: "sessions" | "notes" | "page_versions") =>
    db.selectFrom(table).select(["id", "project_id"]).where("id", "in", ids);
  const threads = db.selectFrom("sessions").select(["thread_id as id", "project_id"]).where("thread_id", "in", ids);
  const rows = await among("sessions").union(among("notes")).union(among("page_versions")).union(threads).execute();
  return new Set(rows.filter((row) => row.project_id !== projectId).map(({ id }) => id));
}

function refuse(what: string): never {
  throw new Failure("forbidden", `That ${what} is another project's, or another person's.`);
}

/** A session's row changes one way only, so the order in which its copies arrive does not matter. */
async function mergeSession(store: Store, known: Session, given: RecordOf<"events">["session"]): Promise<void> {
  const merged = {
    attended: given.attended,
    started_at: Math.min(known.started_at, given.started_at),
    forked_from: known.forked_from ?? given.forked_from,
    shared: known.shared || given.shared,
    thread_id: known.thread_id === known.id ? given.thread_id : known.thread_id,
  };
  if (Object.entries(merged).every(([column, value]) => known[column as keyof Session] === value)) return;
  const { db } = store;
  await db.updateTable("sessions").set(merged).where("id", "=", known.id).execute();
  await db.updateTable("sessions").set({ thread_id: merged.thread_id }).where("thread_id", "=", known.id).execute();
  await noteEvents(store, known.id);
}

async function receiveEvents(store: Store, project_id: string, { session, events }: RecordOf<"events">): Promise<void> {
  const { id, started_at: startedAt } = session;
  const known = await sessionById(store, id);
  const foreign = await elsewhere(store, project_id, [id, session.thread_id, session.forked_from]);
  if (foreign.has(id) || (known && !isSamePerson(known.author, store.author))) refuse("session");
  const mayJoin = !foreign.has(session.thread_id) && (await mayTakeUp(store, session.thread_id));
  const given = {
    ...session,
    thread_id: mayJoin ? session.thread_id : id,
    forked_from: foreign.has(session.forked_from) ? null : session.forked_from,
  };
  const rows = await admitRows(
    store,
    { sessionId: id, startedAt, project: { id: project_id } },
    events.map(({ event, ...row }) => ({ ...row, session_id: id, kind: event.kind, body: JSON.stringify(event) })),
  );
  if (known) await mergeSession(store, known, given);
  else if (rows.length > 0) {
    const { origin, author } = store;
    await store.db
      .insertInto("sessions")
      .values({ ...given, project_id, origin, author })
      .execute();
  }
  await appendEvents(store, id, rows);
}

async function receiveClaims(store: Store, project_id: string, { sources, receiver_id, at }: RecordOf<"claims">) {
  const receiver = receiver_id ? await sessionById(store, receiver_id) : undefined;
  if (receiver && (receiver.project_id !== project_id || !isSamePerson(receiver.author, store.author)))
    refuse("session");
  const claimed = [];
  for (const { id, work } of sources) {
    const source = await sessionById(store, id);
    if (!source) continue;
    if (source.project_id !== project_id || !(await mayTakeUp(store, source.thread_id))) refuse("handoff");
    claimed.push({ id, project_id, work });
  }
  await claim(store, claimed, receiver_id, at);
}

async function receiveNote(store: Store, project_id: string, { id, text, session_id, at }: RecordOf<"note">) {
  if ((await elsewhere(store, project_id, [id, session_id])).size > 0) refuse("note");
  const isDeleted = session_id !== null && (await isPurged(store, session_id));
  if (isDeleted || (await admitText(store, project_id, text, at)) !== text) return;
  await addNote(store, { project_id, text, session_id, at, announced: isUser(store.author) ? 0 : 1 }, id);
}

async function receivePage(store: Store, project_id: string, { kind, ...version }: RecordOf<"page">) {
  const foreign = await elsewhere(store, project_id, [version.id, version.parent_id, ...version.sources]);
  if (foreign.has(version.id) || foreign.has(version.parent_id)) refuse("page");
  await addVersion(store, {
    ...version,
    project_id,
    origin: store.origin,
    author: store.author,
    frontmatter: JSON.stringify(version.frontmatter),
    sources: JSON.stringify(version.sources.filter((id) => !foreign.has(id))),
  });
}

/** A machine that works in a purged project keeps it, empty, so that it goes on being shared. A mere server does not. */
async function receivePurge(store: Store, host: Host, projectId: string, { deletion }: RecordOf<"deletion">) {
  const { db, origin, author } = store;
  const sessionId = typeof deletion.session_id === "string" ? deletion.session_id : null;
  if ((await elsewhere(store, projectId, [sessionId])).size > 0) refuse("session");
  const project = await db.selectFrom("projects").selectAll().where("id", "=", projectId).execute();
  const checkouts = await db.selectFrom("checkouts").selectAll().where("project_id", "=", projectId).execute();
  await receiveDeletion(store, host, { ...deletion, origin, author }, projectId);
  if (!store.isPulling && checkouts.length === 0) return;
  for (const [table, rows] of [
    ["projects", project],
    ["checkouts", checkouts],
  ] as const) {
    if (rows.length > 0)
      await db
        .insertInto(table)
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
  }
}

/** Call inside a transaction. `given.author` is who made the record. It must see every project, to keep them apart. */
export function receive(given: Store, host: Host, projectId: string, record: SyncRecord): Promise<void> {
  const isPosing = record.origin === given.origin && isUser(given.author);
  const store = { ...given, origin: isPosing ? UNKNOWN_ORIGIN : record.origin };
  switch (record.kind) {
    case "events":
      return receiveEvents(store, projectId, record);
    case "claims":
      return receiveClaims(store, projectId, record);
    case "note":
      return receiveNote(store, projectId, record);
    case "page":
      return receivePage(store, projectId, record);
    case "deletion":
      return receivePurge(store, host, projectId, record);
  }
}
