// Which known checkout a place is. Neither a name nor a remote alone decides that: both change, and both are shared.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { git } from "../host/git.ts";
import type { Host } from "../host/host.ts";
import type { Store } from "../store/store.ts";
import type { Checkout } from "../store/tables.ts";
import { remoteOf } from "./git-config.ts";
import { fingerprintAt, type Place } from "./locate.ts";
import { realPath, within } from "./paths.ts";

const NEIGHBOURS_EXAMINED = 500;
const CATCH_ALLS_IN_HOME = ["Desktop", "Documents", "Downloads"];

export interface Recognised {
  checkout: Checkout;
  /** `clone`: its history in its old place, while it lives on elsewhere. `inside`: a folder below a plain directory. */
  as: "itself" | "clone" | "inside";
}

function foldersIn(parent: string): string[] {
  try {
    const folders = readdirSync(parent, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    return folders.slice(0, NEIGHBOURS_EXAMINED).map(({ name }) => join(parent, name));
  } catch {
    return [];
  }
}

/** Whether a checkout has been seen in another place, or stands beside its old one under a new name. */
async function hasMoved(known: Checkout[], { path, fingerprint, is_repository, seen_at }: Checkout): Promise<boolean> {
  if (known.some((other) => other.fingerprint === fingerprint && other.seen_at > seen_at)) return true;
  const neighbours = foldersIn(dirname(path)).filter((folder) => folder !== path);
  const fingerprints = neighbours.map((folder) => fingerprintAt(is_repository ? join(folder, ".git") : folder));
  return (await Promise.all(fingerprints)).includes(fingerprint);
}

async function sharesHistory(host: Host, place: Place, { remote, anchor }: Checkout): Promise<boolean> {
  if (!place.gitDir) return false;
  if (remote && remote === remoteOf(place)) return true;
  return anchor !== null && (await git(host, place.root, ["cat-file", "-e", anchor])) !== undefined;
}

/** Something new stands at a checkout's path. `git init` there, a fresh clone and a restore all carry on from it. */
async function successor(
  host: Host,
  known: Checkout[],
  place: Place,
  checkout: Checkout,
): Promise<Recognised | undefined> {
  if (!place.fingerprint || !checkout.fingerprint) return { checkout, as: "itself" };
  if (checkout.is_repository && !(await sharesHistory(host, place, checkout))) return undefined;
  if (!(await hasMoved(known, checkout))) return { checkout, as: "itself" };
  return checkout.is_repository ? { checkout, as: "clone" } : undefined;
}

/** A folder where unrelated things are kept. That an agent was once started there does not make them one project. */
function isCatchAll(host: Host, known: Checkout[], folder: string, projectId: string): boolean {
  const temporary = [host.env.TMPDIR, host.env.TEMP, "/tmp", "/var/tmp"].flatMap((path) => path || []);
  const usual = [host.home, ...temporary, ...CATCH_ALLS_IN_HOME.map((name) => join(host.home, name))];
  return (
    folder === dirname(folder) ||
    usual.some((path) => within(folder, realPath(path)) !== undefined) ||
    known.some(({ path, project_id }) => dirname(path) === folder && project_id !== projectId) ||
    foldersIn(folder).some((child) => existsSync(join(child, ".git")))
  );
}

/** Nothing on disk marks the top of a project that is no repository, so it is the nearest folder above that is known. */
async function enclosing(host: Host, known: Checkout[], path: string): Promise<Recognised | undefined> {
  const folder = dirname(path);
  if (folder === path) return undefined;
  const fingerprint = await fingerprintAt(folder);
  const checkout = known.find((other) => other.fingerprint === fingerprint && (fingerprint || other.path === folder));
  if (!checkout || checkout.is_repository) return enclosing(host, known, folder);
  return isCatchAll(host, known, folder, checkout.project_id) ? undefined : { checkout, as: "inside" };
}

export async function recognise({ db }: Store, host: Host, place: Place): Promise<Recognised | undefined> {
  const checkouts = db.selectFrom("checkouts").selectAll().orderBy("seen_at", "desc");
  const same = place.fingerprint ? await checkouts.where("fingerprint", "=", place.fingerprint).execute() : [];
  if (same[0]) return { checkout: same.find(({ path }) => path === place.path) ?? same[0], as: "itself" };
  const known = await checkouts.execute();
  const earlier = known.find(({ path }) => path === place.path);
  const carriesOn = earlier && (await successor(host, known, place, earlier));
  return carriesOn ?? (place.gitDir || place.name ? undefined : enclosing(host, known, place.path));
}
