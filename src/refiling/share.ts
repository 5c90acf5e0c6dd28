// Which of this machine's projects are shared, and with which server. None of this opens a socket.

import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { logProblem } from "../host/problems.ts";
import { sharingKey } from "../projects/sharing-key.ts";
import { feedOf, noteEverything, SERVED_ON_PORT } from "../store/changes.ts";
import { metaValue } from "../store/meta.ts";
import { sessionById } from "../store/sessions.ts";
import { type Store, write } from "../store/store.ts";
import { mergeProject } from "./move.ts";

export const sharedFeeds = ({ db }: Store) =>
  db.selectFrom("feeds").selectAll().where("server", "is not", null).$narrowType<{ server: string }>();

export async function unshare({ db }: Store, projectId: string): Promise<void> {
  await db.deleteFrom("feeds").where("project_id", "=", projectId).execute();
  await db.deleteFrom("changes").where("project_id", "=", projectId).execute();
}

/** Clones that are one project on the server become one here. Each keeps its own work in progress. */
async function merge(store: Store, from: string, into: string): Promise<string> {
  await unshare(store, from);
  await mergeProject(store, from, into);
  return into;
}

/** Queues all that a project holds for `server`. Returns the id that the project has from now on. */
export function share(store: Store, project_id: string, server: string, remote_id: string | null = null) {
  return write(store, async (locked): Promise<string> => {
    const feed = await feedOf(locked, project_id);
    if (feed?.server === server && (remote_id ?? feed.remote_id) === feed.remote_id) return project_id;
    if (feed && feed.server !== server) {
      const way = feed.server ? `shared with ${feed.server}. Run \`ai-memory disconnect\` first` : "served from here";
      throw new Failure("conflict", `This project is already ${way}.`);
    }
    const key = await sharingKey(locked, project_id);
    const twin = await sharedFeeds(locked)
      .where("server", "=", server)
      .where(remote_id ? "remote_id" : "key", "=", remote_id ?? key)
      .where("project_id", "in", locked.db.selectFrom("projects").select("id"))
      .executeTakeFirst();
    if (twin) return merge(locked, project_id, twin.project_id);
    // What waited for another project on the server stays in the queue. Numbers go on, so none is acknowledged twice.
    const started = { key, server, remote_id, cursor: 0 };
    await locked.db
      .insertInto("feeds")
      .values({ project_id, head: 0, ...started })
      .onConflict((conflict) => conflict.column("project_id").doUpdateSet(started))
      .execute();
    if (!feed || feed.remote_id) await noteEverything(locked, project_id);
    return project_id;
  });
}

/** A hook has nobody to refuse, and what it recorded must be kept whatever becomes of the sharing. */
export async function shareForHook(store: Store, host: Host, sessionId: string, server: string): Promise<void> {
  const projectId = (await sessionById(store, sessionId))?.project_id;
  const feed = projectId ? await feedOf(store, projectId) : undefined;
  if (projectId && !feed && !(await isOwnServer(store, server))) await share(store, projectId, server);
  if (feed?.server && feed.server !== server) {
    logProblem(host, `A hook names ${server}, but its project is shared with ${feed.server}, and stays so.`);
  }
}

/** Hooks written for the Rust ai-memory name the local server, which already has all that they record. */
async function isOwnServer(store: Store, server: string): Promise<boolean> {
  const { hostname, port } = new URL(server);
  return ["localhost", "127.0.0.1", "[::1]"].includes(hostname) && port === (await metaValue(store, SERVED_ON_PORT));
}

/** The server has less than this machine once pulled from it, so it was restored or replaced: both start over. */
export function startOver(store: Store, projectId: string): Promise<void> {
  return write(store, async (locked) => {
    await locked.db.updateTable("feeds").set({ cursor: 0 }).where("project_id", "=", projectId).execute();
    await noteEverything(locked, projectId);
  });
}
