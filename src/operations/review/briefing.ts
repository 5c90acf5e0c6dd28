// How a project's memory stands. These only look: none claims a handoff or announces a note.

import { z } from "zod";
import { DAY_MS } from "../../events/wording.ts";
import { situationIn } from "../../handoff/deliver.ts";
import { notesOf } from "../../notes/notes.ts";
import type { PageRow } from "../../store/page-tables.ts";
import { isUnexpired, recentPages } from "../../store/pages.ts";
import type { Store } from "../../store/store.ts";
import { crossLinksOf } from "../../wiki/cross-links.ts";
import { type Context, currentWorkplace } from "../context.ts";
import { operation, scope } from "../operation.ts";
import { latestWorktree } from "../projects/look-up.ts";
import { settledProjectId } from "../settle.ts";

const LISTED_MAX = 50;

/** Sessions keep their own count of events, so that none has to be read. */
async function activitySince({ db }: Store, projectId: string, since: number) {
  const { sessions, work, last } = await db
    .selectFrom("sessions")
    .select(({ fn }) => [fn.countAll().as("sessions"), fn.sum("work").as("work"), fn.max("worked_at").as("last")])
    .where("project_id", "=", projectId)
    .where("worked_at", ">=", since)
    .executeTakeFirstOrThrow();
  const { pages } = await db
    .selectFrom("pages")
    .select(db.fn.countAll().as("pages"))
    .where("project_id", "=", projectId)
    .where("updated_at", ">=", since)
    .executeTakeFirstOrThrow();
  return { sessions: Number(sessions), observations: Number(work), pages: Number(pages), last };
}

async function countsOf(store: Store, projectId: string) {
  const { sessions, observations, pages, last } = await activitySince(store, projectId, 0);
  const { versions } = await store.db
    .selectFrom("page_versions")
    .select(store.db.fn.countAll().as("versions"))
    .where("project_id", "=", projectId)
    .executeTakeFirstOrThrow();
  return {
    counts: { pages_latest: pages, pages_all: Number(versions), sessions, observations },
    last_observation_at: last ? new Date(last).toISOString() : null,
  };
}

async function activityOf(store: Store, projectId: string, days: number) {
  const { sessions, observations, pages } = await activitySince(store, projectId, Date.now() - days * DAY_MS);
  return { days, sessions, observations, pages_updated: pages };
}

const listed = ({ path, title, kind, writer, updated_at }: PageRow) => ({
  path,
  title,
  kind,
  written_by: writer,
  updated_at: new Date(updated_at).toISOString(),
});

const pagesOfKind = ({ db }: Store, projectId: string, kind: string): Promise<PageRow[]> =>
  db
    .selectFrom("pages")
    .selectAll()
    .where((where) => where.and({ project_id: projectId, kind }))
    .where(isUnexpired)
    .orderBy("updated_at", "desc")
    .limit(LISTED_MAX)
    .execute();

/** The unclaimed tasks of the caller's worktree or, in another project, of the one that was last worked in. */
async function pendingHandoffs(context: Context, projectId: string): Promise<number> {
  const here = await currentWorkplace(context);
  const worktree = here?.project.id === projectId ? here.worktree : await latestWorktree(context.store, projectId);
  const { threads, claims } = await situationIn(context.store, projectId, worktree, Date.now());
  return threads.filter(({ latest }) => claims.isPending(latest)).length;
}

export async function briefingOf(context: Context, projectId: string, recentLimit: number) {
  const { store } = context;
  const notes = (await notesOf(store, projectId)).slice(0, LISTED_MAX);
  return {
    ...(await countsOf(store, projectId)),
    activity_7d: await activityOf(store, projectId, 7),
    activity_30d: await activityOf(store, projectId, 30),
    pending_handoff_count: await pendingHandoffs(context, projectId),
    standing_notes: notes.map(({ text, at }) => ({ text, said_at: new Date(at).toISOString() })),
    rules: (await pagesOfKind(store, projectId, "rule")).map(listed),
    slots: (await pagesOfKind(store, projectId, "slot")).map(listed),
    recent_pages: (await recentPages(store, projectId, recentLimit)).map(listed),
    ...(await crossLinksOf(store, projectId)),
  };
}

export const projectStatus = operation({
  name: "project-status",
  description: "Count what a project's memory holds",
  input: z.object(scope),
  onlyReads: true,
  run: async (context, { project }) => countsOf(context.store, await settledProjectId(context, project)),
});

export const briefing = operation({
  name: "briefing",
  description: "Show a project's activity, rules and latest pages",
  input: z.object({
    recent_pages_limit: z.number().int().min(1).max(100).default(10).describe("How many recent pages"),
    ...scope,
  }),
  onlyReads: true,
  run: async (context, { recent_pages_limit, project }) =>
    briefingOf(context, await settledProjectId(context, project), recent_pages_limit),
});
