// The projects that a server serves, and who has them.
import { idOf } from "../events/ids.ts";
import { Failure } from "../host/failure.ts";
import { freeName, projectNamed } from "../projects/names.ts";
import { createProject } from "../projects/registry.ts";
import { sharingKey } from "../projects/sharing-key.ts";
import { feedOf, noteEverything } from "../store/changes.ts";
import { confinedTo } from "../store/confine.ts";
import { type Store, unconfined, write } from "../store/store.ts";
import type { Project } from "../store/tables.ts";
import type { Feed } from "../store/team-tables.ts";
import { requireUser } from "./users.ts";

export const servedFeeds = ({ db }: Store) => db.selectFrom("feeds").selectAll().where("server", "is", null);

/** The same answer for a project that is someone else's as for one that does not exist. */
export async function requireFeed(store: Store, projectId: string): Promise<Feed> {
  const feed = await servedFeeds(store).where("project_id", "=", projectId).executeTakeFirst();
  if (!feed) throw new Failure("not_found", "The server has no such project for you.");
  return feed;
}

async function serve(store: Store, project_id: string, key: string, owner: string | null): Promise<void> {
  await store.db.insertInto("feeds").values({ project_id, key, owner, head: 0, cursor: 0 }).execute();
  await noteEverything(store, project_id);
}

/** One of the owner's own projects is served from when it is first asked for. */
async function serveOwn(store: Store, project: Pick<Project, "id" | "name">): Promise<string> {
  const feed = await feedOf(store, project.id);
  if (feed?.server) throw new Failure("conflict", `"${project.name}" is shared with another server.`);
  if (!feed) await serve(store, project.id, await sharingKey(store, project.id), null);
  return project.id;
}

async function addGrant(store: Store, user_name: string, project_id: string, wanted: string): Promise<void> {
  const name = await freeName(await confinedTo(store, user_name), wanted);
  const grant = store.db.insertInto("grants").values({ user_name, project_id, name });
  await grant.onConflict((conflict) => conflict.doNothing()).execute();
}

/** A purge takes a project's row and its names. A member who goes on working in it gives it a name again. */
export async function revive(store: Store, projectId: string, name = "project"): Promise<void> {
  const { db } = store;
  if (await db.selectFrom("projects").select("id").where("id", "=", projectId).executeTakeFirst()) return;
  const grants = await db.deleteFrom("grants").where("project_id", "=", projectId).returning("user_name").execute();
  for (const { user_name } of grants) await addGrant(store, user_name, projectId, name);
  const project = { id: projectId, name: await freeName(store, name), created_at: Date.now() };
  await db.insertInto("projects").values(project).execute();
}

export interface Wanted {
  key: string;
  name: string;
  /** The name of a project on the server, to use in place of the key. */
  as?: string;
}

/** The id of the project that a client's is, which is created for whoever asks first. */
export function openProject(viewer: Store, wanted: Wanted): Promise<string> {
  const { user } = viewer;
  // Only a remote says that two people mean the same project.
  const key = user && !wanted.key.startsWith("remote:") ? `${wanted.key}:${idOf(user)}` : wanted.key;
  return write(viewer, async (locked) => {
    const all = unconfined(locked);
    if (wanted.as !== undefined) {
      const named = await projectNamed(locked, wanted.as);
      if (!named) throw new Failure("not_found", `The server has no project "${wanted.as}" for you.`);
      return serveOwn(all, named);
    }
    const known = await servedFeeds(locked).where("key", "=", key).executeTakeFirst();
    if (known) {
      await revive(all, known.project_id, wanted.name);
      return known.project_id;
    }
    if (await servedFeeds(all).where("key", "=", key).executeTakeFirst()) {
      const way = `Ask them to run \`ai-memory grant ${user}\` in it.`;
      throw new Failure("forbidden", `Someone else shared "${wanted.name}" with this server first. ${way}`);
    }
    for (const project of user ? [] : await all.db.selectFrom("projects").selectAll().execute()) {
      if ((await sharingKey(all, project.id)) === key) return serveOwn(all, project);
    }
    const { id } = await createProject(all, wanted.name);
    await serve(all, id, key, user ?? null);
    if (user) await addGrant(all, user, id, wanted.name);
    return id;
  });
}

export interface Membership {
  grant?: string;
  revoke?: string;
}

/** Changes who has a project, if asked to, and returns those who do. */
export function changeMembers(viewer: Store, projectId: string, { grant, revoke }: Membership): Promise<string[]> {
  return write(viewer, async (locked) => {
    const all = unconfined(locked);
    const known = await locked.db.selectFrom("projects").selectAll().where("id", "=", projectId).executeTakeFirst();
    // One that has been purged still has members.
    const project = known ?? { id: (await requireFeed(locked, projectId)).project_id, name: projectId };
    const owner = (await feedOf(all, projectId))?.owner;
    if ((grant ?? revoke) !== undefined && viewer.user && viewer.user !== owner) {
      throw new Failure("forbidden", `Only ${owner ?? "the server's owner"} can change who has "${project.name}".`);
    }
    if (grant !== undefined) {
      await addGrant(all, (await requireUser(all, grant)).name, await serveOwn(all, project), project.name);
    }
    if (revoke !== undefined) {
      const { name } = await requireUser(all, revoke);
      if (name === viewer.user) throw new Failure("invalid", "A project's owner cannot leave it.");
      await all.db.deleteFrom("grants").where("project_id", "=", projectId).where("user_name", "=", name).execute();
    }
    const grants = all.db.selectFrom("grants").select("user_name").where("project_id", "=", projectId);
    return (await grants.orderBy("user_name").execute()).map(({ user_name }) => user_name);
  });
}
