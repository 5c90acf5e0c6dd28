/** What happened in a session, in terms that belong to no vendor. */
export type Event =
  | { kind: "start"; source: StartSource }
  /** The user's words: a prompt, or what they typed when they turned a tool call down. */
  | { kind: "prompt"; text: string }
  /** The user's answer to a question that the agent asked through a tool. */
  | { kind: "answer"; question: string; text: string }
  /** `interim` marks narration that the agent is known to have followed with more work. */
  | { kind: "reply"; text: string; interim?: true }
  /** An `exit` of null is an unknown result, never a pass. */
  | { kind: "command"; command: string; exit: number | null; output: string }
  | { kind: "edit"; paths: string[]; removed?: true }
  /** Any other tool call. `target` is the path, pattern or address that it named. */
  | { kind: "tool"; name: string; target: string }
  | { kind: "plan"; text: string }
  /** The whole to-do list or, when `partial`, changes to the items with these ids. */
  | { kind: "todos"; items: Todo[]; partial?: true }
  /** A note that the agent wrote for its successor, in Markdown. */
  | { kind: "handover"; text: string }
  /** A subagent's result. */
  | { kind: "report"; text: string }
  /** The agent's own summary of the context that it dropped. May be empty. */
  | { kind: "compaction"; text: string }
  /** A turn that ended some other way than with a reply. */
  | { kind: "stop"; reason: StopReason }
  | { kind: "end" };

export type EventOf<Kind extends Event["kind"]> = Extract<Event, { kind: Kind }>;
export type StartSource = "startup" | "resume" | "fork" | "clear" | "compact";
export type StopReason = "done" | "interrupted" | "limit" | "error";

export interface Todo {
  id?: string;
  text: string;
  status: "pending" | "active" | "done" | "dropped";
}

/** An event as an adapter saw it. Hooks and transcripts share ids only for tool calls. */
export interface Sighting {
  event: Event;
  callId?: string;
}

/** An event as the store keeps it, with its time in milliseconds since the epoch. */
export type Recorded<E extends Event = Event> = E & { id: string; at: number };

/** Events that mark time but leave nothing to hand over. */
export const BOUNDARY_KINDS: readonly Event["kind"][] = ["start", "stop", "end", "compaction"];

export const isWork = (event: Event): boolean => !BOUNDARY_KINDS.includes(event.kind);

export const ofKind = <Kind extends Event["kind"]>(events: readonly Recorded[], kind: Kind) =>
  events.filter((event): event is Recorded & EventOf<Kind> => event.kind === kind);
