// What each kind of deletion takes out of the database.

import type { Deletion } from "../gate/deletion.ts";
import { projectsIn } from "../gate/scope.ts";
import { withhold } from "../gate/withheld.ts";
import { type Store, unconfined } from "../store/store.ts";
import { erasePagesFrom, erasePagesOf } from "../wiki/erase.ts";
import { eraseStatement } from "./erase-statement.ts";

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

export async function holdsAnything({ db }: Store, projectId: string): Promise<boolean> {
  for (const table of ["sessions", "notes", "page_versions"] as const) {
    if (await db.selectFrom(table).select("id").where("project_id", "=", projectId).limit(1).executeTakeFirst())
      return true;
  }
  return false;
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
  if (await holdsAnything(store, id)) return;
  await db.deleteFrom("checkouts").where("project_id", "=", id).execute();
  await db.deleteFrom("projects").where("id", "=", id).execute();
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
