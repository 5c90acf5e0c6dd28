// A chore is noted in the transaction that makes it necessary and struck off in the one that does it, so none is lost.
import { type Store, write } from "./store.ts";
import { CHORES, type Chore, type Session } from "./tables.ts";

export async function addChores({ db }: Store, sessionId: string, kinds: readonly Chore[] = CHORES): Promise<void> {
  await db
    .insertInto("chores")
    .values(kinds.map((kind) => ({ kind, session_id: sessionId })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** Does one kind of chore for each session that has it due, oldest first, until `isOverdue` says to do only the `urgent`. */
export async function doChores(
  store: Store,
  kind: Chore,
  chore: (store: Store, session: Session) => Promise<void>,
  isOverdue: () => boolean = () => false,
  urgent: readonly string[] = [],
): Promise<void> {
  const due = await store.db
    .selectFrom("chores")
    .select(({ selectFrom }) => [
      "session_id",
      selectFrom("sessions").select("started_at").whereRef("id", "=", "session_id").as("started_at"),
    ])
    .where("kind", "=", kind)
    .orderBy("started_at")
    .execute();
  for (const { session_id } of due) {
    if (isOverdue() && !urgent.includes(session_id)) continue;
    await write(store, async (locked) => {
      const { db } = locked;
      const struck = await db
        .deleteFrom("chores")
        .where("kind", "=", kind)
        .where("session_id", "=", session_id)
        .executeTakeFirst();
      const session = await db.selectFrom("sessions").selectAll().where("id", "=", session_id).executeTakeFirst();
      if (struck.numDeletedRows > 0 && session) await chore(locked, session);
    });
    // SQLite never gives way to the event loop by itself, and a server has requests to answer meanwhile.
    await new Promise(setImmediate);
  }
}
