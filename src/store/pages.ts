// Reading pages. They are written through `wiki/record.ts`.
import type { ExpressionBuilder } from "kysely";
import { clip, oneLine } from "../events/clip.ts";
import { GLOBAL, type PageKey, type PageRow, type PageVersion, type Writer } from "./page-tables.ts";
import type { Store } from "./store.ts";
import type { Tables } from "./tables.ts";

export const RULES_FOLDER = "_rules/";
const RULES_DELIVERED = 20;
const RULE_MAX_BYTES = 400;

export type Page = PageRow & Pick<PageVersion, "frontmatter" | "body" | "digest" | "sources" | "author" | "origin">;

/** Replicas of a PostgreSQL server share no disk, so there the pages have no files. */
export const hasWiki = ({ dialect }: Store): boolean => dialect === "sqlite";

export const keyOf = (path: string): string => path.toUpperCase().toLowerCase().normalize("NFC");

export const pageKey = (projectId: string, path: string): PageKey => ({ project_id: projectId, key: keyOf(path) });

/** The condition that picks one page's rows from any of the wiki's tables. */
export const isPage =
  ({ project_id, key }: PageKey) =>
  <Table extends keyof Tables>(where: ExpressionBuilder<Tables, Table>) =>
    where.and({ project_id, key } as never);

export const isExpired = ({ expires_at }: Pick<PageRow, "expires_at">, now = Date.now()): boolean =>
  expires_at !== null && expires_at <= now;

export const isUnexpired = (where: ExpressionBuilder<Tables, "pages">) =>
  where.or([where("pages.expires_at", "is", null), where("pages.expires_at", ">", Date.now())]);

/** A query for pages with their text, to be narrowed by the caller. */
export const selectPages = ({ db }: Store) =>
  db
    .selectFrom("pages")
    .innerJoin("page_versions as version", "version.id", "pages.version_id")
    .selectAll("pages")
    .select(["frontmatter", "body", "digest", "sources", "author", "origin"]);

export const pageAt = (store: Store, { project_id, key }: PageKey): Promise<Page | undefined> =>
  selectPages(store).where("pages.project_id", "=", project_id).where("pages.key", "=", key).executeTakeFirst();

export const pagesOf = (store: Store, projectId: string): Promise<Page[]> =>
  selectPages(store).where("pages.project_id", "=", projectId).orderBy("pages.key").execute();

export const recentPages = (store: Store, projectId: string, limit: number): Promise<Page[]> =>
  selectPages(store)
    .where("pages.project_id", "=", projectId)
    .where(isUnexpired)
    .orderBy("pages.updated_at", "desc")
    .orderBy("pages.seq", "desc")
    .limit(limit)
    .execute();

export const versionById = ({ db }: Store, id: string): Promise<PageVersion | undefined> =>
  db.selectFrom("page_versions").selectAll().where("id", "=", id).executeTakeFirst();

/** Every version of a page, deletions included, newest first. */
export const historyOf = ({ db }: Store, page: PageKey): Promise<PageVersion[]> =>
  db.selectFrom("page_versions").selectAll().where(isPage(page)).orderBy("seq", "desc").execute();

export const sourcesOf = ({ sources }: Pick<PageVersion, "sources">): string[] => JSON.parse(sources);

export const frontmatterOf = ({ frontmatter }: Pick<PageVersion, "frontmatter">): Record<string, unknown> =>
  JSON.parse(frontmatter);

export interface PinnedRule {
  path: string;
  text: string;
  writer: Writer;
  author: string;
  at: number;
}

/** The pinned `_rules/` pages of a project and of the global scope, newest first, each as one short line. */
export async function pinnedRules(store: Store, projectId: string): Promise<PinnedRule[]> {
  const pages = await selectPages(store)
    .where("pages.project_id", "in", [projectId, GLOBAL])
    .where("pages.pinned", "=", 1)
    .where(({ eb, fn, val }) =>
      eb(fn("substr", ["pages.key", eb.lit(1), eb.lit(RULES_FOLDER.length)]), "=", val(RULES_FOLDER)),
    )
    .whereRef("pages.home", "=", "pages.key")
    .where(isUnexpired)
    .orderBy("pages.updated_at", "desc")
    .limit(RULES_DELIVERED)
    .execute();
  return pages.map(({ path, title, body, writer, author, updated_at }) => {
    const text = oneLine(body.replace(/^#{1,6} (.*)\n+(?=\S)/gm, "$1: ").replace(/^#{1,6} /gm, ""));
    return { path, text: clip(text || title, RULE_MAX_BYTES), writer, author, at: updated_at };
  });
}

/** Marks every page of a project as due to be written to the wiki again. */
export async function queueAllPages({ db }: Store, projectId: string): Promise<void> {
  await db
    .insertInto("unmirrored")
    .columns(["project_id", "key"])
    .expression(db.selectFrom("pages").select(["project_id", "key"]).where("project_id", "=", projectId))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}
