// Which project a place belongs to. Neither a name nor a remote decides that: both change, and both are shared.
import { realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { clip, oneLine } from "../events/clip.ts";
import { randomId } from "../events/ids.ts";
import { redact } from "../events/redact.ts";
import { git } from "../host/git.ts";
import type { Host } from "../host/host.ts";
import { type Store, write } from "../store/store.ts";
import type { Checkout, Project } from "../store/tables.ts";
import type { Place } from "./locate.ts";

const NAME_MAX_BYTES = 100;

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

function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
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

/** Names are unique whatever their case, since each is a folder of the wiki. */
export async function createProject({ db }: Store, wanted: string): Promise<Project> {
  const base = clip(oneLine(redact(wanted)), NAME_MAX_BYTES) || "project";
  const taken = new Set(
    (await db.selectFrom("projects").select("name").execute()).map(({ name }) => name.toLowerCase()),
  );
  let name = base;
  for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${base}-${count}`;
  const project = { id: randomId(), name, created_at: Date.now() };
  await db.insertInto("projects").values(project).execute();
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
      project_id:
        found?.project_id ?? (await createProject(locked, place.name ?? basename(place.path).replace(/\.git$/, ""))).id,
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
