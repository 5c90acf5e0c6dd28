// Sessions that continue one task form a thread, which is named after its first.
import type { Recorded } from "../events/event.ts";
import { Failure } from "../host/failure.ts";
import { noteEvents } from "../store/changes.ts";
import { eventsOf } from "../store/events.ts";
import { filesOf } from "../store/sessions.ts";
import { type Store, write } from "../store/store.ts";
import type { Session } from "../store/tables.ts";
import { isOpenTo, isSamePerson } from "../team/rights.ts";

const RECENT_SESSIONS = 30;
/** Of a longer thread, the sessions between its first and its latest give only what the user said. */
const SESSIONS_READ_WHOLE = 4;

export interface Thread {
  id: string;
  /** Those that did any work, in the order in which they last did. */
  sessions: Session[];
  latest: Session;
}

function threadsOf(sessions: Session[]): Thread[] {
  const grouped = Map.groupBy(
    sessions.toSorted((a, b) => a.worked_at - b.worked_at),
    (session) => session.thread_id,
  );
  return [...grouped]
    .map(([id, members]) => ({ id, sessions: members, latest: members.at(-1) as Session }))
    .sort((a, b) => b.latest.worked_at - a.latest.worked_at);
}

/**
 * The threads of a worktree's latest sessions, and of newer ones on other machines, newest first, as they would be
 * without the session `except`. A teammate's are among them only when they were shared.
 */
export async function recentThreads(store: Store, projectId: string, worktree: string, except = ""): Promise<Thread[]> {
  const working = store.db.selectFrom("sessions").where("work", ">", 0).where("id", "!=", except);
  const latest = working.where("project_id", "=", projectId).where(isOpenTo(store)).orderBy("worked_at", "desc");
  const lastHere = latest
    .select("worked_at")
    .where((where) => where.and({ worktree, attended: 1 }))
    .where("outcome", "!=", "question")
    .limit(1);
  const recent = latest
    .select("thread_id")
    .where(({ eb, or, and, fn, lit }) =>
      or([
        eb("worktree", "=", worktree),
        and([eb("origin", "!=", store.origin), eb("worked_at", ">", fn.coalesce(lastHere, lit(0)))]),
      ]),
    )
    .limit(RECENT_SESSIONS);
  return threadsOf(await working.selectAll().where("thread_id", "in", recent).execute());
}

/** Offers a thread, and whatever continues it, to everyone who has the project. */
export function shareThread(store: Store, threadId: string): Promise<void> {
  return write(store, async (locked) => {
    const members = await locked.db.selectFrom("sessions").selectAll().where("thread_id", "=", threadId).execute();
    const own = members.filter(({ author }) => isSamePerson(author, store.author));
    if (own.length === 0) throw new Failure("forbidden", "That handoff is a teammate's, and only they can share it.");
    for (const { id } of own) {
      await locked.db.updateTable("sessions").set({ shared: 1 }).where("id", "=", id).execute();
      await noteEvents(locked, id);
    }
  });
}

export async function threadById({ db }: Store, id: string): Promise<Thread | undefined> {
  return threadsOf(
    await db.selectFrom("sessions").selectAll().where("thread_id", "=", id).where("work", ">", 0).execute(),
  )[0];
}

/** A script that changed no file, and continued nobody's work. */
export const isBystander = ({ sessions }: Thread): boolean =>
  sessions.every((session) => !session.attended && filesOf(session).length === 0);

const isQuickQuestion = ({ sessions }: Thread): boolean => sessions.every(({ outcome }) => outcome === "question");

/** The order in which threads deserve to lead a brief: newest first, but real work before questions and bystanders. */
export function byPrecedence(threads: Thread[]): Thread[] {
  const rank = (thread: Thread): number => (isBystander(thread) ? 2 : isQuickQuestion(thread) ? 1 : 0);
  return threads.toSorted((a, b) => rank(a) - rank(b));
}

export const titleOf = ({ id, sessions }: Thread): string =>
  (sessions.find((session) => session.id === id && session.title) ?? sessions.find((session) => session.title))
    ?.title ?? "";

/** Sessions can take turns, as when someone goes back to an earlier window, so their turns are merged by time. */
export function interleaved(sessions: Recorded[][]): Recorded[] {
  const turns = sessions.flatMap((events) => {
    const own: { at: number; events: Recorded[] }[] = [];
    for (const event of events) {
      const last = own.at(-1);
      if (last && event.kind !== "prompt") last.events.push(event);
      else own.push({ at: Math.max(event.at, last?.at ?? 0), events: [event] });
    }
    return own;
  });
  return turns.sort((a, b) => a.at - b.at).flatMap(({ events }) => events);
}

export async function threadEvents(store: Store, { sessions }: Thread): Promise<Recorded[]> {
  const loaded: Recorded[][] = [];
  for (const [index, { id }] of sessions.entries()) {
    const isWhole = index === 0 || index >= sessions.length - SESSIONS_READ_WHOLE;
    loaded.push(await eventsOf(store, id, isWhole ? undefined : ["prompt", "answer", "edit"]));
  }
  return interleaved(loaded);
}
