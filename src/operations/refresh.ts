import { foldSpool } from "../capture/fold.ts";
import { catchUp } from "../capture/transcripts.ts";
import { replayJournal } from "../deletion/apply.ts";
import { digestSession } from "../handoff/digest.ts";
import { doChores } from "../store/chores.ts";
import type { Context } from "./context.ts";

/** A session that was killed, or hit a limit, has the rest of its story only in its transcript. */
const LATEST_SESSIONS_WATCHED = 20;

async function readOwnFiles({ host, store }: Context, isOverdue: () => boolean): Promise<string[]> {
  await replayJournal(store, host);
  const heardFrom = await foldSpool(store, host, isOverdue);
  const latest = await store.db
    .selectFrom("sessions")
    .select("id")
    .where("origin", "=", store.origin)
    .orderBy("started_at", "desc")
    .limit(LATEST_SESSIONS_WATCHED)
    .execute();
  const watched = [...heardFrom, ...latest.map(({ id }) => id)];
  await catchUp(store, host, watched, isOverdue);
  return watched;
}

/** Brings the store up to date with the spool and the transcripts: all that a brief needs, and no more. */
export async function refresh(context: Context, isOverdue: () => boolean = () => false): Promise<void> {
  const { store } = context;
  const watched = store.dialect === "sqlite" && !store.user ? await readOwnFiles(context, isOverdue) : [];
  await doChores(store, "digest", digestSession, isOverdue, watched);
}
