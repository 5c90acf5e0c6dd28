// What goes into a backup, and how it comes out again. Tokens and the agents' settings stay on their machine.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { sql } from "kysely";
import { addToJournal, deletionsIn } from "../deletion/apply.ts";
import { readPauses, writePauses } from "../gate/pauses.ts";
import { dataPath } from "../host/data-dir.ts";
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { queueAllPages } from "../store/pages.ts";
import { damageIn, openSqlite } from "../store/sqlite.ts";
import { isDamage } from "../store/sqlite-driver.ts";
import type { Store } from "../store/store.ts";
import type { Files } from "./archive.ts";
import { databaseFiles, moveFiles, setAside } from "./set-aside.ts";

const nameOf = (host: Host, path: string): string => relative(host.dataDir, path).replaceAll(sep, "/");

/** Without `.git`, `.obsidian` and links, which are the user's. */
function wikiFiles(host: Host): string[] {
  const cwd = dataPath(host, "wiki");
  return existsSync(cwd) ? [...new Bun.Glob("**/*").scanSync({ cwd, absolute: true })] : [];
}

/** `scratch` is an empty folder. The database is copied as of one moment, whatever is being written to it. */
export async function collect(host: Host, store: Store, scratch: string): Promise<Files> {
  const copy = join(scratch, "copy");
  await sql`vacuum into ${copy}`.execute(store.db);
  const files: Files = new Map([[nameOf(host, dataPath(host, "database")), readFileSync(copy)]]);
  const settings = (["config", "deletions", "pauses"] as const).map((part) => dataPath(host, part));
  for (const path of [...settings, ...wikiFiles(host)]) {
    if (existsSync(path)) files.set(nameOf(host, path), readFileSync(path));
  }
  return files;
}

function put(host: Host, name: string, bytes: Uint8Array): void {
  const path = join(host.dataDir, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes, { flush: true });
}

/**
 * Writes a backup out as the data directory of `staged`, and checks that its store opens and is sound. Pages' files
 * are left to be written from the store, since an old one would read as a hand edit and undo a later deletion.
 */
export async function stage(staged: Host, files: Files): Promise<void> {
  const isWiki = (name: string): boolean => name.startsWith(`${nameOf(staged, dataPath(staged, "wiki"))}/`);
  for (const [name, bytes] of files) if (!isWiki(name)) put(staged, name, bytes);
  if (!existsSync(dataPath(staged, "database"))) throw new Failure("invalid", "The backup holds no store.");
  const damaged = new Failure("invalid", "The store in the backup is damaged. Nothing was changed.");
  const store = await openSqlite(staged).catch((error: unknown) => Promise.reject(isDamage(error) ? damaged : error));
  try {
    if (await damageIn(store)) throw damaged;
    const { db } = store;
    const mirrored = await db
      .selectFrom("page_files")
      .innerJoin("wiki_folders", "wiki_folders.project_id", "page_files.project_id")
      .select(["folder", "name"])
      .where("problem", "is", null)
      .execute();
    const pages = new Set(mirrored.map(({ folder, name }) => nameOf(staged, dataPath(staged, "wiki", folder, name))));
    for (const [name, bytes] of files) if (isWiki(name) && !pages.has(name)) put(staged, name, bytes);
    await db.deleteFrom("page_files").execute();
    await db.deleteFrom("wiki_folders").execute();
    for (const { project_id } of await db.selectFrom("pages").select("project_id").distinct().execute()) {
      await queueAllPages(store, project_id);
    }
  } finally {
    await store.db.destroy();
  }
}

/** Puts what `stage` wrote in place, and returns where the former data went. Deletions and pauses of both sides hold. */
export async function swapIn(host: Host, staged: Host): Promise<string | null> {
  const journal = dataPath(staged, "deletions");
  if (existsSync(journal)) addToJournal(host, [...deletionsIn(journal)]);
  const ours = await readPauses(dataPath(host, "pauses"));
  const theirs = (await readPauses(dataPath(staged, "pauses"))).filter(({ from }) =>
    ours.every((pause) => pause.from !== from),
  );
  if (theirs.length > 0) await writePauses(host, [...theirs, ...ours]);

  const config = [dataPath(staged, "config")].filter((path) => existsSync(path));
  const former = [...wikiFiles(host), ...config.map(() => dataPath(host, "config")), ...databaseFiles(host)];
  const kept = former.some((path) => existsSync(path)) ? setAside(host, "replaced", former) : null;
  moveFiles(staged.dataDir, host.dataDir, [dataPath(staged, "database"), ...config, ...wikiFiles(staged)]);
  return kept;
}
