// From files to the database: a hand edit, a new file and a deleted file each become a version.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { Failure, messageOf } from "../host/failure.ts";
import type { PageFile } from "../store/page-tables.ts";
import { isPage, pageAt, pageKey, versionById } from "../store/pages.ts";
import { batches, write } from "../store/store.ts";
import { fieldOf, stored } from "./content.ts";
import { listFiles, obstacleTo, readFile, stampOf } from "./files.ts";
import { type Mirror, recordFolder } from "./folders.ts";
import { parsePage } from "./markdown.ts";
import { faultOfPath } from "./paths.ts";
import { savePage } from "./record.ts";
import { markUnmirrored, standingAt } from "./versions.ts";
import { type Changes, changesIn, distrust } from "./watch.ts";

/** Keeps each hold of the lock well within what a session start will wait. */
export const FILES_PER_TRANSACTION = 100;

/** A file says which format it has in `memory_format`. The first format leaves that out. */
const WIKI_FORMAT = 1;

export const fileOf = ({ store, projectId }: Mirror, path: string): Promise<PageFile | undefined> =>
  store.db
    .selectFrom("page_files")
    .selectAll()
    .where(isPage(pageKey(projectId, path)))
    .executeTakeFirst();

export async function recordFile(mirror: Mirror, file: Omit<PageFile, "project_id" | "key">): Promise<void> {
  await mirror.store.db
    .insertInto("page_files")
    .values({ ...pageKey(mirror.projectId, file.name), ...file })
    .onConflict((conflict) => conflict.columns(["project_id", "key"]).doUpdateSet(file))
    .execute();
  await recordFolder(mirror, basename(mirror.folder));
}

const isBehind = async ({ store, projectId }: Mirror, path: string): Promise<boolean> =>
  Boolean(
    await store.db
      .selectFrom("unmirrored")
      .selectAll()
      .where(isPage(pageKey(projectId, path)))
      .executeTakeFirst(),
  );

function readPageFile(folder: string, name: string) {
  const fault = faultOfPath(name);
  if (fault) throw new Failure("invalid", `Rename it: ${fault}.`);
  const { text, modifiedAt } = readFile(folder, name);
  const parsed = parsePage(name, text);
  if (Number(fieldOf(parsed.content.frontmatter, "memory_format")) > WIKI_FORMAT) {
    throw new Failure("conflict", "A newer ai-memory wrote it. Upgrade this one.");
  }
  return { ...parsed, digest: stored(parsed.content).digest, modifiedAt };
}

/** The version that a file holds, which is added if it is new. */
async function versionFor(mirror: Mirror, name: string, file: ReturnType<typeof readPageFile>, known?: PageFile) {
  const { store, projectId } = mirror;
  const { claim, untouchedFrom, content } = file;
  const key = pageKey(projectId, name);
  const page = await pageAt(store, key);
  const held = known?.version_id ? await versionById(store, known.version_id) : undefined;
  if (held?.digest === file.digest) return held.id;
  const claimed = claim ? await versionById(store, claim) : undefined;
  if (untouchedFrom && claim) {
    // Our own write, from a process that died before it could record it.
    const isOurs = claimed || claim === known?.claim || untouchedFrom === "extraction";
    if (claim === page?.version_id || (isOurs && (await isBehind(mirror, name)))) return claim;
  }
  const isNew = !page && !(await standingAt(store, key)).head;
  // An editor that had the file open saves over whatever was written since. The claim shows what it started from.
  const startedFrom = claimed && claimed.key === page?.home && claim !== known?.claim ? claim : known?.version_id;
  const saved = await savePage(store, {
    projectId,
    path: name.normalize("NFC"),
    content,
    writer: (isNew && untouchedFrom) || "person",
    sources: isNew ? file.sources : [],
    parentId: !page || (untouchedFrom && known) ? undefined : (startedFrom ?? null),
    at: isNew && untouchedFrom ? Math.min(file.modifiedAt, Date.now()) : undefined,
  });
  return saved.id ?? null;
}

/** Records what has happened to one file, and says whether anything had. The caller holds the lock. */
export async function takeInFile(mirror: Mirror, name: string): Promise<boolean> {
  const { store, projectId, folder } = mirror;
  const key = pageKey(projectId, name);
  const known = await fileOf(mirror, name);
  const stamp = obstacleTo(folder, name) ? undefined : stampOf(folder, name);
  if (stamp === known?.stamp && (!known || known.name === name)) return false;
  if (known && known.name !== name) {
    // Of two files whose names differ only in case, the first stays the page.
    const first = stampOf(folder, known.name, name);
    if (!stamp || (first && first !== stamp)) return false;
  }
  if (!stamp) {
    if (!existsSync(folder)) return false;
    await store.db.deleteFrom("page_files").where(isPage(key)).execute();
    // Deleting a file that was behind deletes no text that the person has not seen.
    const wasCurrent = known?.version_id && known.version_id === (await pageAt(store, key))?.version_id;
    const isDeletion = wasCurrent && !obstacleTo(folder, name);
    if (isDeletion) await savePage(store, { projectId, path: name.normalize("NFC"), content: null, writer: "person" });
    else await markUnmirrored(store, key);
    return true;
  }
  let file: ReturnType<typeof readPageFile>;
  try {
    file = readPageFile(folder, name);
  } catch (error) {
    const { version_id = null, claim = null } = known ?? {};
    await recordFile(mirror, { name, stamp, version_id, claim, problem: messageOf(error) });
    return true;
  }
  const version_id = await versionFor(mirror, name, file, known);
  // A copy of a purged page is removed again, unless somebody has put work into it.
  const problem = version_id || file.untouchedFrom ? null : "It holds text that was deleted for good. Delete it too.";
  await recordFile(mirror, { name, stamp, version_id, claim: file.claim ?? null, problem });
  await markUnmirrored(store, key);
  return true;
}

/** The files that are not as they were recorded. */
async function suspects({ store, projectId, folder }: Mirror, { names, isEverything }: Changes, under: string) {
  const stamps = names.map((name) => stampOf(folder, name));
  const files = store.db
    .selectFrom("page_files")
    .where("project_id", "=", projectId)
    .$if(under !== "", (query) => query.where("key", ">", under).where("key", "<", `${under}\u{10ffff}`));
  if (isEverything) {
    // Most often nothing has changed. The stamps are hashes, so their sum shows that without reading a row.
    const { count, sum } = await files
      .select(({ fn }) => [fn.countAll().as("count"), fn.sum("stamp").as("sum")])
      .executeTakeFirstOrThrow();
    if (count === names.length && Number(sum) === stamps.reduce<number>((all, one) => all + (one ?? 0), 0)) return [];
  }
  const queries = isEverything
    ? [files]
    : batches(names.map((name) => pageKey(projectId, name).key)).map((keys) => files.where("key", "in", keys));
  const recorded = new Map<string, number>();
  for (const query of queries) {
    for (const { name, stamp } of await query.select(["name", "stamp"]).execute()) recorded.set(name, stamp);
  }
  const found = new Map(names.map((name, at) => [name, stamps[at]]));
  return [...new Set([...recorded.keys(), ...names])].filter(
    (name) => (found.get(name) ?? stampOf(folder, name)) !== recorded.get(name),
  );
}

/** Takes in every change to a project's files, or to those in one subfolder. With none, it takes no lock. */
export async function takeInEdits(mirror: Mirror, under = ""): Promise<void> {
  const { store, folder } = mirror;
  if (!existsSync(folder)) return;
  try {
    const changes = under ? { names: listFiles(folder, under), isEverything: true } : await changesIn(folder);
    const due = await suspects(mirror, changes, under);
    while (due.length > 0) {
      const names = due.splice(0, FILES_PER_TRANSACTION);
      await write(store, async (locked) => {
        for (const name of names) await takeInFile({ ...mirror, store: locked }, name);
      });
    }
  } catch (error) {
    distrust(folder);
    throw error;
  }
}
