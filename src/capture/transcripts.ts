// Brings what transcripts hold into the store, each from where it was last read.

import { basename } from "node:path";
import { agentNamed } from "../agents/table.ts";
import type { Header } from "../agents/transcript.ts";
import { idOf } from "../events/ids.ts";
import { type Gate, gateAt } from "../gate/gate.ts";
import { admitRows } from "../gate/store-gate.ts";
import { codeOf, messageOf } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { logProblem } from "../host/problems.ts";
import { type EventRow, eventId, eventRow, RANK } from "../store/append.ts";
import { sessionById } from "../store/sessions.ts";
import { batches, type Store, write } from "../store/store.ts";
import { appendOwn, noteParent } from "./forks.ts";
import { ensureSession } from "./sessions.ts";
import { bookmarkOf, identify, type Scanned, scan, stampOf } from "./transcript-scan.ts";

/** A file of this size with no row that we know is in a format that we do not. */
const UNKNOWN_AFTER_BYTES = 4096;

export interface Transcript {
  path: string;
  agent: string;
}

function rowsFor(
  session_id: string,
  gate: Gate,
  { agent, path }: Transcript,
  header: Header,
  entries: Scanned[],
): EventRow[] {
  return entries.flatMap(({ event: seen, callId, key, unfinished, at, position }) => {
    if (header.delegated && seen.kind !== "command" && seen.kind !== "edit") return [];
    const event = gate.admit(seen);
    if (!event) return [];
    const id = unfinished
      ? eventId(session_id, callId ?? "", "unfinished")
      : key
        ? eventId(key.split(":", 1).join(), agent, key)
        : eventId(session_id, header.delegated ? basename(path) : "", position, JSON.stringify(event));
    // A subagent's file has an order of its own, so its events are placed by time.
    const where = { id, session_id, at, position: header.delegated ? null : position };
    return [eventRow({ ...where, rank: unfinished ? RANK.unfinished : RANK.transcript }, event, callId)];
  });
}

/** Reads what is new in one transcript, and returns how many events that added. */
export async function readTranscript(
  store: Store,
  host: Host,
  transcript: Transcript,
  isOverdue: () => boolean = () => false,
): Promise<number> {
  const { path, agent } = transcript;
  const format = await agentNamed(agent)?.transcripts?.();
  const stamp = stampOf(path, format);
  if (!format || !stamp) return 0;
  const known = await store.db.selectFrom("transcripts").selectAll().where("path", "=", path).executeTakeFirst();
  const saved = bookmarkOf(known);
  if (stamp === saved?.stamp) return 0;

  const opening = saved?.header.cwd ? saved.header : identify(path, [{ format }])?.header;
  const session = known && (await sessionById(store, known.session_id));
  if (!opening) {
    const recognised = Bun.file(path).size < UNKNOWN_AFTER_BYTES ? 1 : 0;
    await store.db.updateTable("transcripts").set({ recognised }).where("path", "=", path).execute();
    return 0;
  }
  const gate = await gateAt(host, opening.cwd || session?.cwd || host.cwd);
  if (!gate.isOpen) return 0;

  let added = 0;
  for (const { entries, header, bookmark } of scan(path, format, saved)) {
    const vendorId = opening.sessionId || basename(path, ".jsonl");
    const sessionId = session?.id ?? idOf(agent, vendorId);
    const seen = rowsFor(sessionId, gate, transcript, header, entries);
    await write(store, async (locked) => {
      const { db } = locked;
      const arriving = { sessionId, startedAt: bookmark.since ?? Infinity, project: gate, pauses: gate.pauses };
      const rows = await admitRows(locked, arriving, seen);
      if (rows.length === 0 && !(await sessionById(locked, sessionId))) return;
      const at = rows[0]?.at ?? Date.now();
      const attended = header.delegated ? undefined : header.attended;
      if (!session)
        await ensureSession(locked, host, { agent, vendorId, cwd: gate.cwd, place: gate.place, attended, at });
      else if (attended !== undefined && !saved?.header.cwd) {
        await db
          .updateTable("sessions")
          .set({ attended: attended ? session.attended : 0 })
          .where("id", "=", sessionId)
          .execute();
      }
      const appended = await appendOwn(locked, sessionId, vendorId, rows);
      added += appended.added;
      const forked_from = header.forkedFrom ? idOf(agent, header.forkedFrom) : appended.copiedFrom;
      if (forked_from && !header.delegated) await noteParent(locked, sessionId, forked_from);
      const progress = { bookmark: JSON.stringify(bookmark), recognised: 1 } as const;
      await db
        .insertInto("transcripts")
        .values({ path, agent, session_id: sessionId, ...progress })
        .onConflict((conflict) => conflict.column("path").doUpdateSet(progress))
        .execute();
    });
    if (isOverdue()) break;
  }
  return added;
}

/** How many of a transcript's lines could not be read, by whichever process met them. */
export async function skippedLines({ db }: Store, path: string): Promise<number> {
  const known = await db.selectFrom("transcripts").select("bookmark").where("path", "=", path).executeTakeFirst();
  return bookmarkOf(known)?.skipped?.lines ?? 0;
}

const isReadToEnd = ({ path, bookmark }: { path: string; bookmark: string | null }): boolean =>
  bookmark?.includes(`"${stampOf(path)}"`) ?? false;

/** Those of these files that hold something new, found without opening any. */
export async function unreadAmong({ db }: Store, paths: string[]): Promise<string[]> {
  const unread = new Set(paths);
  for (const batch of batches(paths)) {
    const known = await db.selectFrom("transcripts").select(["path", "bookmark"]).where("path", "in", batch).execute();
    for (const { path } of known.filter(isReadToEnd)) unread.delete(path);
  }
  return [...unread];
}

/** Reads on in the transcripts of these sessions. One that cannot be read holds up no other. */
export async function catchUp(store: Store, host: Host, sessionIds: string[], isOverdue: () => boolean): Promise<void> {
  if (sessionIds.length === 0) return;
  const known = await store.db
    .selectFrom("transcripts")
    .innerJoin("sessions", "sessions.id", "session_id")
    .select(["path", "transcripts.agent", "bookmark"])
    .where("session_id", "in", sessionIds)
    // A parent comes before its fork, and so keeps the history that they share.
    .orderBy("started_at")
    .execute();
  for (const { path, agent, bookmark } of known) {
    if (isOverdue()) return;
    try {
      if (!isReadToEnd({ path, bookmark })) await readTranscript(store, host, { path, agent }, isOverdue);
    } catch (error) {
      if (codeOf(error).startsWith("SQLITE_")) throw error;
      logProblem(host, `Could not read ${path}: ${messageOf(error)}`);
    }
  }
}
