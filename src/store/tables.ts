// The rows of both databases. Times are milliseconds since the epoch, and flags are 0 or 1.

import type { Generated, Selectable } from "kysely";
import type { Event } from "../events/event.ts";
import type { ModelTables } from "./model-tables.ts";
import type { PageTables } from "./page-tables.ts";
import type { TeamTables } from "./team-tables.ts";

export type Flag = 0 | 1;

export interface Tables extends ModelTables, PageTables, TeamTables {
  meta: { key: string; value: string };
  projects: { id: string; name: string; created_at: number };
  /** Each place where a project has been seen on this machine. A moved checkout gets a new row with its old `id`. */
  checkouts: {
    path: string;
    fingerprint: string;
    id: string;
    project_id: string;
    is_repository: Flag;
    remote: string | null;
    /** A commit that it had, by which a fresh clone in the same place is recognised. */
    anchor: string | null;
    /** The name that its `.ai-memory.toml` last gave, which has been acted on. */
    named: string | null;
    /** The user has made it part of a project that began elsewhere. */
    joined: Flag;
    seen_at: number;
  };
  sessions: {
    id: string;
    project_id: string;
    /** The checkout's id, and after a slash a linked worktree's name. Work in progress belongs to this. */
    worktree: string;
    root: string;
    cwd: string;
    agent: string;
    vendor_id: string;
    /** The machine and the person. A session's events share them. */
    origin: string;
    author: string;
    attended: Flag;
    forked_from: string | null;
    started_at: number;
    /** Its author has offered its thread to their teammates. */
    shared: Generated<Flag>;
    // The rest is derived from the events.
    thread_id: string;
    title: Generated<string>;
    /** A JSON list of the files that it changed. */
    files: Generated<string>;
    /** How many events of work it has. Claims compare this, not clocks. */
    work: Generated<number>;
    prompts: Generated<number>;
    worked_at: Generated<number>;
    prompted_at: Generated<number>;
    ended_at: number | null;
    outcome: Generated<Outcome>;
    /** Retention has dropped its events, so what was derived from them cannot be made again. */
    expired: Generated<Flag>;
  };
  events: {
    seq: Generated<number>;
    id: string;
    session_id: string;
    kind: Event["kind"];
    at: number;
    /** In the transcript. Null for a provisional event. */
    position: number | null;
    /** Which of two sightings of one thing is kept: see `RANK`. */
    rank: number;
    /** What a hook's and a transcript's sighting of one thing have in common. */
    likeness: string;
    /** The id of the provisional event that this one superseded. */
    twin: string | null;
    /** The event as JSON. */
    body: string;
  };
  /** How far each transcript has been read. */
  transcripts: {
    path: string;
    agent: string;
    session_id: string;
    /** A `Bookmark` as JSON, once the file has been read. */
    bookmark: string | null;
    recognised: Generated<Flag>;
  };
  /** A page as ranking reads it. `seq` is the page's. */
  indexed_pages: { seq: number; terms: string };
  /** How far each session's events have been indexed, and how many of them had words. */
  indexed_sessions: { session_id: string; project_id: string; last_seq: number; events: number };
  /** `body` is the `Deletion` as JSON. It holds no text. */
  deletions: {
    id: string;
    kind: "session" | "project" | "text";
    project_id: string | null;
    at: number;
    origin: string;
    author: string;
    body: string;
  };
  /** Sessions and events that may never be stored again. */
  withheld: { id: string };
  /** Pages that wait for the user's approval. `page` is a `Suggestion` as JSON, and is emptied once they have decided. */
  proposals: {
    id: string;
    project_id: string;
    session_id: string;
    state: "pending" | "approved" | "rejected";
    page: string;
    at: number;
  };
  /** What remains to be derived from a session whose events changed. */
  chores: { kind: Chore; session_id: string };
  /** That `receiver_id` was handed the first `work` events of `source_id`. With no receiver, the user cancelled them. */
  claims: {
    id: string;
    project_id: string;
    source_id: string;
    receiver_id: string | null;
    work: number;
    at: number;
    origin: string;
    author: string;
  };
  /** A thread's `Outline` as JSON, under a hash of all that it depends on. It can always be made again. */
  outlines: { stamp: string; outline: string };
  /** That a session fixed the error with this signature, or was told how another did. */
  fixes: { signature: string; session_id: string; role: "fixed" | "told" };
  notes: {
    id: string;
    /** Null for a note that holds in every project. */
    project_id: string | null;
    text: string;
    /** The session in which it was typed. Null when it was written with `remember`. */
    session_id: string | null;
    at: number;
    replaced_by: string | null;
    announced: Flag;
    origin: string;
    author: string;
  };
}

/** How a session's last turn stands. A `question` was a short exchange that changed nothing. */
export type Outcome = "question" | "finished" | "unfinished";

export const CHORES = ["digest", "index", "page"] as const;
export type Chore = (typeof CHORES)[number];

export type Project = Selectable<Tables["projects"]>;
export type Checkout = Selectable<Tables["checkouts"]>;
export type Session = Selectable<Tables["sessions"]>;
export type Note = Selectable<Tables["notes"]>;
