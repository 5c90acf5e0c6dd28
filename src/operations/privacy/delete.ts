import { existsSync, readdirSync } from "node:fs";
import { z } from "zod";
import { catchUp } from "../../capture/transcripts.ts";
import { applyDeletions } from "../../deletion/apply.ts";
import type { Erased } from "../../deletion/erase.ts";
import { eraseProblems } from "../../deletion/erase-problems.ts";
import { isScrubDue } from "../../deletion/scrub.ts";
import { randomId } from "../../events/ids.ts";
import { type Deletion, newDeletion, type Scope } from "../../gate/deletion.ts";
import { scopeOf } from "../../gate/scope.ts";
import { fingerprintOf } from "../../gate/statement.ts";
import { dataPath } from "../../host/data-dir.ts";
import { Failure } from "../../host/failure.ts";
import { audienceOf } from "../../refiling/move.ts";
import { RANK } from "../../store/append.ts";
import { findSession } from "../../store/sessions.ts";
import { mirrorOf } from "../../wiki/folders.ts";
import { type Context, requireProject } from "../context.ts";
import { sendDeletion } from "../in-step.ts";
import { flag, operation, scope } from "../operation.ts";
import { settle, settleWithEdits } from "../settle.ts";

export interface Deleted extends Erased {
  /** Files that may still hold the text, and that are not ours to change. */
  copies: string[];
  /** A sentence for each team server that has not deleted it. */
  left_on_servers: string[];
}

async function carryOut(context: Context, deletions: Deletion[], wikiFolder = ""): Promise<Deleted> {
  const { host, store } = context;
  const erased = await applyDeletions(store, host, deletions, Number.MAX_SAFE_INTEGER);
  await settle(context);
  const left_on_servers = await sendDeletion(context, deletions[0]?.project_id ?? null);
  const folders = [wikiFolder, dataPath(host, "damaged"), dataPath(host, "replaced")];
  const copies = folders.filter((folder) => existsSync(folder) && readdirSync(folder).length > 0);
  if (await isScrubDue(store)) copies.push(`${dataPath(host, "database")}-wal`);
  return { ...erased, copies, left_on_servers };
}

async function sessionDeletion({ store, host }: Context, where: Scope, session_id: string): Promise<Deletion> {
  await catchUp(store, host, [session_id], () => false);
  const copied = await store.db
    .selectFrom("events")
    .select("id")
    .where("session_id", "=", session_id)
    .where("rank", "=", RANK.transcript)
    .execute();
  return newDeletion(store, where, { kind: "session", session_id, events: copied.map(({ id }) => id) });
}

/** Removes a statement from all that a project holds, or with no project from everything. It can be said again. */
export async function forgetText(context: Context, projectId: string | null, text: string): Promise<Deleted> {
  const { store } = context;
  const statement = fingerprintOf(text, randomId());
  await settleWithEdits(context);
  return carryOut(context, [newDeletion(store, await scopeOf(store, projectId), { kind: "text", statement })]);
}

const confirm = flag("Delete it. This cannot be undone");

/** Someone who means to tidy their own machine must learn first that it is the team's copy too. */
async function unconfirmed({ store }: Context, projectId: string, what: string): Promise<Failure> {
  const audience = await audienceOf(store, projectId);
  const reach = audience ? ` The deletion is sent to ${audience}, for everyone who has the project.` : "";
  return new Failure("invalid", `This deletes ${what} for good.${reach} Add --confirm to do it.`);
}

export const purgeSession = operation({
  name: "purge-session",
  description: "Delete a session for good, with its notes and pages",
  input: z.object({ session: z.string().describe("Its id, or the start of it"), ...scope, confirm }),
  async run(context, input): Promise<Deleted> {
    await settleWithEdits(context);
    const project = await requireProject(context, input.project);
    const { id, agent, title } = await findSession(context.store, project.id, input.session);
    if (!input.confirm) throw await unconfirmed(context, project.id, `the ${agent} session "${title}"`);
    return carryOut(context, [await sessionDeletion(context, await scopeOf(context.store, project.id), id)]);
  },
});

export const purgeProject = operation({
  name: "purge-project",
  description: "Delete all that is stored about a project, for good",
  input: z.object({ ...scope, confirm }),
  async run(context, input): Promise<Deleted> {
    const { store } = context;
    await settleWithEdits(context);
    const project = await requireProject(context, input.project);
    const { id, name } = project;
    if (!input.confirm) throw await unconfirmed(context, id, `all memory of "${name}"`);
    const where = await scopeOf(store, id);
    const folder = (await mirrorOf(context.host, store, id))?.folder;
    const sessions: Deletion[] = [];
    for (const session of await store.db.selectFrom("sessions").select("id").where("project_id", "=", id).execute()) {
      sessions.push(await sessionDeletion(context, where, session.id));
    }
    await eraseProblems(store, context.host, project);
    return carryOut(context, [newDeletion(store, where, { kind: "project" }), ...sessions], folder);
  },
});
