import { z } from "zod";
import { preview } from "../../handoff/deliver.ts";
import { choose } from "../../handoff/offer.ts";
import { locate } from "../../projects/locate.ts";
import { findWorkplace, type Workplace } from "../../projects/registry.ts";
import type { Session } from "../../store/tables.ts";
import { takeInRules } from "../../wiki/mirror.ts";
import { type Context, requireProject } from "../context.ts";
import { surroundings } from "../handoff.ts";
import { operation, scope } from "../operation.ts";
import { settle } from "../settle.ts";

const WORKTREES_LISTED = 12;

/** The latest session of each of the worktrees that were last worked in. */
async function latestByWorktree({ store }: Context, projectId: string): Promise<Session[]> {
  const working = store.db.selectFrom("sessions").where("project_id", "=", projectId).where("work", ">", 0);
  const worktrees = await working
    .select(({ fn }) => ["worktree", fn.max("worked_at").as("at")])
    .groupBy("worktree")
    .orderBy("at", "desc")
    .limit(WORKTREES_LISTED)
    .execute();
  const latest: Session[] = [];
  for (const { worktree, at } of worktrees) {
    latest.push(
      ...(await working.selectAll().where("worktree", "=", worktree).where("worked_at", "=", at).limit(1).execute()),
    );
  }
  return latest;
}

/** Where a session's worktree is now. A path that another machine recorded is never opened. */
async function workplaceOf(
  { host, store }: Context,
  { origin, root, worktree }: Session,
): Promise<Workplace | undefined> {
  if (origin !== store.origin) return undefined;
  const moved = await store.db.selectFrom("checkouts").select("path").where("id", "=", worktree).execute();
  for (const path of new Set([root, ...moved.map((checkout) => checkout.path)])) {
    const found = await findWorkplace(store, host, (await locate(host, path)).place);
    if (found?.worktree === worktree) return found;
  }
  return undefined;
}

export const previewStart = operation({
  name: "next-start",
  description: "Show exactly what the next session in a worktree will receive, without claiming it",
  input: z.object({ worktree: z.string().optional().describe("Default: the one last worked in"), ...scope }),
  onlyReads: true,
  async run(context, { worktree: wanted, project }) {
    await settle(context);
    const { id } = await requireProject(context, project);
    await takeInRules(context, id);
    const latest = await latestByWorktree(context, id);
    const chosen = latest.find(({ worktree }) => worktree === wanted) ?? latest[0];
    const around = await surroundings(context, id, chosen && (await workplaceOf(context, chosen)));
    const { kind, text, situation } = await preview(context.store, id, chosen?.worktree ?? "", around);
    return {
      kind,
      text: text ?? null,
      max_bytes: around.maxBytes,
      /** The last session of the work that leads here, whether or not it is still on offer. */
      latest_session_id: choose(situation)?.lead.latest.id ?? null,
      worktrees: latest.map(({ worktree, root }) => ({ id: worktree, root, chosen: worktree === chosen?.worktree })),
    };
  },
});
