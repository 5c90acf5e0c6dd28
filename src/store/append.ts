// Each thing is stored once, whichever of its sightings arrives first and however often.

import { type Insertable, sql } from "kysely";
import type { Event } from "../events/event.ts";
import { idOf } from "../events/ids.ts";
import { noteEvents } from "./changes.ts";
import { addChores } from "./chores.ts";
import { batches, type Store, write } from "./store.ts";
import type { Tables } from "./tables.ts";

/** A sighting supersedes one of lower rank. All below `transcript` are provisional. */
export const RANK = { unfinished: 0, hook: 1, transcript: 2 } as const;

const CALL = "#";
const LIKENESS_CHARS = 200;
const GROUP_DIGITS = 4;

export type EventRow = Required<Omit<Insertable<Tables["events"]>, "seq">>;
type Known = Pick<EventRow, "id" | "rank" | "likeness" | "twin">;

/** The ids of one group begin alike, so storing them writes a few pages of their index, and not one for each event. */
export const eventId = (group: string, ...parts: (string | number)[]): string =>
  idOf(group).slice(0, GROUP_DIGITS) + idOf(group, ...parts).slice(GROUP_DIGITS);

function likenessOf(event: Event, callId: string | undefined): string {
  if (callId) return CALL + idOf(callId).slice(0, 12);
  // A hook and a transcript word one summary differently, and may space or end one message differently.
  const words = event.kind === "compaction" ? "" : "text" in event ? event.text : JSON.stringify(event);
  return idOf(
    event.kind,
    words
      .slice(0, LIKENESS_CHARS * 2)
      .replace(/\s+/g, "")
      .slice(0, LIKENESS_CHARS),
  ).slice(0, 12);
}

export function eventRow(
  where: Pick<EventRow, "id" | "session_id" | "at" | "position" | "rank">,
  event: Event,
  callId?: string,
): EventRow {
  return { ...where, kind: event.kind, likeness: likenessOf(event, callId), twin: null, body: JSON.stringify(event) };
}

/** Decides what `rows` add to, and take from, the `known` events that they may be sightings of. */
function reconcile(known: Known[], rows: EventRow[]) {
  const byLikeness = Map.groupBy(known, (row) => row.likeness);
  const added = new Set<EventRow>();
  const superseded = new Set<string>();
  const paired: Known[] = [];
  for (const row of rows) {
    const alike = byLikeness.get(row.likeness) ?? [];
    const isCall = row.likeness.startsWith(CALL);
    if (alike.some(({ id, twin }) => id === row.id || twin === row.id)) continue;
    // A call has one id. Words can be said twice, so each of their sightings pairs off with one other, in order.
    const better = alike.find(({ rank, twin }) => rank > row.rank && (isCall || (rank === RANK.transcript && !twin)));
    if (better) {
      if (!isCall) paired.push(Object.assign(better, { twin: row.id }));
      continue;
    }
    const worse = alike.filter(({ rank }) => rank < row.rank).slice(0, isCall ? undefined : 1);
    for (const { id } of worse) superseded.add(id);
    if (!isCall) row.twin = worse[0]?.id ?? row.twin;
    byLikeness.set(row.likeness, [...alike.filter((other) => !worse.includes(other)), row]);
    added.add(row);
  }
  return { added: [...added].filter(({ id }) => !superseded.has(id)), superseded: [...superseded], paired };
}

export interface Appended {
  /** How many more events the session has. */
  added: number;
  /** Another session that already holds some of these: this one is its fork. */
  copiedFrom?: string;
}

/** Stores `rows`, which all belong to one session. `isNew` says that it has no others. */
export function appendEvents(store: Store, sessionId: string, rows: EventRow[], isNew = false): Promise<Appended> {
  // Nothing can be derived from a session that has only started.
  const makesChores = !isNew || rows.some(({ kind }) => kind !== "start");
  return write(store, async (locked) => {
    const { db } = locked;
    const result: Appended = { added: 0 };
    for (const batch of batches(rows)) {
      const ids = batch.map(({ id }) => id);
      const stored = await db.selectFrom("events").select(["id", "session_id"]).where("id", "in", ids).execute();
      result.copiedFrom ??= stored.find((row) => row.session_id !== sessionId)?.session_id;
      const storedIds = new Set(stored.map(({ id }) => id));
      const fresh = batch.filter(({ id }) => !storedIds.has(id));
      if (fresh.length === 0) continue;

      const known = await db
        .selectFrom("events")
        .select(["id", "rank", "likeness", "twin"])
        .where("session_id", "=", sessionId)
        .where(
          "likeness",
          "in",
          fresh.map(({ likeness }) => likeness),
        )
        .$if(
          fresh.every(({ rank }) => rank === RANK.transcript),
          (query) => query.where("rank", "<", sql.lit(RANK.transcript)),
        )
        .orderBy("seq")
        .execute();
      const { added, superseded, paired } = reconcile(known, fresh);
      for (const { id, twin } of paired) await db.updateTable("events").set({ twin }).where("id", "=", id).execute();
      if (superseded.length > 0) {
        result.added -= Number(
          (await db.deleteFrom("events").where("id", "in", superseded).executeTakeFirst()).numDeletedRows,
        );
      }
      if (added.length === 0) continue;
      const insert = db
        .insertInto("events")
        .values(added)
        .onConflict((conflict) => conflict.column("id").doNothing());
      result.added += Number((await insert.executeTakeFirst()).numInsertedOrUpdatedRows);
      if (makesChores) await addChores(locked, sessionId);
      await noteEvents(
        locked,
        sessionId,
        added.map(({ id }) => id),
      );
    }
    return result;
  });
}
