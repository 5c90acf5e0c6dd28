// A deletion says what went without saying what it was, so it can be kept for ever and sent anywhere.

import { idOf, randomId } from "../events/ids.ts";
import { fields, list } from "../host/fields.ts";
import type { Store } from "../store/store.ts";
import type { Fingerprint } from "./statement.ts";

export interface Scope {
  /** Null for every project. */
  project_id: string | null;
  /** Hashes of where the project is on this machine. A rebuilt store gives it another id, but the same places. */
  places: string[];
}

export type Subject =
  /** `events` are the ids under which a fork's transcript holds a copy of the session. */
  | { kind: "session"; session_id: string; events: string[] }
  /** All that the project held at the time. */
  | { kind: "project" }
  | { kind: "text"; statement: Fingerprint };

export type Deletion = Subject & Scope & { id: string; at: number; origin: string; author: string };

export const newDeletion = ({ origin, author }: Store, scope: Scope, subject: Subject): Deletion => ({
  id: randomId(),
  at: Date.now(),
  origin,
  author,
  ...scope,
  ...subject,
});

export const placeKeys = (place: { path: string; fingerprint: string }): string[] =>
  [place.path, place.fingerprint].filter(Boolean).map((name) => idOf("place", name));

const isId = (value: unknown): value is string => typeof value === "string" && /^[\w-]{1,64}$/.test(value);
const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && Number(value) >= 0;

function subjectOf(raw: unknown): Subject | undefined {
  const { kind, session_id, events, statement, project_id } = fields(raw);
  if (kind === "project") return project_id ? { kind } : undefined;
  if (kind === "session") return isId(session_id) ? { kind, session_id, events: list(events).filter(isId) } : undefined;
  const { length, hint, salt, digest } = fields(statement);
  const isWhole = kind === "text" && isCount(length) && length > 0 && isCount(hint) && isId(salt) && isId(digest);
  return isWhole ? { kind, statement: { length, hint, salt, digest } } : undefined;
}

/** Written by hand because a session start reads these, and loads no schema library. */
export function parseDeletion(raw: unknown): Deletion | undefined {
  const { id, at, origin, author, project_id, places } = fields(raw);
  const subject = subjectOf(raw);
  if (!subject || !isId(id) || !isCount(at) || typeof origin !== "string" || typeof author !== "string") return;
  if (project_id !== null && !isId(project_id)) return;
  return { id, at, origin, author, project_id, places: list(places).filter(isId), ...subject };
}
