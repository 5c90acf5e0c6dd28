// From changes to records, as they stand now: what has since been deleted is in none.
import type { Event } from "../events/event.ts";
import { idOf } from "../events/ids.ts";
import { frontmatterOf, sourcesOf, versionById } from "../store/pages.ts";
import { sessionById } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";
import type { Change } from "../store/team-tables.ts";
import type { SyncRecord } from "./records.ts";

const BATCH_MAX_CHANGES = 200;
/** A batch ends with the record that takes it past this. */
const BATCH_CHARS = 400_000;

interface Authored {
  author: string;
  record: SyncRecord;
}

async function loadEvents(store: Store, change: Change, ids: string[]): Promise<Authored | undefined> {
  const row = await sessionById(store, change.session_id);
  if (row?.project_id !== change.project_id) return undefined;
  const { id, worktree, root, cwd, agent, vendor_id, attended, forked_from, started_at, thread_id, shared } = row;
  const session = { id, worktree, root, cwd, agent, vendor_id, attended, forked_from, started_at, thread_id, shared };
  const query = store.db.selectFrom("events").select(["id", "at", "position", "rank", "likeness", "twin", "body"]);
  const rows = ids.length > 0 ? await query.where("id", "in", ids).orderBy("seq").execute() : [];
  const events = rows.map(({ body, rank, ...rest }) => ({
    ...rest,
    rank: rank as 0,
    event: JSON.parse(body) as Event,
  }));
  return { author: row.author, record: { kind: "events", origin: row.origin, session, events } };
}

async function load(store: Store, change: Change): Promise<Authored | undefined> {
  const { db } = store;
  const { kind, project_id } = change;
  const ids: string[] = JSON.parse(change.ids);
  const [id = ""] = ids;
  switch (kind) {
    case "events":
      return loadEvents(store, change, ids);
    case "claims": {
      const rows = await db.selectFrom("claims").selectAll().where("id", "in", ids).execute();
      if (!rows[0]) return undefined;
      const { author, origin, receiver_id, at } = rows[0];
      const sources = rows.map(({ source_id, work }) => ({ id: source_id, work }));
      return { author, record: { kind, origin, receiver_id, at, sources } };
    }
    case "note": {
      const note = await db.selectFrom("notes").selectAll().where("id", "=", id).executeTakeFirst();
      if (note?.project_id !== project_id) return undefined;
      const { author, origin, text, session_id, at } = note;
      return { author, record: { kind, origin, id, text, session_id, at } };
    }
    case "page": {
      const version = await versionById(store, id);
      if (version?.project_id !== project_id || version.writer === "extraction") return undefined;
      const { author, origin, path, parent_id, deleted, body, writer, at } = version;
      const lists = { frontmatter: frontmatterOf(version), sources: sourcesOf(version) };
      return { author, record: { kind, origin, id, path, parent_id, deleted, body, writer, at, ...lists } };
    }
    case "deletion": {
      const row = await db.selectFrom("deletions").selectAll().where("id", "=", id).executeTakeFirst();
      if (!row) return undefined;
      // One that covers every project becomes one for each. Where a project lies on this machine stays here.
      const scoped = { id: row.project_id ? id : idOf(id, project_id), project_id, places: [], author: "" };
      return {
        author: row.author,
        record: { kind, origin: row.origin, deletion: { ...JSON.parse(row.body), ...scoped } },
      };
    }
  }
}

export interface Batch {
  records: (Authored & { number: number })[];
  /** The last change that it covers, whether or not a record came of that. */
  upTo: number;
}

/** The next records of a project's changes in `(after, until]`. */
export async function nextBatch(store: Store, projectId: string, after: number, until: number): Promise<Batch> {
  const changes = await store.db
    .selectFrom("changes")
    .selectAll()
    .where("project_id", "=", projectId)
    .where("number", ">", after)
    .where("number", "<=", until)
    .orderBy("number")
    .limit(BATCH_MAX_CHANGES)
    .execute();
  const batch: Batch = { records: [], upTo: changes.length > 0 ? after : until };
  let chars = 0;
  for (const change of changes) {
    const loaded = await load(store, change);
    batch.upTo = change.number;
    if (!loaded) continue;
    batch.records.push({ ...loaded, number: change.number });
    chars += JSON.stringify(loaded.record).length;
    if (chars > BATCH_CHARS) break;
  }
  return batch;
}
