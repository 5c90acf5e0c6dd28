// Cuts a forgotten statement out of everything that holds text.
import type { Deletion } from "../gate/deletion.ts";
import { bodyAfterForgetting } from "../gate/forgetting.ts";
import { projectsIn } from "../gate/scope.ts";
import { withoutStatements } from "../gate/statement.ts";
import { withhold } from "../gate/withheld.ts";
import { addChores } from "../store/chores.ts";
import { GLOBAL } from "../store/page-tables.ts";
import { filesOf } from "../store/sessions.ts";
import { batches, type Store } from "../store/store.ts";
import type { Session } from "../store/tables.ts";
import { erasePagesFrom } from "../wiki/erase.ts";
import { editPages } from "./edit-pages.ts";
import type { Erased } from "./erase.ts";
import { eraseRetellings } from "./retellings.ts";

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

export async function eraseStatement(
  store: Store,
  deletion: Deletion & { kind: "text" },
  erased: Erased,
): Promise<void> {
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
