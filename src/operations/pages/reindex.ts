import { z } from "zod";
import { createPlaceless } from "../../projects/placeless.ts";
import { rebuildIndex } from "../../search/upkeep.ts";
import { GLOBAL } from "../../store/page-tables.ts";
import { queueAllPages } from "../../store/pages.ts";
import { write } from "../../store/store.ts";
import { mirrorOf, strayFolders } from "../../wiki/folders.ts";
import { writeRulePages } from "../../wiki/generate.ts";
import { type Finding, lintFiles } from "../../wiki/lint.ts";
import { mirrorPages, syncWiki } from "../../wiki/mirror.ts";
import { derivePage } from "../../wiki/versions.ts";
import { operation } from "../operation.ts";
import { refresh } from "../refresh.ts";
import { settle } from "../settle.ts";

export const reindex = operation({
  name: "reindex",
  description: "Read every file of the wiki again, and rebuild the search index",
  input: z.object({}),
  async run(context) {
    const { host, store } = context;
    const { db } = store;
    // First, because a damaged index would stop everything else.
    await rebuildIndex(store);
    await refresh(context);
    for (const name of await strayFolders(host, store)) await createPlaceless(store, name);
    const projects = await db.selectFrom("projects").select(["id", "name"]).execute();
    const findings: Finding[] = [];
    for (const { id, name } of [...projects, { id: GLOBAL, name: GLOBAL }]) {
      context.progress?.(`Reading the pages of ${name}`);
      await write(store, async (locked) => {
        const versions = locked.db.selectFrom("page_versions").select(["project_id", "key"]).distinct();
        for (const page of await versions.where("project_id", "=", id).execute()) await derivePage(locked, page);
        await locked.db.updateTable("page_files").set({ stamp: 0 }).where("project_id", "=", id).execute();
      });
      await syncWiki(context, [id]);
      await writeRulePages(store, id);
      await queueAllPages(store, id);
      await mirrorPages(context);
      const mirror = await mirrorOf(host, store, id);
      for (const finding of mirror ? await lintFiles(mirror) : []) {
        findings.push({ ...finding, pages: finding.pages.map((path) => `${name}/${path}`) });
      }
    }
    await settle(context);
    const { pages } = await db.selectFrom("pages").select(db.fn.countAll().as("pages")).executeTakeFirstOrThrow();
    return { projects: projects.length, pages: Number(pages), findings };
  },
});
