// Standing notes: what a person said about a project that should outlast the session.

import { contradicts, stanceOf } from "../brief/contradiction.ts";
import { lastingStatements } from "../brief/lasting.ts";
import type { EventOf, Recorded } from "../events/event.ts";
import { idOf } from "../events/ids.ts";
import { noteChanges } from "../store/changes.ts";
import type { Store } from "../store/store.ts";
import type { Note, Session } from "../store/tables.ts";

/** A new note is compared with this many of the latest. */
const NOTES_COMPARED = 300;

const live = ({ db }: Store) =>
  db.selectFrom("notes").selectAll().where("replaced_by", "is", null).orderBy("at", "desc");

/** The project's notes and the global ones, newest first. */
export const notesOf = (store: Store, projectId: string | undefined): Promise<Note[]> =>
  live(store)
    .where((where) => where.or([where("project_id", "=", projectId ?? ""), where("project_id", "is", null)]))
    .execute();

export type NewNote = Pick<Note, "project_id" | "text" | "session_id" | "at"> & Partial<Pick<Note, "announced">>;

/** Adds a note in place of any that it contradicts. It may itself arrive, by import, after its own replacement. */
export async function addNote(
  store: Store,
  note: NewNote,
  id = idOf("note", note.project_id ?? "", note.session_id ?? note.at, note.text),
): Promise<{ note: Note; replaced: Note[] }> {
  const { db, origin, author } = store;
  const known = await db.selectFrom("notes").selectAll().where("id", "=", id).executeTakeFirst();
  if (known) return { note: known, replaced: [] };

  const peers = await live(store)
    .where("project_id", note.project_id === null ? "is" : "=", note.project_id)
    .limit(NOTES_COMPARED)
    .execute();
  const stance = stanceOf(note.text);
  const replaced = peers.filter((peer) => peer.at <= note.at && contradicts(stance, stanceOf(peer.text)));
  const successor = peers.find((peer) => peer.at > note.at && contradicts(stanceOf(peer.text), stance));
  const isKnownToUser = note.announced || replaced.some(({ text, announced }) => announced && text === note.text);
  const row: Note = {
    ...note,
    id,
    replaced_by: successor?.id ?? null,
    announced: isKnownToUser ? 1 : 0,
    origin,
    author,
  };
  await db.insertInto("notes").values(row).execute();
  if (row.project_id) await noteChanges(store, { project: row.project_id }, { kind: "note", ids: [id] });
  for (const old of replaced) await db.updateTable("notes").set({ replaced_by: id }).where("id", "=", old.id).execute();
  return { note: row, replaced };
}

export async function learnNotes(
  store: Store,
  session: Session,
  prompts: Recorded<EventOf<"prompt">>[],
): Promise<void> {
  // Another machine's notes arrive as records of their own.
  if (session.origin !== store.origin) return;
  for (const { text: prompt, at } of prompts) {
    for (const text of lastingStatements(prompt)) {
      await addNote(store, { project_id: session.project_id, session_id: session.id, text, at });
    }
  }
}

/** Those of `notes` that the user has not been told of. They count as told from now on. */
export async function takeUnannounced({ db }: Store, notes: Note[]): Promise<Note[]> {
  const fresh = notes.filter((note) => !note.announced);
  for (const { id } of fresh) await db.updateTable("notes").set({ announced: 1 }).where("id", "=", id).execute();
  return fresh;
}
