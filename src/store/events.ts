import type { Event, Recorded } from "../events/event.ts";
import type { Store } from "./store.ts";

/** Of a very long session, a brief or a page reads only the latest events and what the user said before them. */
const LATEST_EVENTS = 3000;
const EARLIER_PROMPTS = 300;

interface Row {
  id: string;
  at: number;
  position: number | null;
  body: string;
}

/** The transcript's order. Only an event that no transcript has is placed by its time. */
function arranged<Placed extends Pick<Row, "at" | "position">>(rows: Placed[]): Placed[] {
  const placed = rows.filter((row) => row.position !== null).sort((a, b) => Number(a.position) - Number(b.position));
  const ordered: Placed[] = [];
  let next = 0;
  for (const loose of rows.filter((row) => row.position === null)) {
    for (let row = placed[next]; row && row.at <= loose.at; row = placed[++next]) ordered.push(row);
    ordered.push(loose);
  }
  return [...ordered, ...placed.slice(next)];
}

const recorded = ({ id, at, body }: Row): Recorded => Object.assign(JSON.parse(body), { id, at });

const inOrder = (rows: Row[]): Recorded[] => arranged(rows).map(recorded);

const rowsOf = ({ db }: Store, sessionId: string) =>
  db.selectFrom("events").select(["seq", "id", "at", "position", "body"]).where("session_id", "=", sessionId);

export const allEvents = async (store: Store, sessionId: string): Promise<Recorded[]> =>
  inOrder(await rowsOf(store, sessionId).orderBy("seq").execute());

/** A session's events, within a bound that no ordinary session reaches. */
export async function eventsOf(store: Store, sessionId: string, kinds?: Event["kind"][]): Promise<Recorded[]> {
  if (kinds) return inOrder(await rowsOf(store, sessionId).where("kind", "in", kinds).orderBy("seq").execute());
  // Chosen from the index alone, so that no event's text is sorted.
  const seqs = rowsOf(store, sessionId).clearSelect().select("seq").orderBy("seq", "desc").limit(LATEST_EVENTS);
  const latest = await rowsOf(store, sessionId).clearWhere().where("seq", "in", seqs).orderBy("seq").execute();
  if (!latest[0] || latest.length < LATEST_EVENTS) return inOrder(latest);
  const earlier = await rowsOf(store, sessionId)
    .where("kind", "in", ["prompt", "answer"])
    .where("seq", "<", latest[0].seq)
    .orderBy("seq")
    .limit(EARLIER_PROMPTS)
    .execute();
  return inOrder([...earlier, ...latest]);
}

/** The ids of a session's events in order, by which one stretch of a long session is read without the rest. */
export async function eventIds({ db }: Store, sessionId: string, kinds?: Event["kind"][]): Promise<string[]> {
  const places = db.selectFrom("events").select(["id", "at", "position"]).where("session_id", "=", sessionId);
  const rows = await (kinds ? places.where("kind", "in", kinds) : places).orderBy("seq").execute();
  return arranged(rows).map(({ id }) => id);
}

export async function eventsById(store: Store, sessionId: string, ids: string[]): Promise<Recorded[]> {
  const rows = await rowsOf(store, sessionId).where("id", "in", ids).execute();
  return rows.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id)).map(recorded);
}
