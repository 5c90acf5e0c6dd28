// A session's page covers one sitting, and ages. This writes a lasting one for the whole task, across its sessions and agents.

import { z } from "zod";
import { sessionSummary } from "../../brief/findings.ts";
import { shortId } from "../../events/ids.ts";
import { isoDay } from "../../events/wording.ts";
import { type Thread, threadById, threadEvents, titleOf } from "../../handoff/threads.ts";
import { Failure } from "../../host/failure.ts";
import type { Account } from "../../models/wiki.ts";
import { type Page, selectPages } from "../../store/pages.ts";
import type { Store } from "../../store/store.ts";
import { inert } from "../../wiki/drafts.ts";
import { linkTo } from "../../wiki/links.ts";
import { mirrorPages } from "../../wiki/mirror.ts";
import { savePage } from "../../wiki/record.ts";
import type { Context } from "../context.ts";
import { withModel } from "../models/optional.ts";
import { flag, operation, scope } from "../operation.ts";
import { chosenSession, sessionArgument } from "../projects/look-up.ts";
import { settledProjectId } from "../settle.ts";

const INSTRUCTIONS_MAX_CHARS = 2000;
const RELATED_MAX = 30;

const pagesFrom = (store: Store, projectId: string, sources: string[]): Promise<Page[]> =>
  selectPages(store)
    .where("pages.project_id", "=", projectId)
    .where(
      "pages.version_id",
      "in",
      store.db.selectFrom("page_sources").select("version_id").where("source_id", "in", sources),
    )
    .where("pages.kind", "not in", ["task", "lint"])
    .orderBy("pages.key")
    .limit(RELATED_MAX)
    .execute();

async function threadOf(store: Store, id: string): Promise<Thread> {
  const thread = await threadById(store, id);
  if (!thread) throw new Failure("invalid", "That session did no work, so there is nothing to write.");
  return thread;
}

/** A model's account goes before what was extracted, and replaces none of it. */
async function writeTaskPage(store: Store, threadId: string, dry_run: boolean, account?: Account) {
  const thread = await threadOf(store, threadId);
  const projectId = thread.latest.project_id;
  const sources = thread.sessions.map(({ id }) => id);
  const related = await pagesFrom(store, projectId, sources);
  const links = related.map(({ path, title }) => `- ${linkTo(path, title)}`);
  const body = [
    ...(account ? [account.text] : []),
    inert(sessionSummary(await threadEvents(store, thread)).trim()),
    ...(links.length > 0 ? [`## Related\n${links.join("\n")}`] : []),
  ].join("\n\n");
  const day = isoDay(Math.min(...thread.sessions.map(({ started_at }) => started_at)));
  const path = `tasks/${day}-${shortId(thread.id)}.md`;
  const title = titleOf(thread) || `Work of ${day}`;
  const tags = [...new Set(thread.sessions.map(({ agent }) => agent))];
  const content = { frontmatter: { title, kind: "task", tags, consolidated: true, model: account?.model }, body };

  const writer = account ? "model" : "extraction";
  const saved = dry_run ? undefined : await savePage(store, { projectId, path, content, writer, sources });
  const outcome = { path, dry_run, new_title: title, new_body_markdown: body, page_id: saved?.id ?? null, tags };
  return { outcome, related, written_by: writer, isLeft: saved !== undefined && !saved.id };
}

export async function consolidateThread(context: Context, threadId: string, dryRun = false, instructions?: string) {
  const { store, config } = context;
  const { result, warnings } = await withModel(context, async (model, guard) => {
    const events = await threadEvents(store, await threadOf(store, threadId));
    const account = await model.taskAccount(context, events, instructions);
    return account && guard((locked) => writeTaskPage(locked, threadId, dryRun, account));
  });
  const { isLeft, ...page } = result ?? (await writeTaskPage(store, threadId, dryRun));
  await mirrorPages(context);
  if (isLeft) warnings.push(`${page.outcome.path} has been edited, deleted or written by a model, and was left so.`);
  if (instructions && config.llm_provider === "off")
    warnings.push("No model is set up, so the instructions were not used.");
  return { ...page, warnings };
}

export const consolidate = operation({
  name: "consolidate",
  description: "Write a lasting page about a session's whole task",
  input: z.object({
    session_id: sessionArgument,
    dry_run: flag("Change nothing"),
    multi_page: flag("Also return the task's other pages"),
    instructions: z.string().max(INSTRUCTIONS_MAX_CHARS).optional().describe("For the model, if one is set up"),
    ...scope,
  }),
  async run(context, { session_id, dry_run, multi_page, instructions, project }) {
    await settledProjectId(context, project);
    const { thread_id } = await chosenSession(context, project, session_id);
    const { outcome, related, written_by, warnings } = await consolidateThread(
      context,
      thread_id,
      dry_run,
      instructions,
    );
    const others = related.map((page) => ({
      path: page.path,
      dry_run,
      new_title: page.title,
      page_id: page.version_id,
    }));
    return { ...outcome, ...(multi_page && { outcomes: [outcome, ...others] }), written_by, warnings };
  },
});
