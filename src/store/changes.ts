// Whoever stores a record that travels notes it here, in the same transaction. A project with no feed notes nothing.
import { batches, type Store } from "./store.ts";
import type { Change, ChangeKind, Feed } from "./team-tables.ts";

/** Keeps the largest possible change within one request's body. */
export const IDS_PER_CHANGE = 50;

/** The key in `meta` of the server that every project is to be shared with. */
export const SHARE_ALL = "share_all";

/** The key in `meta` of the port on which this store was last served. */
export const SERVED_ON_PORT = "served_on_port";

type Changed = { kind: ChangeKind; ids: string[]; session_id?: string };

function split({ kind, ids, session_id = "" }: Changed): Pick<Change, "kind" | "ids" | "session_id">[] {
  return Array.from({ length: Math.ceil(ids.length / IDS_PER_CHANGE) || 1 }, (_, part) => ({
    kind,
    session_id,
    ids: JSON.stringify(ids.slice(part * IDS_PER_CHANGE, (part + 1) * IDS_PER_CHANGE)),
  }));
}

/** `where` is a project, one of its sessions, or null for every project. */
export async function noteChanges(
  { db, isPulling }: Store,
  where: { project: string } | { session: string } | null,
  ...changed: Changed[]
): Promise<void> {
  if (isPulling) return;
  const parts = changed.flatMap(split);
  let counting = db.updateTable("feeds").set((feed) => ({ head: feed("head", "+", parts.length) }));
  if (where && "project" in where) counting = counting.where("project_id", "=", where.project);
  else if (where) {
    const owning = db.selectFrom("sessions").select("project_id").where("id", "=", where.session);
    counting = counting.where("project_id", "=", owning);
  }
  for (const { project_id, head } of await counting.returning(["project_id", "head"]).execute()) {
    const rows = parts.map((part, place) => ({ ...part, project_id, number: head - parts.length + place + 1 }));
    for (const batch of batches(rows)) await db.insertInto("changes").values(batch).execute();
  }
}

/** With no events, it is the session's own row that changed. */
export const noteEvents = (store: Store, session_id: string, ids: string[] = []): Promise<void> =>
  noteChanges(store, { session: session_id }, { kind: "events", session_id, ids });

export const feedOf = ({ db }: Store, projectId: string): Promise<Feed | undefined> =>
  db.selectFrom("feeds").selectAll().where("project_id", "=", projectId).executeTakeFirst();

/** On a client: how many of a project's changes its server has not acknowledged. */
export async function waitingIn({ db }: Store, projectId: string): Promise<number> {
  const changes = db.selectFrom("changes").select(db.fn.countAll().as("count")).where("project_id", "=", projectId);
  return Number((await changes.executeTakeFirstOrThrow()).count);
}

/** Notes all that a project holds, if it has a feed. Whoever has some of it already is none the worse. */
export async function noteEverything(store: Store, project: string): Promise<void> {
  if (!(await feedOf(store, project))) return;
  const { db } = store;
  const idsOf = async (query: { execute(): Promise<{ id: string }[]> }) => (await query.execute()).map(({ id }) => id);
  const noteEach = (kind: ChangeKind, ids: string[]) =>
    noteChanges(store, { project }, ...ids.map((id) => ({ kind, ids: [id] })));
  const own = (table: "claims" | "notes") =>
    db.selectFrom(table).select("id").where("project_id", "=", project).orderBy("at");

  // An old purge of the whole project was meant for this machine's copy, and not for a team's.
  const deletions = db.selectFrom("deletions").select("id").where("kind", "!=", "project");
  await noteEach(
    "deletion",
    await idsOf(deletions.where((row) => row.or([row("project_id", "=", project), row("project_id", "is", null)]))),
  );
  const sessions = db.selectFrom("sessions").select("id").where("project_id", "=", project).orderBy("started_at");
  for (const id of await idsOf(sessions)) {
    await noteEvents(
      store,
      id,
      await idsOf(db.selectFrom("events").select("id").where("session_id", "=", id).orderBy("seq")),
    );
  }
  await noteEach("claims", await idsOf(own("claims")));
  await noteEach("note", await idsOf(own("notes")));
  const written = db.selectFrom("page_versions").select("id").where("project_id", "=", project);
  await noteEach("page", await idsOf(written.where("writer", "!=", "extraction").orderBy("seq")));
}
