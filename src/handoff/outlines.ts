// An outline is most of the work of a brief, and depends only on a thread's events, so a fold makes it ahead of time.
// One that is missing or out of date is made when it is asked for.
import { version } from "../../package.json";
import type { Outline } from "../brief/outline.ts";
import { idOf } from "../events/ids.ts";
import { type Store, write } from "../store/store.ts";
import type { Session } from "../store/tables.ts";
import { threadOutline } from "./compose.ts";
import { type Thread, threadById, threadEvents } from "./threads.ts";

const LATEST_SESSIONS_OUTLINED = 10;

/** Begins the stamps of one worktree's outlines. */
const shelfOf = ({ worktree }: Pick<Session, "worktree">): string => idOf(worktree);

/** An event's `seq` is never given again. Only a deletion rewrites an event, and that drops every outline. */
async function stampOf({ db }: Store, { sessions, latest }: Thread): Promise<string> {
  const events = await db
    .selectFrom("events")
    .select(({ fn }) => [fn.countAll().as("count"), fn.max("seq").as("last")])
    .where(
      "session_id",
      "in",
      sessions.map(({ id }) => id),
    )
    .executeTakeFirstOrThrow();
  const members = sessions.flatMap(({ id, root }) => [id, root]);
  return shelfOf(latest) + idOf(version, String(events.count), events.last, ...members);
}

const kept = async (store: Store, stamp: string): Promise<string | undefined> =>
  (await store.db.selectFrom("outlines").select("outline").where("stamp", "=", stamp).executeTakeFirst())?.outline;

const made = async (store: Store, thread: Thread): Promise<Outline> =>
  threadOutline(thread, await threadEvents(store, thread));

export async function outlineFor(store: Store, thread: Thread): Promise<Outline> {
  const outline = store.user ? undefined : await kept(store, await stampOf(store, thread));
  return outline ? JSON.parse(outline) : made(store, thread);
}

/** Outlines the threads that are likeliest to be handed over next, in place of their worktrees' older ones. */
export async function keepOutlines(store: Store): Promise<void> {
  const latest = await store.db
    .selectFrom("sessions")
    .select(["thread_id", "worktree"])
    .where("work", ">", 0)
    .orderBy("started_at", "desc")
    .limit(LATEST_SESSIONS_OUTLINED)
    .execute();
  const stamps = [""];
  for (const id of new Set(latest.map(({ thread_id }) => thread_id))) {
    // Under the lock, so that no deletion falls between reading the events and keeping their words.
    await write(store, async (locked) => {
      const thread = await threadById(locked, id);
      if (!thread) return;
      const stamp = await stampOf(locked, thread);
      stamps.push(stamp);
      if (await kept(locked, stamp)) return;
      const outline = JSON.stringify(await made(locked, thread));
      await locked.db.insertInto("outlines").values({ stamp, outline }).execute();
    });
  }
  for (const shelf of new Set(latest.map(shelfOf))) {
    await store.db
      .deleteFrom("outlines")
      .where("stamp", "like", `${shelf}%`)
      .where("stamp", "not in", stamps)
      .execute();
  }
}
