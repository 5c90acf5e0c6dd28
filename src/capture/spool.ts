// One file per hook call, so writers need no lock, and a fold deletes only what it has committed.
import type { Sighting } from "../events/event.ts";
import { dataPath } from "../host/data-dir.ts";
import type { Host } from "../host/host.ts";
import type { Place } from "../projects/locate.ts";

export const SPOOL_VERSION = 1;

/** What is known about a session when something is first heard of it. */
export interface SessionOrigin {
  agent: string;
  vendorId: string;
  cwd: string;
  place: Place;
  attended?: boolean;
  at: number;
}

export interface SpoolRecord extends SessionOrigin {
  version: number;
  transcript?: string;
  /** The hook was told to share its project with this server. */
  server?: string;
  /** The call had only just begun, so its result supersedes this. */
  unfinished?: boolean;
  /** Already through the gate. */
  sightings: Sighting[];
}

/** Names sort by time. */
export async function spool(host: Host, record: Omit<SpoolRecord, "version">): Promise<void> {
  // A UUID would cost the hook the start-up of a cryptographic generator.
  const name = `${Date.now()}-${process.pid}-${Math.random().toString(36).slice(2)}.json`;
  await Bun.write(dataPath(host, "spool", name), `${JSON.stringify({ version: SPOOL_VERSION, ...record })}\n`);
}
