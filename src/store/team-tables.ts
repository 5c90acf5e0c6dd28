// The rows of sharing. A store that neither serves a team nor is connected to one has none.
import type { Selectable } from "kysely";

export type ChangeKind = "events" | "claims" | "note" | "page" | "deletion";

export interface TeamTables {
  users: { name: string; token_hash: string; created_at: number; expired_at: number | null };
  /** The secrets, hashed, by which browsers stand in for tokens. */
  sign_ins: { hash: string; kind: "ticket" | "cookie"; token_hash: string; expires_at: number };
  /** That a user may read and write a project. `name` is what it is called for them, whatever others call theirs. */
  grants: { user_name: string; project_id: string; name: string };
  /** A project whose changes are numbered, because it is served here or shared with a server. */
  feeds: {
    project_id: string;
    /** What all its clones have in common. */
    key: string;
    /** The number of its latest change. A writer holds this row's lock, so changes commit in their order. */
    head: number;
    /** On a server: the user who first shared it. Null for the data directory's owner. */
    owner: string | null;
    /** On a client: the server's address, its id for the project once it has answered, and the last change pulled. */
    server: string | null;
    remote_id: string | null;
    cursor: number;
  };
  /** Which records changed, without their text. A server keeps these; a client keeps each until it is acknowledged. */
  changes: {
    project_id: string;
    number: number;
    kind: ChangeKind;
    /** The session of some events, else empty. */
    session_id: string;
    /** A JSON list. */
    ids: string;
  };
}

export type User = Selectable<TeamTables["users"]>;
export type Feed = Selectable<TeamTables["feeds"]>;
export type Change = Selectable<TeamTables["changes"]>;
