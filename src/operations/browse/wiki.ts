import { z } from "zod";
import { Failure } from "../../host/failure.ts";
import { GLOBAL, type PageKey } from "../../store/page-tables.ts";
import { isExpired, isPage, pageAt, pageKey, versionById } from "../../store/pages.ts";
import { contentOf } from "../../wiki/content.ts";
import { pagePath } from "../../wiki/paths.ts";
import type { Context } from "../context.ts";
import { operation } from "../operation.ts";
import { openPages, pageScope, pathInput, rivalsOf, type Target } from "../pages/target.ts";
import { settle } from "../settle.ts";
import { paging, readPart } from "./paging.ts";

const PAGES_PER_PAGE = 50;
const VERSIONS_PER_PAGE = 20;
const KINDS_LISTED = 12;
const RIVALS_LISTED = 20;

const shelfOf = async (context: Context, target: Target): Promise<string> => (await openPages(context, target)) ?? "";

export const browsePages = operation({
  name: "wiki",
  description: "List the wiki's pages, last changed first, and their kinds",
  input: z.object({ kind: z.string().optional().describe("Only this kind"), ...paging, ...pageScope }),
  onlyReads: true,
  async run(context, { kind, page, ...target }) {
    await settle(context);
    const all = context.store.db.selectFrom("pages").where("project_id", "=", await shelfOf(context, target));
    const kinds = await all
      .select(({ fn }) => ["kind", fn.countAll().as("count")])
      .groupBy("kind")
      .orderBy("count", "desc")
      .orderBy("kind")
      .limit(KINDS_LISTED)
      .execute();
    const listed = (kind ? all.where("kind", "=", kind) : all)
      .select(["path", "title", "pinned", "expires_at", "updated_at", "key", "home"])
      .orderBy("updated_at", "desc")
      .orderBy("seq", "desc");
    const part = await readPart(listed, page, PAGES_PER_PAGE);
    return {
      kinds: kinds.map((row) => ({ kind: row.kind, count: Number(row.count) })),
      ...part,
      items: part.items.map((row) => ({
        path: row.path,
        title: row.title,
        pinned: row.pinned === 1,
        expired: isExpired(row),
        conflict: row.key !== row.home,
        updated_at: new Date(row.updated_at).toISOString(),
      })),
    };
  },
});

export const linkTargets = operation({
  name: "link-targets",
  description: "List the paths that a page's links can lead to: the project's, then the global ones",
  input: z.object(pageScope),
  onlyReads: true,
  async run(context, target) {
    const paths = async (id: string): Promise<string[]> => {
      const pages = context.store.db.selectFrom("pages").select("path").where("project_id", "=", id).orderBy("key");
      return (await pages.execute()).map(({ path }) => path);
    };
    const own = await shelfOf(context, target);
    return {
      own: await paths(own),
      global: own === GLOBAL ? [] : await paths(await shelfOf(context, { scope: "global" })),
    };
  },
});

const keyAt = async (context: Context, target: Target, path: string): Promise<PageKey> =>
  pageKey(await shelfOf(context, target), pagePath(path));

export const pageRivals = operation({
  name: "page-rivals",
  description: "List the other sides of a page that was edited twice at once",
  input: z.object({ path: pathInput, ...pageScope }),
  onlyReads: true,
  async run(context, { path, ...target }) {
    const page = await pageAt(context.store, await keyAt(context, target, path));
    if (!page) return { exists: false, rivals: [] };
    const rivals = await rivalsOf(context.store, page).limit(RIVALS_LISTED).execute();
    return { exists: true, rivals };
  },
});

export const pageHistory = operation({
  name: "page-history",
  description: "List a page's versions, newest first, with the text of one and of the version before it",
  input: z.object({
    path: pathInput,
    version: z.string().optional().describe("Default: the first listed"),
    against: z.string().optional().describe("Default: the version that it was made from"),
    ...paging,
    ...pageScope,
  }),
  onlyReads: true,
  async run(context, { path, version, against, page, ...target }) {
    const { store } = context;
    const key = await keyAt(context, target, path);
    const current = await pageAt(store, key);
    // The losing side of a conflict has its past under the page that it came from.
    const versions = store.db
      .selectFrom("page_versions")
      .select(["id", "deleted", "writer", "author", "at"])
      .where(isPage({ ...key, key: current?.home ?? key.key }))
      .orderBy("seq", "desc");
    const part = await readPart(versions, page, VERSIONS_PER_PAGE);
    const own = async (id: string | null | undefined) => {
      const found = id ? await versionById(store, id) : undefined;
      return found?.project_id === key.project_id ? found : undefined;
    };
    const chosen = await own(version ?? part.items[0]?.id);
    if (!chosen) throw new Failure("not_found", `${pagePath(path)} has no such version.`);
    const earlier = await own(against ?? chosen.parent_id);
    return {
      ...part,
      current_id: current?.version_id ?? null,
      chosen: { id: chosen.id, path: chosen.path, deleted: chosen.deleted === 1, ...contentOf(chosen) },
      earlier: earlier ? { id: earlier.id, path: earlier.path, ...contentOf(earlier) } : null,
    };
  },
});
