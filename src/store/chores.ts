// A chore is noted in the transaction that makes it necessary and struck off in the one that does it, so none is lost.
import { sessionById } from "./sessions.ts";
import { type Store, write } from "./store.ts";
import { CHORES, type Chore, type Session } from "./tables.ts";

/** A commit costs more than most chores, so they share a transaction until it has lasted this long. */
const LOCK_HOLD_MS = 30;

export async function addChores({ db }: Store, sessionId: string, kinds: readonly Chore[] = CHORES): Promise<void> {
  await db
    .insertInto("chores")
    .values(kinds.map((kind) => ({ kind, session_id: sessionId })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** The session, unless it is gone or another process has done its chore. */
async function strikeOff(store: Store, kind: Chore, sessionId: string): Promise<Session | undefined> {
  const chores = store.db.deleteFrom("chores").where("kind", "=", kind).where("session_id", "=", sessionId);
  return (await chores.executeTakeFirst()).numDeletedRows > 0 ? sessionById(store, sessionId) : undefined;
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
  while (due.length > 0) {
    await write(store, async (locked) => {
      const until = performance.now() + LOCK_HOLD_MS;
      for (let next = due.shift(); next; next = performance.now() < until ? due.shift() : undefined) {
        const id = next.session_id;
        const session = (!isOverdue() || urgent.includes(id)) && (await strikeOff(locked, kind, id));
        if (session) await chore(locked, session);
      }
    });
    // SQLite never gives way to the event loop by itself, and a server has requests to answer meanwhile.
    await new Promise(setImmediate);
  }
}
