// Deleting a note erases its page. A page that outlives its note was therefore read from the wiki into a new store.

import { forgottenSince } from "../gate/forgetting.ts";
import { lastingDeletions } from "../gate/scope.ts";
import { withoutStatements } from "../gate/statement.ts";
import { admitText } from "../gate/store-gate.ts";
import { addNote } from "../notes/notes.ts";
import { GLOBAL } from "../store/page-tables.ts";
import { frontmatterOf, type Page, sourcesOf } from "../store/pages.ts";
import type { Store } from "../store/store.ts";
import { inert, pathFor } from "./drafts.ts";

/** Reads `draftOfNote` backwards. The path has a hash of the words, which tells whether they came out right. */
function noteOn({ path, title, body }: Page): { text: string; at: number } | undefined {
  const [, shown = "", day = ""] = /^(.+)\n\n[^\n]*(\d{4}-\d\d-\d\d)[^\n]*$/s.exec(body) ?? [];
  const unescaped = shown.replace(/\\([<[(`])/g, "$1");
  const text = [title, shown, unescaped].find((words) => inert(words) === shown && pathFor("_rules", words) === path);
  const at = Date.parse(day);
  return text && at ? { text, at } : undefined;
}

/** Makes a generated page of `_rules/` a standing note again, unless that note is known, or was deleted. */
export async function reviveNote(store: Store, page: Page): Promise<void> {
  const note = noteOn(page);
  const project_id = page.project_id === GLOBAL ? null : page.project_id;
  if (!note || (await admitText(store, project_id, note.text, note.at)) !== note.text) return;
  // A project that was made from its folder has no directory yet, so any project's forgetting may be its own.
  const forgotten = forgottenSince(await lastingDeletions(store), note.at);
  if (withoutStatements(note.text, forgotten) !== note.text) return;
  const session_id = sourcesOf(page)[1] ?? null;
  await addNote(store, { ...note, project_id, session_id, announced: 1 }, String(frontmatterOf(page).note_id));
}
