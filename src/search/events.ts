// Events never change, so the index only has to follow each session's newest. One that has gone is dropped when read.
import { clip } from "../events/clip.ts";
import type { Event } from "../events/event.ts";
import { textOf } from "../events/event-text.ts";
import { doChores } from "../store/chores.ts";
import { putKeys } from "../store/full-text.ts";
import { batches, type Store } from "../store/store.ts";
import type { Session } from "../store/tables.ts";
import { candidates } from "./candidates.ts";
import { keysOf, shelfOf } from "./keys.ts";
import type { QueryTerm } from "./query.ts";
import { analyse, rank, type Score } from "./rank.ts";
import { type Snippet, snippetOf } from "./snippet.ts";
import { termsOf } from "./tokens.ts";

const BUDGET_ROWS = 8000;
const TITLE_MAX_BYTES = 100;

async function indexSession(store: Store, { id, project_id }: Session): Promise<void> {
  const { db } = store;
  const known = await db.selectFrom("indexed_sessions").selectAll().where("session_id", "=", id).executeTakeFirst();
  // A session that has moved to another project starts again, on that one's shelf.
  const state = known?.project_id === project_id ? known : { session_id: id, project_id, last_seq: 0, events: 0 };
  const shelf = shelfOf(project_id);
  const due = await db
    .selectFrom("events")
    .select("seq")
    .where("session_id", "=", id)
    .where("seq", ">", state.last_seq)
    .execute();
  const seqs = due.map(({ seq }) => seq).sort((a, b) => a - b);
  for (const batch of batches(seqs)) {
    const rows = await db.selectFrom("events").select(["seq", "body"]).where("seq", "in", batch).execute();
    const keys = rows.flatMap(({ seq, body }): [number, string][] => {
      const terms = [...new Set(termsOf(textOf(JSON.parse(body))))];
      return terms.length > 0 ? [[seq, keysOf(terms, shelf)]] : [];
    });
    await putKeys(store, "event_keys", keys);
    state.events += keys.length;
  }
  state.last_seq = seqs.at(-1) ?? state.last_seq;
  await db
    .insertInto("indexed_sessions")
    .values(state)
    .onConflict((conflict) => conflict.column("session_id").doUpdateSet(state))
    .execute();
}

/** Indexes the events that have been stored since the last time. */
export const indexEvents = (store: Store, isOverdue?: () => boolean): Promise<void> =>
  doChores(store, "index", indexSession, isOverdue);

export interface EventHit extends Snippet {
  id: string;
  session_id: string;
  project_id: string;
  agent: string;
  kind: Event["kind"];
  title: string;
  at: number;
  score: Score;
}

export async function searchEvents(
  store: Store,
  query: QueryTerm[],
  { projectIds, limit }: { projectIds: readonly string[]; limit: number },
): Promise<EventHit[]> {
  const { db } = store;
  const sizes = await db
    .selectFrom("indexed_sessions")
    .select(({ fn }) => ["project_id", fn.sum("events").as("events")])
    .where("project_id", "in", projectIds)
    .groupBy("project_id")
    .execute();
  const seen = new Set<string>();

  async function read(seqs: number[]) {
    const rows = await db
      .selectFrom("events")
      .innerJoin("sessions", "sessions.id", "session_id")
      .select(["events.id", "session_id", "project_id", "agent", "kind", "at", "body"])
      .where("seq", "in", seqs)
      .execute();
    const inScope = rows.filter((row) => projectIds.includes(row.project_id)).sort((a, b) => b.at - a.at);
    return inScope.flatMap(({ body, ...row }) => {
      const text = textOf(JSON.parse(body)).trim();
      // A command that was run thirty times is one hit.
      if (seen.has(row.project_id + text)) return [];
      seen.add(row.project_id + text);
      return [{ row, text, terms: analyse("", text) }];
    });
  }

  const shelves = [...new Set(sizes.map(({ project_id }) => shelfOf(project_id)))];
  const size = sizes.reduce((sum, { events }) => sum + Number(events), 0);
  const collection = { index: "event_keys", shelves, size, budgetRows: BUDGET_ROWS, read } as const;
  const { documents, weights } = await candidates(store, collection, query, limit);
  return rank(documents, weights)
    .slice(0, limit)
    .map(({ row, text, score }) => ({
      ...row,
      title: clip(text.split("\n", 1).join(""), TITLE_MAX_BYTES),
      ...snippetOf(text, score.line, weights),
      score,
    }));
}
