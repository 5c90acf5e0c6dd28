import type { Injection } from "../agents/agent.ts";
import type { Event } from "../events/event.ts";
import { markUpToDate } from "../handoff/windows.ts";
import type { Host } from "../host/host.ts";
import type { Place } from "../projects/locate.ts";
import { openContext } from "./context.ts";
import { refresh } from "./refresh.ts";

export interface Arrival {
  sessionId: string;
  place: Place;
  /** What the hook has just recorded: a start, or a prompt. */
  events: Event[];
}

export async function greet(host: Host, { sessionId, place }: Arrival): Promise<Injection> {
  await refresh(await openContext(host, { lockWaitMs: 500 }));
  await markUpToDate(host, place, sessionId);
  return {};
}
