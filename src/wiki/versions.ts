// Adds and removes versions, and keeps the pages, the search index and the mirror's queue in step with them.

import { admitVersion } from "../gate/store-gate.ts";
import { Failure } from "../host/failure.ts";
import { indexPage, unindexPage } from "../search/page-index.ts";
import { noteChanges } from "../store/changes.ts";
import type { PageKey, PageVersion } from "../store/page-tables.ts";
import { hasWiki, isPage, keyOf, sourcesOf, versionById } from "../store/pages.ts";
import { batches, type Store, write } from "../store/store.ts";
import { contentOf, factsOf, stored } from "./content.ts";
import { standingOf } from "./lineage.ts";
import { conflictPath, faultOfPath } from "./paths.ts";

export async function standingAt({ db }: Store, page: PageKey) {
  const versions = db.selectFrom("page_versions").where(isPage(page));
  const links = await versions.select(["id", "path", "parent_id", "deleted", "digest", "writer", "at"]).execute();
  // A lone version stands, whatever builds on it.
  if (links.length <= 1) return standingOf(links, []);
  const children = await db
    .selectFrom("page_versions")
    .select(["parent_id", "writer"])
    .where("parent_id", "in", versions.select("id"))
    .execute();
  return standingOf(links, children);
}

export async function markUnmirrored(store: Store, { project_id, key }: PageKey): Promise<void> {
  if (!hasWiki(store)) return;
  await store.db
    .insertInto("unmirrored")
    .values({ project_id, key })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

async function dropVersions({ db }: Store, ids: string[]): Promise<void> {
  for (const batch of batches(ids)) {
    await db.deleteFrom("page_versions").where("id", "in", batch).execute();
    await db.deleteFrom("page_sources").where("version_id", "in", batch).execute();
    await db.deleteFrom("page_feedback").where("version_id", "in", batch).execute();
  }
}

async function show(store: Store, path: string, version: PageVersion): Promise<void> {
  const { project_id, id, writer, at } = version;
  const facts = factsOf(path, contentOf(version));
  const row = {
    project_id,
    key: keyOf(path),
    path,
    version_id: id,
    home: version.key,
    writer,
    updated_at: at,
    ...facts,
  };
  const { seq } = await store.db
    .insertInto("pages")
    .values(row)
    .onConflict((conflict) => conflict.columns(["project_id", "key"]).doUpdateSet(row))
    .returning("seq")
    .executeTakeFirstOrThrow();
  await indexPage(store, { ...version, ...row, seq });
  await markUnmirrored(store, row);
}

/** Makes the `pages` rows of one page, its conflict copies included, what its versions say. */
export async function derivePage(store: Store, page: PageKey): Promise<void> {
  const { db } = store;
  const { head, rivals, spent } = await standingAt(store, page);
  const wanted = new Map(rivals.map(({ id, path }) => [id, conflictPath(path, id)]));
  if (head && !head.deleted) wanted.set(head.id, head.path);
  const keys = new Set(wanted.values().map(keyOf));
  const shown = await db
    .selectFrom("pages")
    .select(["seq", "project_id", "key", "version_id"])
    .where("project_id", "=", page.project_id)
    .where("home", "=", page.key)
    .execute();
  for (const row of shown.filter(({ key }) => !keys.has(key))) {
    await db.deleteFrom("pages").where("seq", "=", row.seq).execute();
    await unindexPage(store, row.seq);
    await markUnmirrored(store, row);
  }
  for (const [id, path] of wanted) {
    if (shown.some(({ key, version_id }) => version_id === id && key === keyOf(path))) continue;
    const version = await versionById(store, id);
    if (version) await show(store, path, version);
  }
  await dropVersions(
    store,
    spent.map(({ id }) => id),
  );
}

/** Stores a version, made here or on another machine. False when it holds what was deleted for good. */
export function addVersion(store: Store, given: Omit<PageVersion, "key" | "digest">): Promise<boolean> {
  const fault = faultOfPath(given.path);
  if (fault) throw new Failure("invalid", `A page cannot have this path: ${fault}.`);
  return write(store, async (locked) => {
    const { db } = locked;
    const admitted = await admitVersion(locked, given);
    if (!admitted) return false;
    if (await versionById(locked, given.id)) return true;
    const version = { ...admitted, key: keyOf(given.path), ...stored(contentOf(admitted)) };
    await db.insertInto("page_versions").values(version).execute();
    const sources = [...new Set(sourcesOf(version))].map((source_id) => ({ source_id, version_id: version.id }));
    for (const batch of batches(sources)) await db.insertInto("page_sources").values(batch).execute();
    const parent = version.parent_id ? await versionById(locked, version.parent_id) : undefined;
    if (parent && parent.key !== version.key) await derivePage(locked, parent);
    await derivePage(locked, version);
    if (version.writer !== "extraction")
      await noteChanges(locked, { project: version.project_id }, { kind: "page", ids: [version.id] });
    return true;
  });
}

/** Removes versions for good. Their files go at the next `mirrorPages`. */
export function eraseVersions(store: Store, versions: (PageKey & { id: string })[]): Promise<void> {
  return write(store, async (locked) => {
    await dropVersions(
      locked,
      versions.map(({ id }) => id),
    );
    const pages = new Map(versions.map((version) => [`${version.project_id}/${version.key}`, version]));
    for (const page of pages.values()) await derivePage(locked, page);
  });
}
