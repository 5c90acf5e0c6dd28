// Raw events expire. Their session's row, its page and its notes do not.
import { DAY_MS } from "../events/wording.ts";
import { removeKeys } from "../store/full-text.ts";
import { metaValue, setMeta } from "../store/meta.ts";
import { type Store, write } from "../store/store.ts";

const CHECKED_ON = "retention_checked_on";
/** Age is counted back from the start of the session this far from the latest, so a wrong clock expires nothing. */
const SESSIONS_ALWAYS_KEPT = 20;
const SESSIONS_PER_RUN = 200;

/** Drops the events of sessions that have been quiet for `days`. Zero keeps everything. */
export async function expireEvents(store: Store, days: number, now = Date.now()): Promise<void> {
  const today = `${Math.floor(now / DAY_MS)}:${days}`;
  if (days === 0 || (await metaValue(store, CHECKED_ON)) === today) return;
  await write(store, async (locked) => {
    const { db } = locked;
    const sessions = db.selectFrom("sessions");
    const recent = sessions
      .select("started_at")
      .orderBy("started_at", "desc")
      .offset(SESSIONS_ALWAYS_KEPT - 1)
      .limit(1);
    const cutoff = Math.min(now, (await recent.executeTakeFirst())?.started_at ?? 0) - days * DAY_MS;
    const due = await sessions
      .select("id")
      .where("started_at", "<", cutoff)
      .where("worked_at", "<", cutoff)
      .where("id", "not in", db.selectFrom("chores").select("session_id"))
      .where(({ exists, selectFrom }) =>
        exists(selectFrom("events").select("seq").whereRef("session_id", "=", "sessions.id")),
      )
      .limit(SESSIONS_PER_RUN)
      .execute();
    for (const { id } of due) await dropEvents(locked, id);
    if (due.length < SESSIONS_PER_RUN) await setMeta(locked, CHECKED_ON, today);
  });
}

async function dropEvents(store: Store, sessionId: string): Promise<void> {
  const { db } = store;
  const gone = await db.deleteFrom("events").where("session_id", "=", sessionId).returning("seq").execute();
  for (const { seq } of gone) await removeKeys(store, "event_keys", seq);
  await db.updateTable("sessions").set({ expired: 1 }).where("id", "=", sessionId).execute();
  await db.deleteFrom("indexed_sessions").where("session_id", "=", sessionId).execute();
  await db.deleteFrom("outlines").execute();
  await db.deleteFrom("summaries").where("session_id", "=", sessionId).execute();
  // Claims count events. If the session is ever resumed, its new work must not look claimed.
  await db.deleteFrom("claims").where("source_id", "=", sessionId).execute();
}
