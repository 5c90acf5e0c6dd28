// Keeps the generated pages in step with sessions and notes. It touches no page that somebody has edited or deleted.
import { oneLine } from "../events/clip.ts";
import { textOf } from "../events/event-text.ts";
import { doChores } from "../store/chores.ts";
import { eventsOf } from "../store/events.ts";
import { GLOBAL } from "../store/page-tables.ts";
import { frontmatterOf, keyOf, type Page, pageAt, pageKey, selectPages, sourcesOf } from "../store/pages.ts";
import { sessionById } from "../store/sessions.ts";
import { type Store, write } from "../store/store.ts";
import type { Session } from "../store/tables.ts";
import { type Draft, draftOfNote, draftsOfSession } from "./drafts.ts";
import { reviveNote } from "./lost-notes.ts";
import { syncWiki, type Wiki } from "./mirror.ts";
import { savePage } from "./record.ts";
import { eraseVersions } from "./versions.ts";

const generatedPages = (store: Store) => selectPages(store).where("pages.writer", "=", "extraction");

const erasePages = (store: Store, pages: Page[]): Promise<void> =>
  eraseVersions(
    store,
    pages.map(({ version_id, project_id, key }) => ({ id: version_id, project_id, key })),
  );

async function saveDraft(store: Store, projectId: string, draft: Draft): Promise<void> {
  const existing = await pageAt(store, pageKey(projectId, draft.path));
  // What is said again in a later session stays credited to the first.
  if (existing && sourcesOf(existing)[0] !== draft.sources[0]) return;
  await savePage(store, { projectId, writer: "extraction", ...draft });
}

async function writeSessionPages(store: Store, session: Session): Promise<void> {
  if (session.expired) return;
  const events = await eventsOf(store, session.id);
  const drafts = draftsOfSession(session, events);
  const keys = new Set(drafts.map(({ path }) => keyOf(path)));
  const sourced = store.db
    .selectFrom("page_sources")
    .innerJoin("page_versions", "id", "version_id")
    .select("page_versions.key")
    .where("source_id", "=", session.id);
  const earlier = await generatedPages(store)
    .where("pages.project_id", "=", session.project_id)
    .where("pages.key", "in", sourced)
    .execute();
  const dropped = earlier.filter((page) => frontmatterOf(page).session_id === session.id && !keys.has(page.key));
  // Extraction favours recent turns. A finding that it no longer reaches stays for as long as its words are on record.
  const said = dropped.length > 0 ? oneLine(events.map(textOf).join(" ")) : "";
  await erasePages(
    store,
    dropped.filter(({ kind, title }) => kind === "session" || !said.includes(title.replace(/…$/, ""))),
  );
  for (const draft of drafts) await saveDraft(store, session.project_id, draft);
}

/** What a project's `_rules/` lacks, and what it has too many of. */
async function rulesDue(store: Store, projectId: string) {
  const notes = await store.db
    .selectFrom("notes")
    .selectAll()
    .where("project_id", projectId === GLOBAL ? "is" : "=", projectId === GLOBAL ? null : projectId)
    .where("replaced_by", "is", null)
    .execute();
  const pages = await generatedPages(store)
    .where("pages.project_id", "=", projectId)
    .where("kind", "=", "rule")
    .execute();
  const paged = await store.db
    .selectFrom("page_sources")
    .select("source_id")
    .where(
      "source_id",
      "in",
      notes.map(({ id }) => id),
    )
    .execute();
  const [standing, done] = [
    new Set<unknown>(notes.map(({ id }) => id)),
    new Set(paged.map(({ source_id }) => source_id)),
  ];
  return {
    missing: notes.filter(({ id }) => !done.has(id)),
    stale: pages.filter((page) => "note_id" in frontmatterOf(page) && !standing.has(frontmatterOf(page).note_id)),
  };
}

/** Gives each standing note of a project, or of `GLOBAL`, a page. When they all have one, it takes no lock. */
export async function writeRulePages(store: Store, projectId: string): Promise<void> {
  if (Object.values(await rulesDue(store, projectId)).flat().length === 0) return;
  await write(store, async (locked) => {
    for (const page of (await rulesDue(locked, projectId)).stale) await reviveNote(locked, page);
    const { missing, stale } = await rulesDue(locked, projectId);
    await erasePages(locked, stale);
    for (const note of missing) {
      const session = note.session_id ? await sessionById(locked, note.session_id) : undefined;
      await saveDraft(locked, projectId, draftOfNote(note, session));
    }
  });
}

/** Does the `page` chores. Their files are written by the next `mirrorPages`. */
export async function generatePages(wiki: Wiki): Promise<void> {
  const { store } = wiki;
  const due = await store.db
    .selectFrom("chores")
    .select(({ selectFrom }) =>
      selectFrom("sessions").select("project_id").whereRef("id", "=", "session_id").as("project_id"),
    )
    .distinct()
    .where("kind", "=", "page")
    .execute();
  if (due.length === 0) return;
  const projectIds = [...due.flatMap(({ project_id }) => project_id ?? []), GLOBAL];
  // First, so that an edit is recorded against the text that it was made to.
  await syncWiki(wiki, projectIds);
  for (const projectId of projectIds) await writeRulePages(store, projectId);
  await doChores(store, "page", writeSessionPages);
}
