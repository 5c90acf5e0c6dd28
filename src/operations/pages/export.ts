import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { Failure } from "../../host/failure.ts";
import { GLOBAL } from "../../store/page-tables.ts";
import { pagesOf } from "../../store/pages.ts";
import { renderPage } from "../../wiki/markdown.ts";
import { folderOf } from "../../wiki/paths.ts";
import { requireProject } from "../context.ts";
import { operation } from "../operation.ts";
import { settleWithEdits } from "../settle.ts";

export const exportWiki = operation({
  name: "export",
  description: "Write the wiki as Markdown files, a folder for each project",
  input: z.object({
    folder: z.string().describe("A new or empty folder"),
    project: z.string().optional().describe("Only this project"),
  }),
  onlyReads: true,
  async run(context, input) {
    const { host, store } = context;
    const folder = resolve(host.cwd, input.folder);
    if (existsSync(folder) && readdirSync(folder).length > 0) {
      throw new Failure("conflict", `${folder} is not empty. Name a new folder, so that nothing is overwritten.`);
    }
    await settleWithEdits(context);
    const projects = input.project
      ? [await requireProject(context, input.project)]
      : [{ id: GLOBAL, name: GLOBAL }, ...(await store.db.selectFrom("projects").selectAll().execute())];
    let pages = 0;
    for (const project of projects) {
      for (const page of await pagesOf(store, project.id)) {
        await Bun.write(join(folder, folderOf(project), page.path), renderPage(page));
        pages++;
      }
    }
    return { folder, pages };
  },
});
