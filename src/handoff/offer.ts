// Which work a session is handed. Pure: the table in docs/handoff.md, as code.
import type { StartSource } from "../events/event.ts";
import { DAY_MS } from "../events/wording.ts";
import type { Session } from "../store/tables.ts";
import type { Claims } from "./claims.ts";
import { byPrecedence, isBystander, type Thread } from "./threads.ts";

export const RECENT_MS = 14 * DAY_MS;

/** Why the session is being spoken to: it starts, or it returns with a prompt after others have worked. */
export type Occasion = StartSource | "return";

export type Offer =
  | { kind: "nothing" }
  /** One line on how to get the brief. */
  | { kind: "pointer"; lead: Thread }
  /** The session's own goal and constraints. */
  | { kind: "reminder" }
  | { kind: "brief"; lead: Thread; others: Thread[]; claimed: Session[] }
  /** What other sessions did since this one last looked. */
  | { kind: "meantime"; lead: Thread; others: Thread[]; claimed: Session[] };

export type StartOffer = Extract<Offer, { kind: "nothing" | "pointer" | "brief" }>;

export interface Situation {
  /** The worktree's threads without the receiver's own events, newest first. */
  threads: Thread[];
  claims: Claims;
  now: number;
}

const isRecent = (thread: Thread, now: number): boolean => now - thread.latest.worked_at <= RECENT_MS;
const uncancelled = ({ threads, claims }: Situation): Thread[] =>
  threads.filter(({ latest }) => !claims.isCancelled(latest));

/** The thread that leads a brief, and the other unfinished ones, whoever has claimed them. */
export function choose(situation: Situation): { lead: Thread; others: Thread[] } | undefined {
  const threads = uncancelled(situation);
  const recent = threads.filter((thread) => isRecent(thread, situation.now));
  const [lead] = byPrecedence(recent.length > 0 ? recent : threads);
  const others = recent.filter(
    (thread) => thread !== lead && !isBystander(thread) && thread.latest.outcome === "unfinished",
  );
  return lead && { lead, others };
}

export function offerAtStart(situation: Situation, receiverId: string, occasion: Occasion): StartOffer {
  const { claims, now } = situation;
  const isNew = (session: Session) =>
    claims.isPending(session) && (claims.seenBy(receiverId, session) ?? 0) < session.work;
  const pending = uncancelled(situation).filter(({ sessions }) => sessions.some(isNew));
  // A bystander is no reason to hand over again the work that a person has already taken up.
  const choice = choose(pending.every(isBystander) ? { ...situation, threads: pending } : situation);
  if (pending.length === 0 || !choice) return { kind: "nothing" };
  if (occasion === "clear" || !isRecent(choice.lead, now)) return { kind: "pointer", lead: choice.lead };
  if (!pending.some((thread) => isRecent(thread, now))) return { kind: "nothing" };
  const claimed = new Set([choice.lead, ...choice.others, ...pending].flatMap(({ sessions }) => sessions));
  return { kind: "brief", ...choice, claimed: [...claimed] };
}

/** A fork has seen what its parent had. */
function offerOnReturn(situation: Situation, receiver: Session, parent: Session | undefined): Offer {
  const { claims } = situation;
  const isUnseen = (session: Session): boolean => {
    const seen = claims.seenBy(receiver.id, session) ?? (parent && claims.seenBy(parent.id, session));
    return (
      session.id !== parent?.id &&
      (seen === undefined ? session.worked_at > (parent ?? receiver).started_at : session.work > seen)
    );
  };
  const threads = uncancelled(situation).flatMap((thread) => {
    const sessions = thread.sessions.filter(isUnseen);
    const latest = sessions.at(-1);
    return latest && !isBystander(thread) ? [{ id: thread.id, sessions, latest }] : [];
  });
  const [lead, ...others] = byPrecedence(threads);
  return lead
    ? { kind: "meantime", lead, others, claimed: threads.flatMap(({ sessions }) => sessions) }
    : { kind: "nothing" };
}

export function offerFor(situation: Situation, receiver: Session, occasion: Occasion, parent?: Session): Offer {
  if (occasion === "compact") return { kind: "reminder" };
  return occasion === "startup" || occasion === "clear"
    ? offerAtStart(situation, receiver.id, occasion)
    : offerOnReturn(situation, receiver, parent);
}
