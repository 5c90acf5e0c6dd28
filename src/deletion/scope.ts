import type { Store } from "../store/store.ts";
import { covers, type Deletion, placeKeys, type Scope } from "./record.ts";

export async function scopeOf({ db }: Store, project_id: string | null): Promise<Scope> {
  const checkouts = await db.selectFrom("checkouts").selectAll().where("project_id", "=", project_id).execute();
  return { project_id, places: [...new Set(checkouts.flatMap(placeKeys))] };
}

/** The ids that the scope's projects have in this store. */
export async function projectsIn({ db }: Store, scope: Scope): Promise<string[]> {
  const all = (await db.selectFrom("projects").select("id").execute()).map(({ id }) => id);
  if (scope.project_id === null) return all;
  if (all.includes(scope.project_id)) return [scope.project_id];
  const checkouts = await db.selectFrom("checkouts").selectAll().execute();
  const same = checkouts.filter((checkout) => placeKeys(checkout).some((key) => scope.places.includes(key)));
  return [...new Set(same.map(({ project_id }) => project_id))];
}

/** The purges and forgotten statements that bear on a project. */
export async function deletionsOver({ db }: Store, scope: Scope): Promise<Deletion[]> {
  const rows = await db.selectFrom("deletions").select("body").where("kind", "in", ["project", "text"]).execute();
  return rows.map(({ body }): Deletion => JSON.parse(body)).filter((deletion) => covers(deletion, scope));
}
