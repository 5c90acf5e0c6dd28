import { z } from "zod";
import { clip, oneLine } from "../../events/clip.ts";
import { Failure } from "../../host/failure.ts";
import { searchPages } from "../../search/pages.ts";
import { parseQuery } from "../../search/query.ts";
import { GLOBAL } from "../../store/page-tables.ts";
import { frontmatterOf, isExpired, type Page, pageAt, recentPages, sourcesOf } from "../../store/pages.ts";
import { noteRead } from "../../wiki/ageing.ts";
import { isMarkdown } from "../../wiki/paths.ts";
import type { Context } from "../context.ts";
import { operation } from "../operation.ts";
import { settle } from "../settle.ts";
import { openPages, pageScope, pathInput, requirePage, type Target } from "./target.ts";

const SNIPPET_MAX_BYTES = 200;

/** Who wrote a page is told with it, so that an agent's words never pass for the user's. */
const provenanceOf = ({ writer, author, updated_at }: Page) => ({
  written_by: writer,
  author,
  updated_at: new Date(updated_at).toISOString(),
});

async function bestPage(context: Context, target: Target, query: string | undefined): Promise<Page> {
  if (!query) throw new Failure("invalid", "Give the page's path, or words to find it by.");
  if (isMarkdown(query) && !/\s/.test(query)) return requirePage(context, target, query);
  const projectIds = [
    await openPages(context, target),
    target.scope ? undefined : await openPages(context, { scope: "global" }),
  ];
  const [hit] = await searchPages(context.store, parseQuery(query), {
    projectIds: projectIds.flatMap((id) => id ?? []),
    limit: 1,
  });
  const page = hit && (await pageAt(context.store, hit.page));
  if (!page) throw new Failure("not_found", "No page matches. `ai-memory search` also looks through past sessions.");
  return page;
}

export const readPage = operation({
  name: "read-page",
  description: "Show a wiki page, by its path or as the best match for some words",
  input: z.object({
    path: pathInput.optional(),
    query: z.string().optional().describe("Words to find it by"),
    ...pageScope,
  }),
  onlyReads: true,
  async run(context, { path, query, ...target }) {
    await settle(context);
    const page = await (path ? requirePage(context, target, path) : bestPage(context, target, query));
    await noteRead(context.store, page);
    return {
      path: page.path,
      title: page.title,
      body: page.body,
      frontmatter: frontmatterOf(page),
      page_id: page.version_id,
      ...provenanceOf(page),
      sources: sourcesOf(page),
      ...(page.project_id === GLOBAL && { scope: "global" }),
      ...(isExpired(page) && { expired: true }),
    };
  },
});

export const listRecentPages = operation({
  name: "pages",
  description: "List the wiki pages that changed last",
  input: z.object({ limit: z.number().int().min(1).max(100).default(10).describe("How many"), ...pageScope }),
  onlyReads: true,
  async run(context, { limit, ...target }) {
    await settle(context);
    const projectId = await openPages(context, target);
    const pages = projectId ? await recentPages(context.store, projectId, limit) : [];
    return {
      hits: pages.map((page, index) => ({
        id: page.version_id,
        path: page.path,
        title: page.title,
        snippet: clip(oneLine(page.body), SNIPPET_MAX_BYTES),
        rank: index + 1,
        ...provenanceOf(page),
      })),
    };
  },
});
