// Looking at what would be handed over. None of this claims anything.

import { z } from "zod";
import { unreadAmong } from "../../capture/transcripts.ts";
import { shortId } from "../../events/ids.ts";
import { claim } from "../../handoff/claims.ts";
import { briefOf, type Surroundings, situationIn } from "../../handoff/deliver.ts";
import { choose, RECENT_MS, type Situation } from "../../handoff/offer.ts";
import { shareThread, type Thread, threadById, titleOf } from "../../handoff/threads.ts";
import { Failure } from "../../host/failure.ts";
import { notesOf } from "../../notes/notes.ts";
import { standingLines } from "../../notes/standing-lines.ts";
import type { Workplace } from "../../projects/registry.ts";
import { readWorkingTree } from "../../projects/working-tree.ts";
import { feedOf } from "../../store/changes.ts";
import { findSession } from "../../store/sessions.ts";
import { mayTakeUp } from "../../team/rights.ts";
import { takeInRules } from "../../wiki/mirror.ts";
import { type Context, currentWorkplace, requireProject } from "../context.ts";
import { discoverHere, readAll } from "../import/transcripts.ts";
import { operation, scope } from "../operation.ts";
import { refresh } from "../refresh.ts";

export async function surroundings(
  { host, store, config }: Context,
  projectId: string,
  here?: Workplace,
): Promise<Surroundings> {
  await takeInRules({ host, store }, projectId);
  return {
    notes: await standingLines(store, projectId, await notesOf(store, projectId)),
    tree: async () => here && readWorkingTree(host, here.place),
    maxBytes: config["handoff.max_bytes"],
    hasModel: config.llm_provider !== "off",
    now: Date.now(),
  };
}

/** The current worktree's threads, after reading any recent transcript that no hook has reported. */
async function lookHere(context: Context): Promise<{ here: Workplace; situation: Situation } | undefined> {
  await refresh(context);
  for (const since of [Date.now() - RECENT_MS, 0]) {
    const found = await discoverHere(context, { since, among: (paths) => unreadAmong(context.store, paths) });
    await readAll({ ...context, progress: undefined }, found);
    if (found.length > 0) await refresh(context);
    const here = await currentWorkplace(context);
    const situation = here && (await situationIn(context.store, here.project.id, here.worktree, Date.now()));
    if (here && situation?.threads.length) return { here, situation };
  }
  return undefined;
}

function stateOf({ sessions, latest }: Thread, { claims }: Situation): "pending" | "claimed" | "cancelled" {
  return claims.isCancelled(latest) ? "cancelled" : sessions.some(claims.isPending) ? "pending" : "claimed";
}

export const printHandoff = operation({
  name: "handoff",
  description: "Print the brief of the latest work here, without claiming it",
  input: z.object({}),
  onlyReads: true,
  async run(context) {
    const { here, situation } = (await lookHere(context)) ?? {};
    const choice = situation && choose(situation);
    if (!here || !choice) return { id: null, state: null, brief: null };
    const brief = await briefOf(context.store, choice, await surroundings(context, here.project.id, here));
    return { id: shortId(choice.lead.id), state: stateOf(choice.lead, situation), brief };
  },
});

export const listHandoffs = operation({
  name: "list",
  description: "List the recent threads of work here",
  input: z.object({}),
  onlyReads: true,
  async run(context) {
    const situation = (await lookHere(context))?.situation;
    return {
      handoffs: (situation?.threads ?? []).map((thread) => ({
        id: shortId(thread.id),
        state: situation && stateOf(thread, situation),
        outcome: thread.latest.outcome,
        agents: thread.sessions.map(({ agent }) => agent),
        worked_at: new Date(thread.latest.worked_at).toISOString(),
        title: titleOf(thread),
      })),
    };
  },
});

async function threadNamed(context: Context, id: string, project?: string): Promise<Thread> {
  await refresh(context);
  const projectId = (await requireProject(context, project)).id;
  const session = await findSession(context.store, projectId, id).catch((error: unknown) => {
    if (error instanceof Failure && error.code === "not_found") return undefined;
    throw error;
  });
  const thread = session && (await threadById(context.store, session.thread_id));
  if (!thread)
    throw new Failure("not_found", `This project has no handoff "${id}". \`ai-memory handoff list\` shows them.`);
  return thread;
}

const handoffId = z.string().describe("The handoff's id");

export const showHandoff = operation({
  name: "show",
  description: "Print the brief of one thread",
  input: z.object({ id: handoffId, ...scope }),
  onlyReads: true,
  async run(context, { id, project }) {
    const lead = await threadNamed(context, id, project);
    const here = await currentWorkplace(context);
    const around = await surroundings(
      context,
      lead.latest.project_id,
      here?.worktree === lead.latest.worktree ? here : undefined,
    );
    return { id: shortId(lead.id), brief: await briefOf(context.store, { lead, others: [] }, around) };
  },
});

export const cancelHandoff = operation({
  name: "cancel",
  description: "Stop offering a thread to new sessions. Its record stays",
  input: z.object({ handoff_id: handoffId, ...scope }),
  async run(context, { handoff_id, project }) {
    const thread = await threadNamed(context, handoff_id, project);
    if (!(await mayTakeUp(context.store, thread.id))) {
      throw new Failure("forbidden", "That handoff is a teammate's, and they have not shared it.");
    }
    await claim(context.store, thread.sessions, null, Date.now());
    return { handoff_id, cancelled: true, state: "cancelled" };
  },
});

export const shareHandoff = operation({
  name: "share",
  description: "Offer a thread to your teammates on the server too",
  input: z.object({ id: handoffId.optional().describe("Default: the latest here"), ...scope }),
  async run(context, { id, project }) {
    const situation = id === undefined ? (await lookHere(context))?.situation : undefined;
    const thread = id === undefined ? situation && choose(situation)?.lead : await threadNamed(context, id, project);
    if (!thread) throw new Failure("not_found", "There is no work to hand over in this directory.");
    if (!(await feedOf(context.store, thread.latest.project_id))) {
      throw new Failure("invalid", "This project is not shared with a server. `ai-memory connect <url>` does that.");
    }
    await shareThread(context.store, thread.id);
    return { id: shortId(thread.id), shared: true };
  },
});
