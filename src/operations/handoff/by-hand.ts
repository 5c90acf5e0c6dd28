// Handing over by hand, for agents that have MCP and no hooks, or something to add to what the hooks saw.

import { resolve } from "node:path";
import { z } from "zod";
import { agentNamed } from "../../agents/table.ts";
import { endsInQuestion } from "../../brief/sentences.ts";
import { spool } from "../../capture/spool.ts";
import { idOf, randomId, shortId } from "../../events/ids.ts";
import { MINUTE_MS } from "../../events/wording.ts";
import { gateAt } from "../../gate/gate.ts";
import { threadOutline } from "../../handoff/compose.ts";
import { briefOf, situationIn } from "../../handoff/deliver.ts";
import { handoverEvents } from "../../handoff/handover.ts";
import { offerAtStart, type Situation } from "../../handoff/offer.ts";
import { type Found, take } from "../../handoff/take.ts";
import { byPrecedence, shareThread, type Thread, threadEvents } from "../../handoff/threads.ts";
import { markUpToDate } from "../../handoff/windows.ts";
import { Failure } from "../../host/failure.ts";
import type { Workplace } from "../../projects/registry.ts";
import { filesOf, sessionById } from "../../store/sessions.ts";
import type { Store } from "../../store/store.ts";
import type { Session } from "../../store/tables.ts";
import { type Context, currentWorkplace, findProject, requireProject } from "../context.ts";
import { syncToClaim } from "../in-step.ts";
import { flag, operation, scope } from "../operation.ts";
import { latestCheckout, latestWorktree } from "../projects/look-up.ts";
import { refresh } from "../refresh.ts";
import { beginOverHttp } from "./over-http.ts";
import { surroundings } from "./threads.ts";

const LIVE_MS = 10 * MINUTE_MS;
const items = z.array(z.string().max(1500)).max(20).default([]);
const place = { cwd: z.string().optional().describe("Default: the current directory"), ...scope };

/** MCP names no session. The caller is the one that this client's hooks last reported here, if it is still at work. */
async function callerIn(
  { store, agent: client = "" }: Context,
  here: Workplace | undefined,
): Promise<Session | undefined> {
  if (!here) return undefined;
  const open = await store.db
    .selectFrom("sessions")
    .selectAll()
    .where("project_id", "=", here.project.id)
    .where("worked_at", ">", Date.now() - LIVE_MS)
    .where("worktree", "=", here.worktree)
    .where("origin", "=", store.origin)
    .where("ended_at", "is", null)
    .orderBy("worked_at", "desc")
    .execute();
  return open.find(({ agent }) => client.toLowerCase().startsWith(agent.replace(/-cli$/, "")));
}

/** Work in progress belongs to a worktree, so a project is reached through a place where it is checked out. */
async function pointedAt(context: Context, { cwd, project }: { cwd?: string; project?: string }): Promise<Context> {
  // Over HTTP, `cwd` is a path on the client's machine, and means nothing here.
  if (!context.host.cwd) return refresh(context).then(() => context);
  const pointed = { ...context, host: { ...context.host, cwd: resolve(context.host.cwd, cwd ?? "") } };
  await refresh(pointed);
  if (project === undefined) return pointed;
  const { id } = (await findProject(pointed, project)) ?? {};
  if (id === (await currentWorkplace(pointed))?.project.id) return pointed;
  const checkout = await latestCheckout(context.store, id ?? "");
  if (!checkout) throw new Failure("not_found", `"${project}" is not checked out on this machine.`);
  return { ...context, host: { ...context.host, cwd: checkout.path } };
}

export const beginHandoff = operation({
  name: "handoff-begin",
  description: "Leave a note for the next session",
  input: z.object({
    summary: z.string().min(1).max(3000),
    open_questions: items,
    next_steps: items,
    files_touched: items,
    shared: flag("For teammates too"),
    ...place,
  }),
  async run(given, input) {
    const context = await pointedAt(given, input);
    const { host, store } = context;
    if (!host.cwd) return { handoff_id: shortId(await beginOverHttp(context, input)) };
    const gate = await gateAt(host, host.cwd);
    const sightings = handoverEvents(input)
      .flatMap((event) => gate.admit(event) ?? [])
      .map((event) => ({ event }));
    if (sightings.length === 0 || gate.pauses.some(({ to }) => to === null)) {
      throw new Failure("forbidden", "Capture is off or paused here, so nothing was written.");
    }
    const caller = await callerIn(context, await currentWorkplace(context));
    const [agent, vendorId] = caller
      ? [caller.agent, caller.vendor_id]
      : [agentNamed(context.agent ?? "")?.id ?? "mcp", randomId()];
    const ending = caller ? [] : [{ event: { kind: "end" } as const }];
    await spool(host, {
      agent,
      vendorId,
      cwd: gate.cwd,
      place: gate.place,
      at: Date.now(),
      sightings: [...sightings, ...ending],
    });
    await refresh(context);
    await markUpToDate(host, gate.place, undefined);
    const id = idOf(agent, vendorId);
    const threadId = (await sessionById(store, id))?.thread_id ?? id;
    if (input.shared) await shareThread(store, threadId);
    return { handoff_id: shortId(threadId) };
  },
});

/** A session that was handed work at its start may still ask for it, and must not be told that there is none. */
function alreadyHanded({ threads, claims }: Situation, caller: Session): Thread | undefined {
  return byPrecedence(threads).find(({ latest }) => claims.seenBy(caller.id, latest) !== undefined);
}

export const acceptHandoff = operation({
  name: "handoff-accept",
  description: "Take the pending handoff",
  input: z.object(place),
  async run(given, input) {
    const context = await pointedAt(given, input);
    const { store } = context;
    const here = await currentWorkplace(context);
    const project = context.host.cwd ? here?.project : await requireProject(context, input.project);
    if (!project) return { handoff: null };
    const worktree = here?.worktree ?? (await latestWorktree(store, project.id));
    const caller = await callerIn(context, here);
    const receiverId = caller?.id ?? randomId();
    const arbiter = await syncToClaim(context, async () => project.id);
    const now = Date.now();
    const look = async (reading: Store): Promise<Found> => {
      const situation = await situationIn(reading, project.id, worktree, now, caller?.id);
      return { situation, offer: offerAtStart(situation, receiverId, "startup") };
    };
    const { offer, situation } = await take(store, look, { receiverId, at: now, arbiter });
    const lead = "lead" in offer ? offer.lead : caller && alreadyHanded(situation, caller);
    const choice = lead && { lead, others: offer.kind === "brief" ? offer.others : [] };
    if (!choice) return { handoff: null };

    const { id, latest, sessions } = choice.lead;
    const events = await threadEvents(store, choice.lead);
    const next = threadOutline(choice.lead, events)
      .lines.filter(({ section }) => section === "next")
      .sort((a, b) => a.order - b.order);
    const isOpenQuestion = ({ text, under }: (typeof next)[number]): boolean =>
      endsInQuestion(text) || under?.at(-1) === "Remaining questions:";
    return {
      handoff: {
        id: shortId(id),
        project_id: latest.project_id,
        from_session_id: latest.id,
        from_agent: latest.agent,
        to_agent: context.agent ?? null,
        cwd: latest.cwd,
        summary: await briefOf(store, choice, await surroundings(context, project.id, here)),
        open_questions: next.filter(isOpenQuestion).map(({ text }) => text),
        next_steps: next.filter((line) => !isOpenQuestion(line)).map(({ text }) => text),
        files_touched: [...new Set(sessions.flatMap(filesOf))],
        state: "accepted",
        created_at: new Date(latest.worked_at).toISOString(),
        accepted_at: new Date(now).toISOString(),
        accepted_by_session: caller?.id ?? null,
      },
    };
  },
});
