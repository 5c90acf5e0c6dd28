// Links between projects: `[[billing/decisions/auth]]`, which Obsidian follows too, or `[[billing:decisions/auth]]`.
import { projectNamed } from "../projects/names.ts";
import { GLOBAL } from "../store/page-tables.ts";
import { pageAt, pageKey, selectPages } from "../store/pages.ts";
import type { Store } from "../store/store.ts";
import { linksIn } from "./links.ts";
import { withoutExtension } from "./paths.ts";

/** The id of the project that a link names, if it has that page. */
export async function projectLinked(store: Store, link: string): Promise<string | undefined> {
  const [, name, path = ""] = /^([^/:]+)[/:](.+)$/.exec(link) ?? [];
  const project = name ? await projectNamed(store, name) : undefined;
  return project && (await pageAt(store, pageKey(project.id, `${withoutExtension(path)}.md`)))?.project_id;
}

/** How many other projects link to this one's pages, and to how many it links. Generated pages link to none. */
export async function crossLinksOf(store: Store, projectId: string) {
  const [dependents, dependencies] = [new Set<string>(), new Set<string>()];
  const project = await store.db.selectFrom("projects").select("name").where("id", "=", projectId).executeTakeFirst();
  const name = project?.name.toLowerCase() ?? "";
  const linking = await selectPages(store)
    .where("pages.writer", "!=", "extraction")
    .where("pages.project_id", "!=", GLOBAL)
    .where("body", "like", "%[[%")
    .execute();
  for (const { project_id: from, body } of linking) {
    for (const link of linksIn(body)) {
      if (from !== projectId && !link.toLowerCase().startsWith(name)) continue;
      const to = await projectLinked(store, link);
      if (!to || to === from) continue;
      if (from === projectId) dependencies.add(to);
      if (to === projectId) dependents.add(from);
    }
  }
  return { cross_project_dependents: dependents.size, cross_project_dependencies: dependencies.size };
}
