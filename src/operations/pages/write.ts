import { z } from "zod";
import { Failure } from "../../host/failure.ts";
import { projectNamed } from "../../projects/names.ts";
import { createPlaceless } from "../../projects/placeless.ts";
import { GLOBAL, TIERS } from "../../store/page-tables.ts";
import { frontmatterOf, pageAt, pageKey } from "../../store/pages.ts";
import { parseExpiry, stored } from "../../wiki/content.ts";
import { parsePage } from "../../wiki/markdown.ts";
import { mirrorPages } from "../../wiki/mirror.ts";
import { pagePath } from "../../wiki/paths.ts";
import { savePage } from "../../wiki/record.ts";
import { type Context, ensureProject, projectName } from "../context.ts";
import { flag, operation } from "../operation.ts";
import { refresh } from "../refresh.ts";
import { isGlobal, openPages, pageScope, pathInput, rivalsOf, type Target, writerOf } from "./target.ts";

/** The tool creates a project unasked, because the Rust ai-memory's does. */
async function projectToWriteIn(
  context: Context,
  target: Target,
  create: boolean,
): Promise<{ id: string; isNew?: true }> {
  const { project } = target;
  if (isGlobal(target)) return { id: GLOBAL };
  // All of the project may still be in the spool.
  if (project !== undefined && !(await projectNamed(context.store, project))) await refresh(context);
  const isKnown =
    project === undefined || (await projectNamed(context.store, project)) || project === (await projectName(context));
  if (isKnown) return ensureProject(context, project);
  if (create || context.agent) return { ...(await createPlaceless(context.store, project)), isNew: true };
  throw new Failure(
    "not_found",
    `There is no project "${project}". \`ai-memory projects\` lists them, and \`write-page --create\` makes one.`,
  );
}

export const writePage = operation({
  name: "write-page",
  description: "Create or replace a wiki page",
  input: z.object({
    path: pathInput,
    body: z.string().describe("Markdown"),
    title: z.string().optional().describe("Default: the first heading"),
    kind: z.string().optional().describe("Default: from the folder"),
    tier: z.enum(TIERS).optional().describe("Default: semantic. Episodic pages age"),
    tags: z.array(z.string()).optional().describe("Words to find it by"),
    pinned: z.boolean().optional().describe("Never ages. Under _rules/, reaches every new session"),
    expires_at: z
      .string()
      .refine((text) => text === "" || parseExpiry(text), "Expected a date such as 2030-01-31, or an RFC 3339 time")
      .optional()
      .describe("Date or RFC 3339 time"),
    based_on: z.string().optional().describe("The page_id that was edited. What was written since is then kept too"),
    ...pageScope,
    create: flag("Create the project if there is none of that name"),
  }),
  async run(context, { path: typed, body, based_on, scope, project, create, ...fields }) {
    const { store } = context;
    const path = pagePath(typed);
    const { content: given } = parsePage(path, body);
    // What would be refused must create no project.
    stored(given);
    const { id: projectId, isNew } = await projectToWriteIn(context, { scope, project }, create);
    const key = pageKey(projectId, path);
    const before = await pageAt(store, key);
    // A rewrite keeps the pin, the tags and a person's own fields, but not a title or an expiry that the old text had.
    const { title, expires_at, ...kept } = before ? frontmatterOf(before) : {};
    const named = Object.entries(fields).filter(([, value]) => value !== undefined && value !== "");
    const content = { frontmatter: { ...kept, ...given.frontmatter, ...Object.fromEntries(named) }, body: given.body };
    // Hand edits are not taken in first. One that the writer has not seen then becomes a rival, and is not replaced.
    const parentId = based_on === "" ? null : based_on;
    const saved = await savePage(store, { projectId, path, content, writer: writerOf(context), parentId });
    await mirrorPages(context);
    const rivals = await rivalsOf(store, { ...key, home: key.key }).execute();
    return {
      page_id: saved.id,
      path: rivals.find(({ version_id }) => version_id === saved.id)?.path ?? saved.path,
      checkpoint: saved.id,
      ...(isNew && { created_project: true }),
      ...(rivals.length > 0 && { conflict: [saved.path, ...rivals.map((rival) => rival.path)] }),
    };
  },
});

export const deletePage = operation({
  name: "delete-page",
  description: "Delete a wiki page. `restore-page` brings it back",
  input: z.object({ path: pathInput, ...pageScope }),
  async run(context, { path: typed, ...target }) {
    const path = pagePath(typed);
    const projectId = await openPages(context, target);
    const page = projectId && (await pageAt(context.store, pageKey(projectId, path)));
    if (!page) return { path, deleted: false, pre_checkpoint: null, checkpoint: null };
    const saved = await savePage(context.store, { projectId, path, content: null, writer: writerOf(context) });
    await mirrorPages(context);
    return { path: saved.path, deleted: true, pre_checkpoint: saved.previousId, checkpoint: saved.id };
  },
});
