// Hands a session what it is due.

import { type Message, render } from "../brief/render.ts";
import { onlyContinues } from "../brief/request.ts";
import { isWork, ofKind, type Recorded } from "../events/event.ts";
import type { WorkingTree } from "../projects/working-tree.ts";
import { eventsOf } from "../store/events.ts";
import { sessionById } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";
import type { Session } from "../store/tables.ts";
import { claimsOn } from "./claims.ts";
import { agentOf, briefMessage, pointerMessage, reminderMessage, sourceOf, threadOutline } from "./compose.ts";
import { type Occasion, offerAtStart, offerFor, type Situation, type StartOffer } from "./offer.ts";
import { outlineFor } from "./outlines.ts";
import { type Arbiter, type Found, take } from "./take.ts";
import { interleaved, recentThreads, type Thread, threadById, threadEvents } from "./threads.ts";

const REMINDER_MAX_BYTES = 4000;

export interface Surroundings {
  /** Standing notes and pinned rules, a line each. */
  notes: string[];
  /** Asked for only when there is a brief to compare with it. */
  tree(): Promise<WorkingTree | undefined>;
  /** For a shared project whose server can be reached. */
  arbiter?: Arbiter;
  maxBytes: number;
  /** A language model is set up, so sessions may have summaries. */
  hasModel?: boolean;
  now: number;
}

export interface Delivery {
  text?: string;
  /** What happened, for the user. */
  summary?: string;
  /** The thread that the text is about. */
  lead?: Thread;
  situation: Situation;
}

export async function situationIn(
  store: Store,
  projectId: string,
  worktree: string,
  now: number,
  except?: string,
): Promise<Situation> {
  const threads = await recentThreads(store, projectId, worktree, except);
  return {
    threads,
    now,
    claims: await claimsOn(
      store,
      threads.flatMap(({ sessions }) => sessions),
      now,
    ),
  };
}

export async function briefOf(
  store: Store,
  { lead, others }: { lead: Thread; others: Thread[] },
  around: Surroundings,
): Promise<string> {
  const tree = around.tree();
  const outline = await outlineFor(store, lead);
  const message = await briefMessage(store, {
    opening: "handoff from",
    lead,
    outline,
    others,
    tree: await tree,
    now: around.now,
  });
  const whole = { ...message, notes: around.notes };
  if (!around.hasModel) return render(whole, around.maxBytes);
  const { renderWithSummaries, summariesOf } = await import("../models/brief.ts");
  return renderWithSummaries(
    whole,
    around.maxBytes,
    await summariesOf(store, lead.sessions),
    await threadEvents(store, lead),
  );
}

/** Each session's events from the start of the turn in which the receiver last saw it. */
async function unseenEvents(
  store: Store,
  { sessions }: Thread,
  seen: (session: Session) => number | undefined,
  since: number,
): Promise<Recorded[]> {
  const loaded: Recorded[][] = [];
  for (const session of sessions) {
    const events = await eventsOf(store, session.id);
    const count = seen(session);
    const first =
      count === undefined ? events.find(({ at }) => at > since) : events.filter(isWork).at(count - session.work);
    const from = first ? events.indexOf(first) : 0;
    const request = events.findLast((event, index) => index <= from && event.kind === "prompt");
    loaded.push([...(request && request !== first ? [request] : []), ...events.slice(from)]);
  }
  return interleaved(loaded);
}

/** What a session is told of an offer that does not depend on who it is. */
async function opening(store: Store, offer: StartOffer, around: Surroundings): Promise<Omit<Delivery, "situation">> {
  const { notes, now, maxBytes } = around;
  const say = (message: Omit<Message, "notes">): string => render({ ...message, notes }, maxBytes);
  switch (offer.kind) {
    case "nothing":
      return { text: notes.length > 0 ? say({ headline: "standing notes for this project." }) : undefined };
    case "pointer":
      return { text: say(pointerMessage(offer.lead, now)) };
    case "brief":
      return {
        lead: offer.lead,
        text: await briefOf(store, offer, around),
        summary: `handoff from ${sourceOf(offer.lead.latest, now)}`,
      };
  }
}

/** What `deliver` would give a session that started in this worktree now. It claims nothing. */
export async function preview(store: Store, projectId: string, worktree: string, around: Surroundings) {
  const situation = await situationIn(store, projectId, worktree, around.now);
  const offer = offerAtStart(situation, "", "startup");
  return { kind: offer.kind, situation, ...(await opening(store, offer, around)) };
}

export async function deliver(
  store: Store,
  receiver: Session,
  occasion: Occasion,
  at: number,
  around: Surroundings,
): Promise<Delivery> {
  const { now, maxBytes } = around;
  const parent = receiver.forked_from ? await sessionById(store, receiver.forked_from) : undefined;
  const look = async (reading: Store): Promise<Found> => {
    const situation = await situationIn(reading, receiver.project_id, receiver.worktree, now, receiver.id);
    return { situation, offer: offerFor(situation, receiver, occasion, parent) };
  };
  const { offer, situation } = await take(store, look, { receiverId: receiver.id, at, arbiter: around.arbiter });
  // A session that goes on still has the notes that it began with.
  const notes = occasion === "startup" || occasion === "clear" || occasion === "compact" ? around.notes : [];
  const say = (message: Omit<Message, "notes">, limit = maxBytes): string => render({ ...message, notes }, limit);

  switch (offer.kind) {
    case "nothing":
    case "pointer":
    case "brief":
      return { situation, ...(await opening(store, offer, { ...around, notes })) };
    case "reminder": {
      const own = await threadById(store, receiver.thread_id);
      if (!own) return { situation, ...(await opening(store, { kind: "nothing" }, { ...around, notes })) };
      const message = reminderMessage(await outlineFor(store, own));
      return { situation, text: say(message, Math.min(maxBytes, REMINDER_MAX_BYTES)) };
    }
    case "meantime": {
      const { lead, others } = offer;
      const tree = around.tree();
      const seen = (session: Session) =>
        situation.claims.seenBy(receiver.id, session) ?? (parent && situation.claims.seenBy(parent.id, session));
      const unseen = await unseenEvents(store, lead, seen, (parent ?? receiver).started_at);
      // "Continue" tells nothing to a session that never saw what went before.
      const lacksGoal = receiver.thread_id !== lead.id && onlyContinues(ofKind(unseen, "prompt")[0]?.text ?? "");
      const whole = lacksGoal ? await threadById(store, lead.id) : undefined;
      const outline = whole ? await outlineFor(store, whole) : threadOutline(lead, unseen);
      const before = new Set(lead.sessions.map(agentOf)).difference(new Set([agentOf(lead.latest)]));
      const message = await briefMessage(store, {
        opening: `meanwhile, work was done here by${[...before].map((agent) => ` ${agent} and`).join("")}`,
        lead,
        outline,
        others,
        tree: await tree,
        now,
      });
      return { situation, lead, text: say(message), summary: `caught up with ${sourceOf(lead.latest, now)}` };
    }
  }
}
