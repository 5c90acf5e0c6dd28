// The half of the gate that needs the database: whatever was deleted stays out, by whichever way it comes.
// Ask for it inside the transaction that writes, so that no deletion falls in between.

import type { Place } from "../projects/locate.ts";
import { type EventRow, RANK } from "../store/append.ts";
import type { PageVersion } from "../store/page-tables.ts";
import { sourcesOf } from "../store/pages.ts";
import { sessionById } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";
import { bodyAfterForgetting, editedPage, forgottenSince } from "./forgetting.ts";
import type { Pause } from "./pauses.ts";
import { deletionsOver } from "./scope.ts";
import { withoutStatements } from "./statement.ts";
import { withheldAmong, withhold } from "./withheld.ts";

const EMPTY_SUMMARY = JSON.stringify({ kind: "compaction", text: "" });

export interface Arriving {
  sessionId: string;
  /** The earliest that is known of the session. */
  startedAt: number;
  /** Where it belongs, if it has no row yet. */
  project: { id: string } | { place: Place };
  pauses?: Pause[];
}

export const isPurged = async (store: Store, sessionId: string): Promise<boolean> =>
  (await withheldAmong(store, [sessionId])).size > 0;

/** What may be stored of one session's rows. When nothing may, the session must not be created either. */
export async function admitRows(store: Store, arriving: Arriving, rows: EventRow[]): Promise<EventRow[]> {
  const { sessionId, project, pauses = [] } = arriving;
  const session = await sessionById(store, sessionId);
  const startedAt = Math.min(arriving.startedAt, session?.started_at ?? Infinity);
  const projectId = session?.project_id ?? ("id" in project ? project.id : "");
  const deletions = await deletionsOver(store, projectId, "place" in project ? project.place : undefined);
  const purges = deletions.filter(({ kind }) => kind === "project").map(({ at }) => ({ from: -Infinity, to: at }));
  const gaps = [...pauses, ...purges];
  const meetsGap = (start: number, end: number): boolean =>
    gaps.some(({ from, to }) => end >= from && start <= (to ?? Infinity));
  const withheld = await withheldAmong(store, [sessionId, ...rows.map(({ id }) => id)]);

  const admitted: EventRow[] = [];
  const refused: string[] = [];
  for (const row of rows) {
    const isOut = withheld.has(sessionId) || withheld.has(row.id) || meetsGap(row.at, row.at);
    // A summary retells all that came before it.
    const retellsGap = row.kind === "compaction" && meetsGap(startedAt, row.at);
    const body = isOut ? undefined : retellsGap ? EMPTY_SUMMARY : bodyAfterForgetting(row, startedAt, deletions);
    if (body) admitted.push({ ...row, body });
    // A fork may copy it under a new time.
    else if (row.rank === RANK.transcript) refused.push(row.id);
  }
  await withhold(store, refused);
  return admitted;
}

/** How to edit text that was written at `at`, or nothing when its project has been purged since. */
async function editorFor(store: Store, projectId: string | null, at: number, place?: Place) {
  const deletions = await deletionsOver(store, projectId ?? "", place);
  if (deletions.some((deletion) => deletion.kind === "project" && deletion.at >= at)) return undefined;
  const statements = forgottenSince(deletions, at);
  return (text: string): string => withoutStatements(text, statements);
}

/** What may be stored of a note that was written at `at`. Empty when none of it may. */
export const admitText = async (store: Store, projectId: string | null, text: string, at: number): Promise<string> =>
  (await editorFor(store, projectId, at))?.(text) ?? "";

/** What may be stored of a page's version, if anything. */
export async function admitVersion<Version extends Omit<PageVersion, "key" | "digest">>(
  store: Store,
  version: Version,
  from?: Place,
): Promise<Version | undefined> {
  if ((await withheldAmong(store, sourcesOf(version))).size > 0) return undefined;
  const edit = await editorFor(store, version.project_id, version.at, from);
  const text = edit && editedPage(version, edit);
  return text && { ...version, ...text };
}
