import type { Store } from "../store/store.ts";
import type { Checkout } from "../store/tables.ts";
import { type Deletion, placeKeys, type Scope } from "./deletion.ts";

type Located = Pick<Checkout, "path" | "fingerprint">;

export async function scopeOf({ db }: Store, project_id: string | null): Promise<Scope> {
  const checkouts = await db.selectFrom("checkouts").selectAll().where("project_id", "=", project_id).execute();
  return { project_id, places: [...new Set(checkouts.flatMap(placeKeys))] };
}

const names = ({ places }: Scope, place: Located): boolean => placeKeys(place).some((key) => places.includes(key));

/** A purged directory may since have been joined with others, and the purge is none of theirs. */
function reaches(deletion: Deletion, checkouts: Checkout[]): boolean {
  const isNamed = (checkout: Checkout): boolean => names(deletion, checkout);
  const isJoinedPurge = deletion.kind === "project" && checkouts.some(({ joined }) => joined);
  return isJoinedPurge ? checkouts.every(isNamed) : checkouts.some(isNamed);
}

/** The ids that the deletion's projects have in this store. */
export async function projectsIn({ db }: Store, deletion: Deletion): Promise<string[]> {
  const all = (await db.selectFrom("projects").select("id").execute()).map(({ id }) => id);
  if (deletion.project_id === null) return all;
  if (all.includes(deletion.project_id)) return [deletion.project_id];
  const checkouts = Map.groupBy(await db.selectFrom("checkouts").selectAll().execute(), ({ project_id }) => project_id);
  return all.filter((id) => reaches(deletion, checkouts.get(id) ?? []));
}

/** Every purge of a project, and every forgotten statement. */
export async function lastingDeletions({ db }: Store): Promise<Deletion[]> {
  const rows = await db.selectFrom("deletions").select("body").where("kind", "in", ["project", "text"]).execute();
  return rows.map(({ body }): Deletion => JSON.parse(body));
}

/** Those that bear on a project, or on what comes to it from `place`. */
export async function deletionsOver(store: Store, projectId: string, place?: Located): Promise<Deletion[]> {
  const deletions = await lastingDeletions(store);
  if (deletions.length === 0) return [];
  const checkouts = await store.db.selectFrom("checkouts").selectAll().where("project_id", "=", projectId).execute();
  return deletions.filter(
    (deletion) =>
      [null, projectId].includes(deletion.project_id) ||
      reaches(deletion, checkouts) ||
      (place && names(deletion, place)),
  );
}
