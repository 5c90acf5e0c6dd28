import { z } from "zod";
import { preview } from "../../handoff/deliver.ts";
import { choose } from "../../handoff/offer.ts";
import { locate } from "../../projects/locate.ts";
import { findWorkplace, type Workplace } from "../../projects/registry.ts";
import type { Store } from "../../store/store.ts";
import type { Session } from "../../store/tables.ts";
import { isOpenTo } from "../../team/rights.ts";
import { type Context, requireProject } from "../context.ts";
import { surroundings } from "../handoff/threads.ts";
import { operation, scope } from "../operation.ts";
import { latestCheckout } from "../projects/look-up.ts";
import { settle } from "../settle.ts";

const WORKTREES_LISTED = 12;

type Worktree = Pick<Session, "origin" | "worktree" | "root">;

/** The worktrees in which the viewer last worked, on this machine or on others. */
async function workedIn(store: Store, projectId: string, where: "here" | "elsewhere"): Promise<Worktree[]> {
  const working = store.db
    .selectFrom("sessions")
    .where("project_id", "=", projectId)
    .where("origin", where === "here" ? "=" : "!=", store.origin)
    .where("work", ">", 0)
    .where(isOpenTo(store));
  const worktrees = await working
    .select(({ fn }) => ["worktree", fn.max("worked_at").as("at")])
    .groupBy("worktree")
    .orderBy("at", "desc")
    .limit(WORKTREES_LISTED)
    .execute();
  const latest: Worktree[] = [];
  for (const { worktree, at } of worktrees) {
    const sessions = working.select(["origin", "worktree", "root"]).where("worktree", "=", worktree);
    latest.push(...(await sessions.where("worked_at", "=", at).limit(1).execute()));
  }
  return latest;
}

/** Where a session could start: on this machine if it has the project, and else, as on a team server, on others. */
async function worktreesOf(store: Store, projectId: string): Promise<Worktree[]> {
  const here = await workedIn(store, projectId, "here");
  if (here.length > 0) return here;
  const checkout = await latestCheckout(store, projectId);
  return checkout
    ? [{ worktree: checkout.id, root: checkout.path, origin: store.origin }]
    : workedIn(store, projectId, "elsewhere");
}

/** Where a worktree is now. A path that another machine recorded is never opened. */
async function workplaceOf(
  { host, store }: Context,
  { origin, root, worktree }: Worktree,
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
    const latest = await worktreesOf(context.store, id);
    const chosen = latest.find(({ worktree }) => worktree === wanted) ?? latest[0];
    const here = chosen && (await workplaceOf(context, chosen));
    const around = await surroundings(context, id, here);
    const asSeenThere = { ...context.store, origin: chosen?.origin ?? context.store.origin };
    const { kind, text, situation } = await preview(asSeenThere, id, chosen?.worktree ?? "", around);
    return {
      kind,
      text: text ?? null,
      /** The real brief will also compare the work with a working tree that cannot be seen from here. */
      lacks_tree: kind === "brief" && !here,
      max_bytes: around.maxBytes,
      /** The last session of the work that leads here, whether or not it is still on offer. */
      latest_session_id: choose(situation)?.lead.latest.id ?? null,
      worktrees: latest.map(({ worktree, root }) => ({ id: worktree, root, chosen: worktree === chosen?.worktree })),
    };
  },
});
