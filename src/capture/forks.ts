// History that a fork copied is stored once, under the session that wrote it, whichever transcript is read first.
import { type Appended, appendEvents, type EventRow } from "../store/append.ts";
import { addChores } from "../store/chores.ts";
import { batches, type Store } from "../store/store.ts";
import { bookmarkOf } from "./transcript-scan.ts";

async function isForkOf({ db }: Store, sessionId: string, vendorId: string): Promise<boolean> {
  const known = await db.selectFrom("transcripts").select("bookmark").where("session_id", "=", sessionId).execute();
  return known
    .map(bookmarkOf)
    .some((saved) => saved?.header.forkedFrom === vendorId || saved?.header.inherits?.includes(vendorId));
}

export async function noteParent({ db }: Store, sessionId: string, forked_from: string): Promise<void> {
  await db
    .updateTable("sessions")
    .set({ forked_from })
    .where("id", "=", sessionId)
    .where("forked_from", "is", null)
    .execute();
}

/** Removes the copies of `rows` that the session's forks hold, and returns how many there were. */
async function takeFromForks(store: Store, sessionId: string, vendorId: string, rows: EventRow[]): Promise<number> {
  const { db } = store;
  let taken = 0;
  for (const ids of batches(rows.map(({ id }) => id))) {
    const holders = db.selectFrom("events").select("session_id").distinct().where("id", "in", ids);
    for (const { session_id } of await holders.execute()) {
      if (session_id === sessionId || !(await isForkOf(store, session_id, vendorId))) continue;
      const copies = db.deleteFrom("events").where("session_id", "=", session_id).where("id", "in", ids);
      taken += Number((await copies.executeTakeFirst()).numDeletedRows);
      await noteParent(store, session_id, sessionId);
      await addChores(store, session_id);
    }
  }
  return taken;
}

/** Stores a transcript's rows, within the caller's transaction. */
export async function appendOwn(
  store: Store,
  sessionId: string,
  vendorId: string,
  rows: EventRow[],
): Promise<Appended> {
  const first = await appendEvents(store, sessionId, rows);
  const taken = first.copiedFrom ? await takeFromForks(store, sessionId, vendorId, rows) : 0;
  if (taken === 0) return first;
  const second = await appendEvents(store, sessionId, rows);
  return { ...second, added: Math.max(0, first.added + second.added - taken) };
}
