// Which folder mirrors a project, as projects are renamed and folders are removed.

import { existsSync, readdirSync, renameSync } from "node:fs";
import { dataPath } from "../host/data-dir.ts";
import type { Host } from "../host/host.ts";
import { GLOBAL } from "../store/page-tables.ts";
import { hasWiki, queueAllPages } from "../store/pages.ts";
import { type Store, write } from "../store/store.ts";
import { listFiles, removeIfEmpty } from "./files.ts";
import { folderOf } from "./paths.ts";

/** One project's pages, and where their files are. */
export interface Mirror {
  store: Store;
  projectId: string;
  folder: string;
}

async function stateOf({ db }: Store, projectId: string) {
  const { name, recorded } = await db
    .selectNoFrom(({ selectFrom }) => [
      selectFrom("projects").select("name").where("id", "=", projectId).as("name"),
      selectFrom("wiki_folders").select("folder").where("project_id", "=", projectId).as("recorded"),
    ])
    .executeTakeFirstOrThrow();
  const wanted = projectId === GLOBAL ? GLOBAL : name === null ? recorded : folderOf({ id: projectId, name });
  return { wanted, recorded, isGone: name === null && projectId !== GLOBAL };
}

export async function recordFolder({ store, projectId }: Mirror, folder: string): Promise<void> {
  await store.db
    .insertInto("wiki_folders")
    .values({ project_id: projectId, folder })
    .onConflict((conflict) => conflict.column("project_id").doUpdateSet({ folder }))
    .execute();
}

async function forgetFolder({ db }: Store, projectId: string): Promise<void> {
  await db.deleteFrom("page_files").where("project_id", "=", projectId).execute();
  await db.deleteFrom("wiki_folders").where("project_id", "=", projectId).execute();
}

/** A folder that has gone as a whole is no request to delete its pages: they are queued to be written again. */
export async function mirrorOf(host: Host, store: Store, projectId: string): Promise<Mirror | undefined> {
  if (!hasWiki(store) || store.user) return undefined;
  const at = (folder: string): string => dataPath(host, "wiki", folder);
  const { wanted, recorded } = await stateOf(store, projectId);
  if (wanted === null) return undefined;
  const mirror = { store, projectId, folder: at(wanted) };
  if (recorded === null || (recorded === wanted && existsSync(mirror.folder))) return mirror;
  if (store.isSnapshot) return existsSync(at(recorded)) ? { ...mirror, folder: at(recorded) } : undefined;

  await write(store, async (locked) => {
    const now = await stateOf(locked, projectId);
    if (now.wanted !== wanted || now.recorded !== recorded) return;
    const differsOnlyInCase = recorded.toLowerCase() === wanted.toLowerCase();
    if (existsSync(at(recorded)) && (differsOnlyInCase || !existsSync(mirror.folder))) {
      renameSync(at(recorded), mirror.folder);
      return recordFolder({ ...mirror, store: locked }, wanted);
    }
    if (existsSync(at(recorded))) {
      // The new name is taken by somebody's own folder. The pages stay where they are until it is free.
      mirror.folder = at(recorded);
      return;
    }
    await forgetFolder(locked, projectId);
    await queueAllPages(locked, projectId);
  });
  return mirror;
}

/** Folders that hold pages and belong to no project, as when the wiki was copied here or the database was lost. */
export async function strayFolders(host: Host, store: Store): Promise<string[]> {
  const { db } = store;
  const root = dataPath(host, "wiki");
  if (!hasWiki(store) || !existsSync(root)) return [];
  const projects = await db.selectFrom("projects").selectAll().execute();
  const recorded = await db.selectFrom("wiki_folders").select("folder").execute();
  const taken = new Set([GLOBAL, ...projects.map(folderOf), ...recorded.map(({ folder }) => folder)]);
  return readdirSync(root).filter(
    (name) => !name.startsWith(".") && !taken.has(name) && listFiles(dataPath(host, "wiki", name)).length > 0,
  );
}

/** Lets go of the folder of a project that no longer exists, once its pages' files have been removed. */
export async function dropIfAbandoned({ store, projectId, folder }: Mirror): Promise<void> {
  const { db } = store;
  if (!(await stateOf(store, projectId)).isGone) return;
  if (await db.selectFrom("unmirrored").select("key").where("project_id", "=", projectId).limit(1).executeTakeFirst())
    return;
  removeIfEmpty(folder);
  await forgetFolder(store, projectId);
}
