// The session, worktree or checkout that an operation means when its caller names none.
import { z } from "zod";
import { Failure } from "../../host/failure.ts";
import { findSession } from "../../store/sessions.ts";
import type { Store } from "../../store/store.ts";
import type { Session } from "../../store/tables.ts";
import { isOpenTo } from "../../team/rights.ts";
import { type Context, requireProject } from "../context.ts";
import { refresh } from "../refresh.ts";

export const sessionArgument = z.string().optional().describe("Default: the last ended session");

/** The caller is often itself the newest session, so one that has ended comes first. */
export async function chosenSession(context: Context, projectName?: string, wanted?: string): Promise<Session> {
  await refresh(context);
  const project = await requireProject(context, projectName);
  if (wanted) return findSession(context.store, project.id, wanted);
  const worked = context.store.db
    .selectFrom("sessions")
    .selectAll()
    .where("project_id", "=", project.id)
    .where("work", ">", 0)
    .orderBy("worked_at", "desc")
    .limit(1);
  // A handoff that was written over MCP is stored as an ended session, with no prompt.
  const ended = worked.where("ended_at", "is not", null).where("prompts", ">", 0);
  const session = (await ended.executeTakeFirst()) ?? (await worked.executeTakeFirst());
  if (!session) throw new Failure("not_found", `No session has done any work in ${project.name} yet.`);
  return session;
}

/** A caller with no directory in the project stands wherever they last worked. */
export async function latestWorktree(store: Store, projectId: string): Promise<string> {
  const sessions = store.db.selectFrom("sessions").select("worktree").where("project_id", "=", projectId);
  const latest = await sessions.where(isOpenTo(store)).orderBy("worked_at", "desc").limit(1).executeTakeFirst();
  return latest?.worktree ?? "";
}

export const latestCheckout = ({ db }: Store, projectId: string) =>
  db
    .selectFrom("checkouts")
    .select(["id", "path"])
    .where("project_id", "=", projectId)
    .orderBy("seen_at", "desc")
    .executeTakeFirst();
