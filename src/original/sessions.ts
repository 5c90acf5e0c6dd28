// The original's observations and handoffs take the way that a hook's events do.
import { agentNamed } from "../agents/table.ts";
import { foldSession } from "../capture/fold.ts";
import { SPOOL_VERSION } from "../capture/spool.ts";
import type { Event } from "../events/event.ts";
import type { Gate } from "../gate/gate.ts";
import { handoverEvents } from "../handoff/handover.ts";
import type { Host } from "../host/host.ts";
import { type Store, write } from "../store/store.ts";
import type { Row } from "./database.ts";

interface Happening {
  id: string;
  at: number;
  events: Event[];
}

/** A tool's body is left behind: it may be a file's contents, and does not say how the call ended. */
function eventsOf({ kind, title, body }: Row<"observations">): Event[] {
  switch (kind.replaceAll("_", "-")) {
    case "session-start":
      return [{ kind: "start", source: "startup" }];
    case "user-prompt":
      return [{ kind: "prompt", text: body || title }];
    case "post-tool-use":
      return [{ kind: "tool", name: title, target: "" }];
    case "post-compaction":
      return [{ kind: "compaction", text: body }];
    case "stop":
      return [body ? { kind: "reply", text: body } : { kind: "stop", reason: "done" }];
    case "session-end":
      return [{ kind: "end" }];
    default:
      return [];
  }
}

export const observed = (row: Row<"observations">): Happening => ({
  id: row.id,
  at: row.created_at,
  events: eventsOf(row),
});

export const handedOver = (row: Row<"handoffs">): Happening => ({
  id: row.id,
  at: row.created_at,
  events: [...handoverEvents(row), { kind: "end" }],
});

/** Returns our id of the session, unless the gate let nothing of it through. */
export function importSession(
  { host, store }: { host: Host; store: Store },
  gate: Gate,
  { id: vendorId, agent_kind }: Pick<Row<"sessions">, "id" | "agent_kind">,
  happenings: Happening[],
): Promise<string | undefined> {
  const origin = { agent: agentNamed(agent_kind)?.id ?? "other", vendorId, cwd: gate.cwd, place: gate.place };
  const records = happenings.map(({ id, at, events }) => ({
    ...origin,
    version: SPOOL_VERSION,
    name: id,
    at,
    sightings: events.flatMap((event) => gate.admit(event) ?? []).map((event) => ({ event })),
  }));
  return write(store, (locked) => foldSession(locked, host, records, gate.pauses));
}
