import type { Event, Sighting } from "../events/event.ts";
import type { Fields } from "../host/fields.ts";
import type { Host } from "../host/host.ts";
import { type ToolCall, type ToolResult, toolEvents } from "./tools.ts";

/** How one agent's transcripts are found and read. A transcript is a JSON Lines file, unless `records` says otherwise. */
export interface TranscriptFormat {
  /** Where the agent keeps them. */
  folders(host: Host): string[];
  glob: string;
  /** Whether a row could only come from this agent. */
  recognises(row: Fields): boolean;
  read(row: Fields, reading: Reading): Entry[];
  /** The session's directory, where the rows do not have it. */
  cwdOf?(path: string): string | undefined;
  /** The rows of a transcript that is a JSON document, or is in a database. */
  records?(path: string): Iterable<Fields> | undefined;
  /** For a database of many sessions: a path for each of them, and when the session at such a path was written. */
  sessionsIn?(path: string): string[] | undefined;
  timesOf?(path: string): Times | undefined;
}

export interface Times {
  createdAt: number;
  changedAt: number;
}

export interface Entry extends Sighting {
  /**
   * An id that the record keeps when a fork copies it. Without one, the entry is keyed by its position.
   * Neighbours are stored faster if their keys agree up to the first colon.
   */
  key?: string;
  /** The call's result never arrived, so any later word on it is better. */
  unfinished?: true;
}

/** What the rows so far have said about the session. It is saved with the offset, so it holds no conversation. */
export interface Header {
  sessionId?: string;
  cwd?: string;
  attended?: boolean;
  /** The session that this one was forked from. */
  forkedFrom?: string;
  /** The other sessions whose rows it opens with. They are read first, whatever the files' dates say. */
  inherits?: string[];
  /** A subagent's transcript. `sessionId` is its parent's, and only its commands and edits count. */
  delegated?: boolean;
  /** For the format's own use. */
  memo: Record<string, string | number>;
}

export interface Reading {
  header: Header;
  /** Tool calls that await their result. The saved offset never passes one, so none needs saving. */
  calls: Map<string, ToolCall>;
}

export const entriesOf = (events: Event[]): Entry[] => events.map((event) => ({ event }));

/** Keys the entries of one row by that row's id, if it has one. */
export const keyedBy = (rowId: string | undefined, entries: Entry[]): Entry[] =>
  entries.map((entry, index) => ({ ...entry, key: rowId && `${rowId}:${index}` }));

export function finishCall(reading: Reading, callId: string, result: ToolResult, key?: string): Entry[] {
  const call = reading.calls.get(callId);
  reading.calls.delete(callId);
  if (!call) return [];
  const pairing = call.anonymous ? {} : { callId };
  return keyedBy(
    key,
    toolEvents(call, result).map((event) => ({ event, ...pairing })),
  );
}

export const unfinishedCalls = ({ calls }: Reading): Entry[] =>
  [...calls]
    .filter(([, call]) => !call.anonymous)
    .flatMap(([callId, call]) => toolEvents(call).map((event): Entry => ({ event, callId, unfinished: true })));

/** At the end of a turn, no result is coming. */
export function abandonCalls(reading: Reading): Entry[] {
  const entries = unfinishedCalls(reading);
  reading.calls.clear();
  return entries;
}
