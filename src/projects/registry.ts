// Which project a place belongs to, and the record of the places where each has been seen.
import { randomId } from "../events/ids.ts";
import { git } from "../host/git.ts";
import type { Host } from "../host/host.ts";
import { type Store, write } from "../store/store.ts";
import type { Checkout, Project } from "../store/tables.ts";
import { remoteOf } from "./git-config.ts";
import { fingerprintAt, type Place } from "./locate.ts";
import { freeName, namesFor, projectNamed, renameProject } from "./names.ts";
import { realPath } from "./paths.ts";
import { placelessFor } from "./placeless.ts";
import { type Recognised, recognise } from "./recognise.ts";

export interface Workplace {
  project: Project;
  /** The key that work in progress belongs to. */
  worktree: string;
  place: Place;
}

/** A new project, with the first of these names that is free. */
export async function createProject(store: Store, ...wanted: string[]): Promise<Project> {
  const project = { id: randomId(), name: await freeName(store, ...wanted), created_at: Date.now() };
  await store.db.insertInto("projects").values(project).execute();
  return project;
}

async function workplaceOf({ db }: Store, { id, project_id }: Checkout, place: Place): Promise<Workplace> {
  const project = await db.selectFrom("projects").selectAll().where("id", "=", project_id).executeTakeFirstOrThrow();
  return { project, place, worktree: place.worktree ? `${id}/${place.worktree}` : id };
}

const resolved = (place: Place): Place => ({ ...place, path: realPath(place.path) });

/** A clone shares its project's pages and notes, but not the work in progress of the checkout that it replaced. */
const own = ({ checkout, as }: Recognised): Checkout => (as === "clone" ? { ...checkout, id: randomId() } : checkout);

/** The project of a place, if it has one yet. Writes nothing. */
export async function findWorkplace(store: Store, host: Host, place: Place): Promise<Workplace | undefined> {
  const found = await recognise(store, host, resolved(place));
  return found && workplaceOf(store, own(found), place);
}

/** A record can wait in the spool while its repository moves away and another takes its place. */
async function historyOf(host: Host, place: Place, known?: Checkout): Promise<Pick<Checkout, "remote" | "anchor">> {
  const { remote = null, anchor = null } = known ?? {};
  if (!place.gitDir || !place.fingerprint.startsWith(await fingerprintAt(place.gitDir))) return { remote, anchor };
  return {
    remote: remoteOf(place) ?? remote,
    anchor: anchor ?? (await git(host, place.root, ["rev-parse", "--verify", "-q", "HEAD"]))?.trim() ?? null,
  };
}

/** A marker may take a name that is free, unless its directory was let into a project that began elsewhere. */
async function heedMarker(store: Store, { named, project_id, joined }: Checkout): Promise<void> {
  if (named && !joined && !(await projectNamed(store, named))) await renameProject(store, project_id, named);
}

/** The project of a place, which is created if need be. */
export function registerWorkplace(store: Store, host: Host, given: Place): Promise<Workplace> {
  const place = resolved(given);
  return write(store, async (locked) => {
    const found = await recognise(locked, host, place);
    const known = found && own(found);
    const isGone = !place.fingerprint && known?.fingerprint;
    if (known && (isGone || found.as === "inside")) return workplaceOf(locked, known, given);
    const checkout: Checkout = {
      path: place.path,
      fingerprint: place.fingerprint,
      id: known?.id ?? randomId(),
      project_id:
        known?.project_id ??
        ((await placelessFor(locked, place)) ?? (await createProject(locked, ...namesFor(place)))).id,
      is_repository: place.gitDir ? 1 : 0,
      ...(await historyOf(host, place, known)),
      // A linked worktree may be on a branch with an older marker.
      named: known && place.worktree ? known.named : (place.name ?? known?.named ?? null),
      joined: known?.joined ?? 0,
      seen_at: Date.now(),
    };
    await locked.db
      .insertInto("checkouts")
      .values(checkout)
      .onConflict((conflict) => conflict.columns(["path", "fingerprint"]).doUpdateSet(checkout))
      .execute();
    if (checkout.named !== known?.named) await heedMarker(locked, checkout);
    return workplaceOf(locked, checkout, given);
  });
}
