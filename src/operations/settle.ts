import { expireEvents } from "../deletion/retention.ts";
import { scrub } from "../deletion/scrub.ts";
import { indexEvents } from "../search/events.ts";
import { GLOBAL } from "../store/page-tables.ts";
import { unconfined } from "../store/store.ts";
import { generatePages } from "../wiki/generate.ts";
import { mirrorPages, syncWiki } from "../wiki/mirror.ts";
import type { Context } from "./context.ts";
import { findProject } from "./context.ts";
import { refresh } from "./refresh.ts";

/** Folds, and then does everything that a session start does not wait for. */
export async function settle(context: Context): Promise<void> {
  await refresh(context);
  await indexEvents(context.store);
  await generatePages(context);
  await mirrorPages(context);
  await expireEvents(unconfined(context.store), context.config["retention.event_days"]);
  await scrub(unconfined(context.store), context.host);
}

/** Like `settle`, for a caller that must miss nothing: it also takes in the hand edits of every project. */
export async function settleWithEdits(context: Context): Promise<void> {
  await refresh(context);
  const projects = await context.store.db.selectFrom("projects").select("id").execute();
  await syncWiki(context, [GLOBAL, ...projects.map(({ id }) => id)]);
  await settle(context);
}

/** The id to look under, with everything brought up to date. Where nothing is recorded yet, one that matches no row. */
export async function settledProjectId(context: Context, name?: string): Promise<string> {
  await settle(context);
  const project = await findProject(context, name);
  if (project) await syncWiki(context, [project.id]);
  return project?.id ?? "";
}
