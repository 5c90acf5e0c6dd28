// What each kind of deletion takes out of the database.

import type { Deletion } from "../gate/deletion.ts";
import { bodyAfterForgetting } from "../gate/forgetting.ts";
import { projectsIn } from "../gate/scope.ts";
import { withoutStatements } from "../gate/statement.ts";
import { withhold } from "../gate/withheld.ts";
import { addChores } from "../store/chores.ts";
import { GLOBAL } from "../store/page-tables.ts";
import { filesOf } from "../store/sessions.ts";
import { batches, type Store, unconfined } from "../store/store.ts";
import type { Session } from "../store/tables.ts";
import { erasePagesFrom, erasePagesOf } from "../wiki/erase.ts";
import { editPages } from "./edit-pages.ts";
import { eraseRetellings } from "./retellings.ts";

export interface Erased {
  sessions: number;
  events: number;
  notes: number;
  pages: number;
}

async function eraseSession(store: Store, id: string, erased: Erased): Promise<void> {
  const { db } = store;
  await withhold(store, [id]);
  const notes = await db.selectFrom("notes").select("id").where("session_id", "=", id).execute();
  for (const source of [{ id }, ...notes]) erased.pages += await erasePagesFrom(store, source.id);
  const count = async (query: { executeTakeFirst(): Promise<{ numDeletedRows: bigint }> }): Promise<number> =>
    Number((await query.executeTakeFirst()).numDeletedRows);
  erased.events += await count(db.deleteFrom("events").where("session_id", "=", id));
  erased.notes += await count(db.deleteFrom("notes").where("session_id", "=", id));
  erased.sessions += await count(db.deleteFrom("sessions").where("id", "=", id));
  await db.deleteFrom("transcripts").where("session_id", "=", id).execute();
  await db.deleteFrom("indexed_sessions").where("session_id", "=", id).execute();
  await db.deleteFrom("proposals").where("session_id", "=", id).execute();
  await db.deleteFrom("fixes").where("session_id", "=", id).execute();
  await db.deleteFrom("summaries").where("session_id", "=", id).execute();
  await db.deleteFrom("chores").where("session_id", "=", id).execute();
  await db.deleteFrom("claims").where("source_id", "=", id).execute();
  await db.deleteFrom("claims").where("receiver_id", "=", id).execute();
  await db.updateTable("sessions").set({ forked_from: null }).where("forked_from", "=", id).execute();
}

/** A deletion that arrives late spares what was begun after it. */
async function eraseProject(store: Store, id: string, at: number, erased: Erased): Promise<void> {
  const { db } = store;
  const sessions = await db.selectFrom("sessions").select(["id", "started_at"]).where("project_id", "=", id).execute();
  erased.pages += await erasePagesOf(store, id, at);
  const older = sessions.filter(({ started_at }) => started_at <= at);
  for (const session of older) await eraseSession(store, session.id, erased);
  const notes = await db.deleteFrom("notes").where("project_id", "=", id).where("at", "<=", at).executeTakeFirst();
  erased.notes += Number(notes.numDeletedRows);
  for (const table of ["sessions", "notes", "page_versions"] as const) {
    if (await db.selectFrom(table).select("id").where("project_id", "=", id).limit(1).executeTakeFirst()) return;
  }
  await db.deleteFrom("checkouts").where("project_id", "=", id).execute();
  await db.deleteFrom("projects").where("id", "=", id).execute();
}

/** Returns how many of the session's events held the statement. */
async function eraseFromEvents(store: Store, session: { id: string; started_at: number }, deletion: Deletion) {
  const { db } = store;
  const events = db.selectFrom("events").where("session_id", "=", session.id);
  const numbers = (await events.select("seq").execute()).map(({ seq }) => seq);
  let changed = 0;
  for (const batch of batches(numbers)) {
    const rows = await db.selectFrom("events").select(["id", "kind", "at", "body"]).where("seq", "in", batch).execute();
    for (const row of rows) {
      const body = bodyAfterForgetting(row, session.started_at, [deletion]);
      if (body === row.body) continue;
      changed++;
      if (body) {
        await db.updateTable("events").set({ body }).where("id", "=", row.id).execute();
        continue;
      }
      await withhold(store, [row.id]);
      await db.deleteFrom("events").where("id", "=", row.id).execute();
      // Claims count events, and the next one must still count as unclaimed.
      await db
        .updateTable("claims")
        .set((claim) => ({ work: claim("work", "-", 1) }))
        .where("source_id", "=", session.id)
        .execute();
    }
  }
  return changed;
}

/** What was derived from a session's events cannot be made again once retention has dropped them. */
async function editDigest({ db }: Store, session: Session, without: (text: string) => string): Promise<void> {
  const title = without(session.title);
  const files = JSON.stringify(filesOf(session).map(without).filter(Boolean));
  if (title === session.title && files === session.files) return;
  await db.updateTable("sessions").set({ title, files }).where("id", "=", session.id).execute();
}

async function eraseStatement(store: Store, deletion: Deletion & { kind: "text" }, erased: Erased): Promise<void> {
  const { db } = store;
  const without = (text: string): string => withoutStatements(text, [deletion.statement]);
  const projects = await projectsIn(store, deletion);
  for (const project of projects) {
    const sessions = db.selectFrom("sessions").selectAll().where("project_id", "=", project);
    for (const session of await sessions.execute()) {
      if (session.started_at <= deletion.at) await editDigest(store, session, without);
      const changed = await eraseFromEvents(store, session, deletion);
      await eraseRetellings(store, session.id, changed > 0, without);
      if (changed === 0) continue;
      await db.deleteFrom("indexed_sessions").where("session_id", "=", session.id).execute();
      await addChores(store, session.id);
      erased.events += changed;
    }
  }
  for (const project of deletion.project_id === null ? [...projects, GLOBAL] : projects) {
    erased.pages += await editPages(store, project, deletion.at, without);
  }
  for (const note of await db.selectFrom("notes").selectAll().where("at", "<=", deletion.at).execute()) {
    if (deletion.project_id !== null && !projects.includes(note.project_id ?? "")) continue;
    // What is left of a note may mean something else, so all of it goes.
    if (without(note.text) === note.text) continue;
    await db.deleteFrom("notes").where("id", "=", note.id).execute();
    await erasePagesFrom(store, note.id);
    erased.notes++;
  }
}

/** Adds what it removes to `erased`. */
export async function erase(store: Store, deletion: Deletion, erased: Erased): Promise<void> {
  await unconfined(store).db.deleteFrom("outlines").execute();
  switch (deletion.kind) {
    case "session":
      await withhold(store, deletion.events);
      return eraseSession(store, deletion.session_id, erased);
    case "project":
      for (const id of await projectsIn(store, deletion)) await eraseProject(store, id, deletion.at, erased);
      return;
    case "text":
      return eraseStatement(store, deletion, erased);
  }
}
