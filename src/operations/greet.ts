// What a session is told when it starts, or when it returns after other work. Hooks load this only then.

import type { Injection } from "../agents/agent.ts";
import { foldSession, hasUnfolded, spooledNames } from "../capture/fold.ts";
import { SPOOL_VERSION, type SpoolRecord } from "../capture/spool.ts";
import { clip, oneLine } from "../events/clip.ts";
import type { Event } from "../events/event.ts";
import { shortId } from "../events/ids.ts";
import { printable } from "../events/markup.ts";
import { HOUR_MS, plural } from "../events/wording.ts";
import { deliver } from "../handoff/deliver.ts";
import type { Occasion, Situation } from "../handoff/offer.ts";
import { markUpToDate, watch } from "../handoff/windows.ts";
import { foldInBackground } from "../host/background.ts";
import { loadConfig } from "../host/config.ts";
import { dataPath } from "../host/data-dir.ts";
import { messageOf } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { describeProblem, logProblem, takeNewProblems, withAdvice } from "../host/problems.ts";
import { notesOf, takeUnannounced } from "../notes/notes.ts";
import { standingLines } from "../notes/standing-lines.ts";
import { takeJoinOffer } from "../projects/join-offer.ts";
import type { Place } from "../projects/locate.ts";
import { readWorkingTree } from "../projects/working-tree.ts";
import { eventsOf } from "../store/events.ts";
import { sessionById } from "../store/sessions.ts";
import { closeLeavingLog, openSqlite } from "../store/sqlite.ts";
import { isLocked, isUnwritable } from "../store/sqlite-driver.ts";
import type { Store } from "../store/store.ts";
import type { Note, Session } from "../store/tables.ts";
import { takeInRules } from "../wiki/mirror.ts";
import { syncToClaim } from "./in-step.ts";
import { refresh } from "./refresh.ts";

const LOCK_WAIT_MS = 500;
/** Counted from the start of the process. What is left unread then is finished in the background. */
const READING_DEADLINE_MS = 700;
/** A larger store cannot be copied in the time that is left. */
const SNAPSHOT_MAX_BYTES = 128e6;
/** The same, for the team server. Past it, the brief is built from what is here. */
const SYNC_DEADLINE_MS = 1100;
/** A turn that has been silent for longer is taken to be dead. */
const LIVE_TURN_MS = HOUR_MS;
const NOTES_ANNOUNCED = 3;
/** Up to this many records stay in the spool until a turn ends. More are worth a fold of their own. */
const RECORDS_LEFT = 20;

export interface Arrival {
  sessionId: string;
  place: Place;
  /** What the hook has just recorded, and when: a start, or a prompt. */
  events: Event[];
  at: number;
  /** The agent ignores what its start hook prints, so a session's first prompt stands in for its start. */
  startsAtPrompt: boolean;
  /** The hook's record, if it could not be written. */
  unspooled?: { record: Omit<SpoolRecord, "version">; error: unknown };
}

async function occasionOf(store: Store, session: Session, { events, startsAtPrompt }: Arrival): Promise<Occasion> {
  const start = events.find((event) => event.kind === "start");
  if (start) return start.source;
  if (!startsAtPrompt || session.prompts > 1) return "return";
  const [first] = await eventsOf(store, session.id, ["start"]);
  return first?.kind === "start" ? first.source : "startup";
}

function announcement(notes: Note[]): string {
  const named = notes
    .slice(0, NOTES_ANNOUNCED)
    .map(({ id, text }) => `noted "${clip(text, 120)}" (undo: \`ai-memory forget ${shortId(id)}\`)`);
  const rest = notes.length - named.length;
  return [...named, ...(rest > 0 ? [`${plural(rest, "more new note")} (\`ai-memory notes\`)`] : [])].join("; ");
}

/** Lets the session's next prompts pass without opening the store, until another session does more. */
async function noteSeen(
  store: Store,
  host: Host,
  { place, sessionId }: Arrival,
  { threads, now }: Situation,
): Promise<void> {
  const busy = threads.filter(
    ({ latest }) =>
      latest.ended_at === null && latest.outcome === "unfinished" && now - latest.worked_at < LIVE_TURN_MS,
  );
  for (const { latest } of busy) await watch(host, latest.id);
  await markUpToDate(host, place, sessionId);
  // One of them may have worked between our fold and the start of the watch.
  if (busy.length > 0 && (await hasUnfolded(store, host))) await markUpToDate(host, place, undefined);
}

async function greetFrom(store: Store, host: Host, arrival: Arrival, deadlineMs: number): Promise<Injection> {
  const { sessionId, place, at } = arrival;
  // Most starts get a brief, so git is asked now, and answers while the store is read.
  const readTree = () => readWorkingTree(host, place).catch(() => undefined);
  const tree = arrival.events.some(({ kind }) => kind === "start") ? readTree() : undefined;
  const config = await loadConfig(host, (fault) => logProblem(host, messageOf(fault)));
  const isOverdue = (): boolean => performance.now() > deadlineMs;
  await refresh({ host, store, config }, isOverdue);
  if (isOverdue()) foldInBackground(host);
  let session = await sessionById(store, sessionId);
  if (!session) return {};
  const occasion = await occasionOf(store, session, arrival);
  const projectOf = async () => (await sessionById(store, sessionId))?.project_id;
  const isStart = occasion !== "return" && occasion !== "compact";
  const arbiter = isStart ? await syncToClaim({ host, store, config }, projectOf, SYNC_DEADLINE_MS) : undefined;
  // Sharing can make two clones one project.
  session = (await sessionById(store, sessionId)) ?? session;

  const now = Date.now();
  await takeInRules({ host, store }, session.project_id);
  const notes = await notesOf(store, session.project_id);
  const lines = await standingLines(store, session.project_id, notes);
  const around = {
    notes: lines,
    now,
    maxBytes: config["handoff.max_bytes"],
    hasModel: config.llm_provider !== "off",
    tree: () => tree ?? readTree(),
  };
  const { text, summary, situation } = await deliver(store, session, occasion, at, { ...around, arbiter });

  if (!store.isSnapshot) await noteSeen(store, host, arrival, situation);

  const told = [summary ?? (text && lines.length > 0 ? plural(lines.length, "standing note") : undefined)];
  if (session.attended) {
    told.push(announcement(await takeUnannounced(store, notes)));
    told.push(await takeJoinOffer(store, place, session.project_id));
    const [problem] = store.isSnapshot ? [] : takeNewProblems(host);
    told.push(problem && `something went wrong: ${withAdvice(problem.message)}`);
  }
  const notice = told.filter(Boolean).join(" · ");
  return { context: text, notice: notice && printable(oneLine(`📥 ai-memory: ${notice}`)) };
}

/** A copy gives the same brief. It claims nothing: handed twice is better than lost. */
async function greetFromCopy(host: Host, arrival: Arrival, cause: unknown): Promise<Injection> {
  if (Bun.file(dataPath(host, "database")).size > SNAPSHOT_MAX_BYTES) throw cause;
  const copy = await openSqlite(host, { onlyReads: true, asSnapshot: true });
  const { record } = arrival.unspooled ?? {};
  if (record) await foldSession(copy, host, [{ ...record, version: SPOOL_VERSION, name: "unspooled" }]);
  const { context, notice } = await greetFrom(copy, host, arrival, READING_DEADLINE_MS + LOCK_WAIT_MS);
  if (isLocked(cause)) return { context, notice };
  const warning = withAdvice(`this session cannot be stored: ${describeProblem(messageOf(cause))}`);
  return { context, notice: notice ? `${notice} · ${warning}` : `ai-memory: ${warning}` };
}

/** Waiting for the disk and emptying the spool are left to the next fold. */
async function leaveTheRest(store: Store, host: Host): Promise<void> {
  await closeLeavingLog(host, store);
  if (spooledNames(host).length > RECORDS_LEFT) foldInBackground(host);
}

export async function greet(host: Host, arrival: Arrival): Promise<Injection> {
  if (arrival.unspooled) return greetFromCopy(host, arrival, arrival.unspooled.error);
  try {
    const store = await openSqlite(host, { lockWaitMs: LOCK_WAIT_MS });
    const injection = await greetFrom(store, host, arrival, READING_DEADLINE_MS);
    // The claim is made, so nothing may now keep the brief from being given.
    await leaveTheRest(store, host).catch(() => undefined);
    return injection;
  } catch (error) {
    const isStart = arrival.events.some(({ kind }) => kind === "start");
    if (isLocked(error) || (isStart && isUnwritable(error))) return greetFromCopy(host, arrival, error);
    throw error;
  }
}
