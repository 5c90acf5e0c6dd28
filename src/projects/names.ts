// A name is for people, and never decides which project a directory is. Each is a folder of the wiki, so case tells none apart.
import { basename } from "node:path";
import { clip, oneLine } from "../events/clip.ts";
import { redact } from "../events/redact.ts";
import { GLOBAL } from "../store/page-tables.ts";
import { queueAllPages } from "../store/pages.ts";
import type { Store } from "../store/store.ts";
import type { Project } from "../store/tables.ts";
import type { Place } from "./locate.ts";

const NAME_MAX_BYTES = 100;

export const tidyName = (name: string): string => clip(oneLine(redact(name)), NAME_MAX_BYTES).normalize();

/** Global pages go by the one name that no project may have. */
export const isUsable = (name: string): boolean => name !== "" && name.toLowerCase() !== GLOBAL;

const keyOf = (name: string): string => tidyName(name).toLowerCase();

const allProjects = ({ db }: Store): Promise<Project[]> => db.selectFrom("projects").selectAll().execute();

export async function projectNamed(store: Store, name: string): Promise<Project | undefined> {
  const key = keyOf(name);
  return (await allProjects(store)).find((project) => project.name.toLowerCase() === key);
}

/** What a place would like to be called, best first. */
export const namesFor = ({ name, path }: Place): string[] => [name ?? "", basename(path).replace(/\.git$/, "")];

/** The first of these that no project has, else the last with a number. */
export async function freeName(store: Store, ...wanted: string[]): Promise<string> {
  const taken = new Set((await allProjects(store)).map(({ name }) => name.toLowerCase()));
  const names = wanted.map(tidyName).filter(isUsable);
  const base = names.find((name) => !taken.has(name.toLowerCase())) ?? names.at(-1) ?? "project";
  let name = base;
  for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${clip(base, NAME_MAX_BYTES - 10)}-${count}`;
  return name;
}

export async function renameProject(store: Store, id: string, wanted: string): Promise<void> {
  const name = tidyName(wanted);
  if (!isUsable(name)) return;
  await store.db.updateTable("projects").set({ name }).where("id", "=", id).execute();
  // Its folder in the wiki is renamed when a page is next due there.
  await queueAllPages(store, id);
}
