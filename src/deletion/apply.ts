// Deletions are written to a journal before the database, so one outlives a crash, a repair and a restore.

import { appendFileSync, statSync } from "node:fs";
import { type Deletion, parseDeletion } from "../gate/deletion.ts";
import { scopeOf } from "../gate/scope.ts";
import { dataPath } from "../host/data-dir.ts";
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { rowsOf } from "../host/json-lines.ts";
import { noteChanges } from "../store/changes.ts";
import { metaValue, setMeta } from "../store/meta.ts";
import { sessionById } from "../store/sessions.ts";
import { type Store, write } from "../store/store.ts";
import { checkMayDelete } from "../team/rights.ts";
import type { Erased } from "./erase.ts";

export const SCRUB_DUE = "scrub_due";
const JOURNAL_APPLIED = "journal_applied";

/** Replicas of a PostgreSQL server share no disk. */
const hasJournal = ({ dialect }: Store): boolean => dialect === "sqlite";

const nothingErased = (): Erased => ({ sessions: 0, events: 0, notes: 0, pages: 0 });

const isApplied = async ({ db }: Store, { id }: Deletion): Promise<boolean> =>
  (await db.selectFrom("deletions").select("id").where("id", "=", id).executeTakeFirst()) !== undefined;

function applyOnce(store: Store, deletion: Deletion, erased: Erased, until = deletion.at): Promise<void> {
  return write(store, async (locked) => {
    if (await isApplied(locked, deletion)) return;
    const { id, kind, project_id, at, origin, author } = deletion;
    const row = { id, kind, project_id, at, origin, author, body: JSON.stringify(deletion) };
    await locked.db.insertInto("deletions").values(row).execute();
    const { erase } = await import("./erase.ts");
    await erase(locked, { ...deletion, at: until }, erased);
    await setMeta(locked, SCRUB_DUE, id);
    await noteChanges(locked, project_id ? { project: project_id } : null, { kind: "deletion", ids: [id] });
  });
}

/** The leading newline ends a line that a crash left torn. */
export function addToJournal(host: Host, deletions: Deletion[]): void {
  const lines = deletions.map((deletion) => `\n${JSON.stringify(deletion)}\n`);
  appendFileSync(dataPath(host, "deletions"), lines.join(""), { flush: true });
}

export function* deletionsIn(journal: string): Generator<Deletion> {
  for (const { fields } of rowsOf(journal)) {
    const deletion = parseDeletion(fields);
    if (deletion) yield deletion;
  }
}

/**
 * Applies each deletion that this store has not seen. The next `settle` takes the text off the disk. One that was made
 * just now is given a far later `until`, and so takes all that is there, whatever the clock said when that was stored.
 */
export async function applyDeletions(store: Store, host: Host, deletions: Deletion[], until?: number): Promise<Erased> {
  const unseen: Deletion[] = [];
  for (const deletion of deletions) if (!(await isApplied(store, deletion))) unseen.push(deletion);
  const erased = nothingErased();
  if (unseen.length === 0) return erased;
  // Under the lock, or another process could find them in the journal and apply them first.
  await write(store, async (locked) => {
    for (const deletion of unseen) await checkMayDelete(locked, deletion);
    if (hasJournal(store)) addToJournal(host, unseen);
    for (const deletion of unseen) await applyOnce(locked, deletion, erased, until);
  });
  return erased;
}

/** Applies a record from another machine. Whatever it says, it reaches no further than `projectId`. */
export async function receiveDeletion(store: Store, host: Host, raw: unknown, projectId: string): Promise<Erased> {
  const deletion = parseDeletion(raw);
  if (!deletion) throw new Failure("invalid", "That is not a deletion record.");
  const session = deletion.kind === "session" ? await sessionById(store, deletion.session_id) : undefined;
  if (session && session.project_id !== projectId) throw new Failure("forbidden", "That session is another project's.");
  return applyDeletions(store, host, [
    { ...deletion, at: Math.min(deletion.at, Date.now()), ...(await scopeOf(store, projectId)) },
  ]);
}

/** Applies what the journal has and the database lacks. When there is nothing, that costs one `stat`. */
export async function replayJournal(store: Store, host: Host): Promise<void> {
  const journal = dataPath(host, "deletions");
  const stats = hasJournal(store) ? statSync(journal, { throwIfNoEntry: false }) : undefined;
  const stamp = `${stats?.size}:${stats?.mtimeMs}`;
  if (!stats || (await metaValue(store, JOURNAL_APPLIED)) === stamp) return;
  await write(store, async (locked) => {
    for (const deletion of deletionsIn(journal)) await applyOnce(locked, deletion, nothingErased());
    await setMeta(locked, JOURNAL_APPLIED, stamp);
  });
}
