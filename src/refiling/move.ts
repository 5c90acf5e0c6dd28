// Files a session, or all that a project has, under another project. Nothing is lost: two pages at one path both stay.
import { Failure } from "../host/failure.ts";
import { feedOf, noteEverything } from "../store/changes.ts";
import { addChores } from "../store/chores.ts";
import type { PageKey } from "../store/page-tables.ts";
import { isPage, sourcesOf } from "../store/pages.ts";
import type { Store } from "../store/store.ts";
import type { Project, Session } from "../store/tables.ts";
import { derivePage, eraseVersions } from "../wiki/versions.ts";

/** No record says that something has moved, so other machines would keep it where it was, out of a later purge's reach. */
export async function refuseIfShared(store: Store, { id, name }: Project, way: string): Promise<void> {
  const feed = await feedOf(store, id);
  if (!feed) return;
  const state = feed.server ? `shared with ${feed.server}` : "served to other machines";
  throw new Failure("conflict", `"${name}" is ${state}, so nothing can move out of it. ${way}`);
}

/** Who else will have what moves into a project: its server, or those to whom this one serves it. */
export async function audienceOf(store: Store, projectId: string): Promise<string | null> {
  const feed = await feedOf(store, projectId);
  return feed ? (feed.server ?? "the machines that connect to this one") : null;
}

async function movePage(store: Store, page: PageKey, project_id: string): Promise<void> {
  await store.db.updateTable("page_versions").set({ project_id }).where(isPage(page)).execute();
  await store.db.updateTable("page_feedback").set({ project_id }).where(isPage(page)).execute();
  const shown = await store.db.selectFrom("pages").selectAll().where(isPage(page)).executeTakeFirst();
  await derivePage(store, page);
  await derivePage(store, { ...page, project_id });
  if (!shown) return;
  const { version_id, salience, reads, read_at } = shown;
  const moved = store.db.updateTable("pages").where("project_id", "=", project_id).where("version_id", "=", version_id);
  await moved.set({ salience, reads, read_at }).execute();
}

/** Generated pages are made again where their sessions now are. Edited ones follow if they came from no other session. */
async function movePagesFrom(store: Store, session: Session, sources: string[], to: string, takeEdited: boolean) {
  const versions = await store.db
    .selectFrom("page_versions")
    .select(["id", "project_id", "key", "writer", "sources"])
    .where("project_id", "=", session.project_id)
    .where("id", "in", ({ selectFrom }) =>
      selectFrom("page_sources").select("version_id").where("source_id", "in", sources),
    )
    .execute();
  const generated = versions.filter(({ writer }) => writer === "extraction");
  await eraseVersions(store, generated);
  // The other sessions of a shared page write it again.
  for (const id of new Set(generated.flatMap(sourcesOf))) await addChores(store, id, ["page"]);
  if (!takeEdited) return;
  for (const [key, ofPage] of Map.groupBy(
    versions.filter((version) => !generated.includes(version)),
    ({ key }) => key,
  )) {
    const isOnlyItsOwn = ofPage.flatMap(sourcesOf).every((id) => sources.includes(id));
    if (isOnlyItsOwn) await movePage(store, { project_id: session.project_id, key }, to);
  }
}

/** Call inside a transaction. The session leaves its thread, and counts as work done in the project's latest checkout. */
export async function moveSession(
  store: Store,
  session: Session,
  project_id: string,
  takeEdited: boolean,
): Promise<void> {
  const { db } = store;
  const { id } = session;
  const checkouts = db.selectFrom("checkouts").select("id").where("project_id", "=", project_id);
  const worktree = (await checkouts.orderBy("seen_at", "desc").executeTakeFirst())?.id ?? project_id;
  const notes = await db
    .updateTable("notes")
    .set({ project_id })
    .where("session_id", "=", id)
    .where("project_id", "is not", null)
    .returning("id")
    .execute();
  await db.updateTable("sessions").set({ project_id, worktree, thread_id: id }).where("id", "=", id).execute();
  await db.updateTable("proposals").set({ project_id }).where("session_id", "=", id).execute();
  await db.deleteFrom("claims").where("source_id", "=", id).execute();
  // What it was handed stays taken, by nobody.
  await db.updateTable("claims").set({ receiver_id: null }).where("receiver_id", "=", id).execute();
  const followers = db.selectFrom("sessions").select("id").where("thread_id", "=", id).where("id", "!=", id);
  const heir = await followers.orderBy("started_at").executeTakeFirst();
  if (heir) await db.updateTable("sessions").set({ thread_id: heir.id }).where("id", "in", followers).execute();
  await movePagesFrom(store, session, [id, ...notes.map((note) => note.id)], project_id, takeEdited);
  await addChores(store, id);
  await noteEverything(store, project_id);
}

/** Call inside a transaction. Each checkout keeps its own work in progress. */
export async function mergeProject(store: Store, from: string, project_id: string): Promise<void> {
  const { db } = store;
  const sessions = await db.selectFrom("sessions").select("id").where("project_id", "=", from).execute();
  for (const { id } of sessions) await addChores(store, id, ["index", "page"]);
  for (const table of ["sessions", "claims", "notes", "proposals"] as const) {
    await db.updateTable(table).set({ project_id }).where("project_id", "=", from).execute();
  }
  await db.updateTable("checkouts").set({ project_id, joined: 1 }).where("project_id", "=", from).execute();
  const pages = db.selectFrom("page_versions").select(["project_id", "key"]).distinct().where("project_id", "=", from);
  for (const page of await pages.execute()) await movePage(store, page, project_id);
  await db.deleteFrom("projects").where("id", "=", from).execute();
  await noteEverything(store, project_id);
}
