// Which project a place belongs to. Neither a name nor a remote decides that: both change, and both are shared.
import { join } from "node:path";
import { randomId } from "../events/ids.ts";
import { git } from "../host/git.ts";
import type { Host } from "../host/host.ts";
import { type Store, write } from "../store/store.ts";
import type { Checkout, Project } from "../store/tables.ts";
import type { Place } from "./locate.ts";
import { freeName, namesFor } from "./names.ts";
import { realPath } from "./paths.ts";

export interface Workplace {
  project: Project;
  /** The key that work in progress belongs to. */
  worktree: string;
  place: Place;
}

/** The remote as `host/path`: the same for every way of cloning it, and without credentials. */
async function remoteOf({ gitDir }: Place): Promise<string | null> {
  const config = gitDir
    ? await Bun.file(join(gitDir, "config"))
        .text()
        .catch(() => "")
    : "";
  const remotes = config.split(/^\s*\[/m).filter((section) => section.startsWith("remote "));
  const section = remotes.find((remote) => remote.startsWith('remote "origin"')) ?? remotes[0];
  const url = /^[ \t]*url[ \t]*=[ \t]*"?([^"\r\n]+)/m.exec(section ?? "")?.[1]?.trim();
  if (!url) return null;
  return url
    .replace(/^\w[\w+]*:\/\/(?:[^/]*@)?([^/:]*)(?::\d+)?/, "$1")
    .replace(/^[^/@]*@([^/:]+):\/?/, "$1/")
    .replace(/(?:\.git)?\/*(?:\?.*)?$/, "")
    .toLowerCase();
}

/** Whether what now stands at a checkout's path carries on from it: `git init` there, a fresh clone, or a restore. */
async function succeeds(host: Host, place: Place, earlier: Checkout): Promise<boolean> {
  if (!place.fingerprint || !earlier.fingerprint || !earlier.is_repository) return true;
  if (earlier.remote && earlier.remote === (await remoteOf(place))) return true;
  return (
    Boolean(earlier.anchor) && (await git(host, place.root, ["cat-file", "-e", String(earlier.anchor)])) !== undefined
  );
}

async function findCheckout({ db }: Store, host: Host, place: Place): Promise<Checkout | undefined> {
  const { path, fingerprint } = place;
  const seen = await db
    .selectFrom("checkouts")
    .selectAll()
    .where((where) => where.or([where("path", "=", path), where("fingerprint", "=", fingerprint || "none")]))
    .orderBy("seen_at", "desc")
    .execute();
  const itself = seen.filter((checkout) => fingerprint && checkout.fingerprint === fingerprint);
  if (itself[0]) return itself.find((checkout) => checkout.path === path) ?? itself[0];
  return seen[0] && (await succeeds(host, place, seen[0])) ? seen[0] : undefined;
}

/** A new project, with the first of these names that is free. */
export async function createProject(store: Store, ...wanted: string[]): Promise<Project> {
  const project = { id: randomId(), name: await freeName(store, ...wanted), created_at: Date.now() };
  await store.db.insertInto("projects").values(project).execute();
  return project;
}

async function workplaceOf({ db }: Store, checkout: Checkout, place: Place): Promise<Workplace> {
  const project = await db
    .selectFrom("projects")
    .selectAll()
    .where("id", "=", checkout.project_id)
    .executeTakeFirstOrThrow();
  return { project, place, worktree: place.worktree ? `${checkout.id}/${place.worktree}` : checkout.id };
}

const resolved = (place: Place): Place => ({ ...place, path: realPath(place.path) });

/** The project of a place, if it has one yet. Writes nothing. */
export async function findWorkplace(store: Store, host: Host, place: Place): Promise<Workplace | undefined> {
  const checkout = await findCheckout(store, host, resolved(place));
  return checkout && workplaceOf(store, checkout, place);
}

/** The project of a place, which is created if need be. */
export function registerWorkplace(store: Store, host: Host, given: Place): Promise<Workplace> {
  const place = resolved(given);
  return write(store, async (locked) => {
    const found = await findCheckout(locked, host, place);
    if (found && !place.fingerprint && found.fingerprint) return workplaceOf(locked, found, given);
    const head = async () => (await git(host, place.root, ["rev-parse", "--verify", "-q", "HEAD"]))?.trim() ?? null;
    const checkout: Checkout = {
      path: place.path,
      fingerprint: place.fingerprint,
      id: found?.id ?? randomId(),
      project_id: found?.project_id ?? (await createProject(locked, ...namesFor(place))).id,
      is_repository: place.gitDir ? 1 : 0,
      remote: (await remoteOf(place)) ?? found?.remote ?? null,
      anchor: found?.anchor ?? (place.gitDir ? await head() : null),
      seen_at: Date.now(),
    };
    await locked.db
      .insertInto("checkouts")
      .values(checkout)
      .onConflict((conflict) => conflict.columns(["path", "fingerprint"]).doUpdateSet(checkout))
      .execute();
    return workplaceOf(locked, checkout, given);
  });
}
