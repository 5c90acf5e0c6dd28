// A project known only by name: pages were written to it, or found in the wiki, before any directory was seen.
import { basename } from "node:path";
import { idOf, randomId } from "../events/ids.ts";
import { Failure } from "../host/failure.ts";
import { type Store, write } from "../store/store.ts";
import type { Project } from "../store/tables.ts";
import type { Place } from "./locate.ts";
import { isUsable, projectNamed, tidyName } from "./names.ts";

const idFor = ({ origin }: Store, name: string): string => idOf("placeless", origin, tidyName(name).toLowerCase());

export function createPlaceless(store: Store, wanted: string): Promise<Project> {
  const name = tidyName(wanted);
  if (!isUsable(name)) throw new Failure("invalid", `A project cannot be called "${name}".`);
  return write(store, async (locked) => {
    const { db } = locked;
    const existing = await projectNamed(locked, name);
    if (existing) return existing;
    // The usual id is taken when such a project has since been renamed.
    const isTaken = await db
      .selectFrom("projects")
      .select("id")
      .where("id", "=", idFor(store, name))
      .executeTakeFirst();
    const project = { id: isTaken ? randomId() : idFor(store, name), name, created_at: Date.now() };
    await db.insertInto("projects").values(project).execute();
    return project;
  });
}

/** The first directory of that name takes it over. A name from a marker does not: a marker arrives with a clone. */
export const placelessFor = (store: Store, { path }: Place): Promise<Project | undefined> =>
  store.db
    .selectFrom("projects")
    .selectAll()
    .where("id", "=", idFor(store, basename(path)))
    .where("id", "not in", store.db.selectFrom("checkouts").select("project_id"))
    .executeTakeFirst();
