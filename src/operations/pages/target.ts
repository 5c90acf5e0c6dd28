// What the page operations share: whose pages they mean, and who is asking.

import { z } from "zod";
import { isAgentShell } from "../../agents/shell.ts";
import { Failure } from "../../host/failure.ts";
import { GLOBAL, type PageKey, type Writer } from "../../store/page-tables.ts";
import { type Page, pageAt, pageKey } from "../../store/pages.ts";
import type { Store } from "../../store/store.ts";
import { syncWiki } from "../../wiki/mirror.ts";
import { pagePath } from "../../wiki/paths.ts";
import { type Context, findProject } from "../context.ts";
import { scope } from "../operation.ts";

export const pageScope = {
  scope: z.enum(["project", "global"]).optional().describe("global: pages that hold in every project"),
  ...scope,
};

export const pathInput = z.string().describe("Such as decisions/auth.md");

export interface Target {
  scope?: "project" | "global";
  project?: string;
}

export const isGlobal = ({ scope, project }: Target): boolean => scope === "global" || project === GLOBAL;

export const writerOf = ({ agent, host }: Context): Writer => (agent || isAgentShell(host.env) ? "agent" : "person");

/** The id under which the target's pages are kept, with its hand edits taken in. None where nothing is recorded yet. */
export async function openPages(context: Context, target: Target): Promise<string | undefined> {
  const projectId = isGlobal(target) ? GLOBAL : (await findProject(context, target.project))?.id;
  if (!projectId) return undefined;
  await syncWiki(context, [projectId]);
  return projectId;
}

/** The page at a path: the project's own, else the global one, unless a scope was named. */
export async function requirePage(context: Context, target: Target, typed: string): Promise<Page> {
  const path = pagePath(typed);
  for (const place of target.scope ? [target] : [target, { scope: "global" as const }]) {
    const projectId = await openPages(context, place);
    const page = projectId && (await pageAt(context.store, pageKey(projectId, path)));
    if (page) return page;
  }
  throw new Failure(
    "not_found",
    `There is no page ${path}. \`ai-memory search\` finds pages, and \`ai-memory checkpoints\` lists deleted ones.`,
  );
}

/** The other sides of a page that was edited twice at once. */
export const rivalsOf = ({ db }: Store, page: PageKey & { home: string }) =>
  db
    .selectFrom("pages")
    .select(["path", "version_id"])
    .where("project_id", "=", page.project_id)
    .where("home", "=", page.home)
    .where("key", "!=", page.key);
