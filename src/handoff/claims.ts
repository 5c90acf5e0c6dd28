// Whether a claim still holds is worked out when it is read, so giving one back takes no process and no timer.
import { idOf } from "../events/ids.ts";
import { MINUTE_MS } from "../events/wording.ts";
import { noteChanges } from "../store/changes.ts";
import { type Store, write } from "../store/store.ts";
import type { Session } from "../store/tables.ts";

const UNUSED_CLAIM_MS = 10 * MINUTE_MS;

export interface Claims {
  /** Whether the session has work that no claim holds. */
  isPending(session: Session): boolean;
  isCancelled(session: Session): boolean;
  /** How many of the session's events of work `receiverId` has been handed. */
  seenBy(receiverId: string, session: Session): number | undefined;
}

export async function claimsOn({ db }: Store, sessions: Session[], now: number): Promise<Claims> {
  const rows =
    sessions.length === 0
      ? []
      : await db
          .selectFrom("claims")
          .leftJoin("sessions as receiver", "receiver.id", "receiver_id")
          .select(["source_id", "receiver_id", "claims.work", "at", "attended", "prompted_at", "worked_at", "ended_at"])
          .where(
            "source_id",
            "in",
            sessions.map(({ id }) => id),
          )
          .execute();
  const bySource = Map.groupBy(rows, (claim) => claim.source_id);
  const whole = ({ id, work }: Session) => (bySource.get(id) ?? []).filter((claim) => claim.work >= work);
  const holds = ({ attended, at, prompted_at, worked_at, ended_at }: (typeof rows)[number]): boolean => {
    // With no session to judge by, it was cancelled or taken by hand.
    if (attended === null) return true;
    if (attended === 0) return false;
    const wasUsed = Math.max(prompted_at ?? 0, worked_at ?? 0) >= at;
    return wasUsed || (ended_at === null && Math.abs(now - at) < UNUSED_CLAIM_MS);
  };
  return {
    isPending: (session) => !whole(session).some(holds),
    isCancelled: (session) => whole(session).some((claim) => claim.receiver_id === null),
    seenBy(receiverId, { id }) {
      const own = (bySource.get(id) ?? []).filter((claim) => claim.receiver_id === receiverId);
      return own.length > 0 ? Math.max(...own.map(({ work }) => work)) : undefined;
    },
  };
}

/** Records that `receiverId` was handed these sessions as they stand. With no receiver, they are cancelled. */
export async function claim(
  store: Store,
  sessions: Pick<Session, "id" | "project_id" | "work">[],
  receiverId: string | null,
  at: number,
): Promise<void> {
  const project = sessions[0]?.project_id;
  if (!project) return;
  const { origin, author } = store;
  const rows = sessions.map(({ id, project_id, work }) => ({
    id: idOf("claim", id, receiverId ?? "", work),
    project_id,
    source_id: id,
    receiver_id: receiverId,
    work,
    at,
    origin,
    author,
  }));
  await write(store, async (locked) => {
    const insert = locked.db
      .insertInto("claims")
      .values(rows)
      .onConflict((conflict) => conflict.doNothing());
    const ids = (await insert.returning("id").execute()).map(({ id }) => id);
    if (ids.length > 0) await noteChanges(locked, { project }, { kind: "claims", ids });
  });
}
