// From the database to files. Each is written under the database's lock, so that two processes never cross.
import { codeOf, messageOf } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { logProblem } from "../host/problems.ts";
import { GLOBAL } from "../store/page-tables.ts";
import { isPage, pageAt, RULES_FOLDER } from "../store/pages.ts";
import { type Store, write } from "../store/store.ts";
import { obstacleTo, removeFile, stampOf, writeFile } from "./files.ts";
import { dropIfAbandoned, type Mirror, mirrorOf } from "./folders.ts";
import { renderPage } from "./markdown.ts";
import { FILES_PER_TRANSACTION, fileOf, recordFile, takeInEdits, takeInFile } from "./take-in.ts";

export interface Wiki {
  host: Host;
  store: Store;
}

async function mirrorPage(mirror: Mirror, key: string): Promise<void> {
  const { store, projectId, folder } = mirror;
  const id = { project_id: projectId, key };
  const [page, known] = [await pageAt(store, id), await fileOf(mirror, key)];
  const name = known?.name ?? page?.path;
  // An edit is committed before its file may be replaced, so this page waits for the next transaction.
  if (name && (await takeInFile(mirror, name))) return;
  if (!page && !known?.problem) {
    removeFile(folder, name);
    await store.db.deleteFrom("page_files").where(isPage(id)).execute();
  } else if (page && name && !known?.problem && known?.version_id !== page.version_id && !obstacleTo(folder, name)) {
    const { version_id } = page;
    writeFile(folder, name, renderPage(page));
    await recordFile(mirror, {
      name,
      stamp: stampOf(folder, name) ?? 0,
      version_id,
      claim: version_id,
      problem: null,
    });
  }
  await store.db.deleteFrom("unmirrored").where(isPage(id)).execute();
}

async function writeOut(host: Host, { store, projectId }: Mirror): Promise<void> {
  const due = ({ db }: Store) =>
    db
      .selectFrom("unmirrored")
      .select("key")
      .where("project_id", "=", projectId)
      .limit(FILES_PER_TRANSACTION)
      .execute();
  while (!store.isSnapshot && (await due(store)).length > 0) {
    await write(store, async (locked) => {
      const mirror = await mirrorOf(host, locked, projectId);
      if (mirror) {
        for (const { key } of await due(locked)) await mirrorPage(mirror, key);
        await dropIfAbandoned(mirror);
      } else await locked.db.deleteFrom("unmirrored").where("project_id", "=", projectId).execute();
    });
  }
}

/** The database is the record, so trouble with the files is reported and stops nothing. The pages stay queued. */
async function withMirrors(
  { host, store }: Wiki,
  projectIds: Iterable<string>,
  work: (mirror: Mirror) => Promise<void>,
) {
  for (const projectId of new Set(projectIds)) {
    try {
      const mirror = await mirrorOf(host, store, projectId);
      if (mirror) await work(mirror);
    } catch (error) {
      if (!/^E[A-Z]+$/.test(codeOf(error))) throw error;
      logProblem(host, `The wiki's files are not up to date: ${messageOf(error)}`);
    }
  }
}

/**
 * Takes in the hand edits of these projects, and then writes their files that are behind. Call it before reading pages,
 * outside any transaction.
 */
export const syncWiki = (wiki: Wiki, projectIds: Iterable<string>): Promise<void> =>
  withMirrors(wiki, projectIds, async (mirror) => {
    await takeInEdits(mirror);
    await writeOut(wiki.host, mirror);
  });

/** All that a session start needs of the wiki: it looks at no other file, and writes none. */
export const takeInRules = (wiki: Wiki, projectId: string): Promise<void> =>
  withMirrors(wiki, [projectId, GLOBAL], (mirror) => takeInEdits(mirror, RULES_FOLDER));

/** Writes and removes the files of every page that has changed. Call it once the change is committed. */
export async function mirrorPages(wiki: Wiki): Promise<void> {
  const due = await wiki.store.db.selectFrom("unmirrored").select("project_id").distinct().execute();
  await withMirrors(
    wiki,
    due.map(({ project_id }) => project_id),
    (mirror) => writeOut(wiki.host, mirror),
  );
}
