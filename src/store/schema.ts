// The tables as the database is told of them. `tables.ts` says what their columns mean.

import { sql } from "kysely";
import { randomId } from "../events/ids.ts";
import { RANK } from "./append.ts";
import { index, numbered, table } from "./ddl.ts";
import { createFullText } from "./full-text.ts";
import type { Store } from "./store.ts";

const AUTHORSHIP = { origin: "text", author: "text" } as const;

const PAGE_KEY = { project_id: "text", key: "text" } as const;

const modelTables = (store: Store) => [
  table(
    store,
    "summaries",
    { session_id: "text", model: "text", worked_at: "number", tried: "integer", statements: "text" },
    ["session_id"],
  ),
  table(store, "page_vectors", { seq: "integer", digest: "text", model: "text", size: "integer", vector: "text" }, [
    "seq",
  ]),
  table(store, "model_spending", { role: "text", day: "text", tokens: "integer", calls: "integer" }, ["role", "day"]),
];

const wikiTables = (store: Store) => [
  numbered(
    store,
    table(store, "page_versions", {
      id: "text",
      ...PAGE_KEY,
      path: "text",
      parent_id: "text?",
      deleted: "integer",
      digest: "text",
      writer: "text",
      sources: "text",
      at: "number",
      ...AUTHORSHIP,
      frontmatter: "text",
      body: "text",
    }),
  ),
  index(store, "page_versions", "id").unique(),
  index(store, "page_versions", "project_id", "key"),
  index(store, "page_versions", "parent_id"),
  table(store, "page_sources", { source_id: "text", version_id: "text" }, ["source_id", "version_id"]),
  index(store, "page_sources", "version_id"),
  numbered(
    store,
    table(store, "pages", {
      ...PAGE_KEY,
      path: "text",
      version_id: "text",
      home: "text",
      title: "text",
      kind: "text",
      tier: "text",
      pinned: "integer",
      expires_at: "number?",
      writer: "text",
      updated_at: "number",
      salience: { type: "number", initially: 1 },
      reads: { type: "integer", initially: 0 },
      read_at: { type: "number", initially: 0 },
    }),
  ),
  index(store, "pages", "project_id", "key").unique(),
  index(store, "pages", "project_id", "home"),
  index(store, "pages", "project_id", "pinned"),
  index(store, "pages", "project_id", "updated_at"),
  table(
    store,
    "page_feedback",
    { id: "text", ...PAGE_KEY, version_id: "text", signal: "text", reason: "text", at: "number", ...AUTHORSHIP },
    ["version_id", "id"],
  ),
  table(
    store,
    "page_files",
    { ...PAGE_KEY, name: "text", stamp: "number", version_id: "text?", claim: "text?", problem: "text?" },
    ["project_id", "key"],
  ),
  index(store, "page_files", "project_id", "stamp"),
  table(store, "unmirrored", PAGE_KEY, ["project_id", "key"]),
  table(store, "wiki_folders", { project_id: "text", folder: "text" }, ["project_id"]),
];

const teamTables = (store: Store) => [
  table(store, "users", { name: "text", token_hash: "text", created_at: "number", expired_at: "number?" }, ["name"]),
  table(store, "sign_ins", { hash: "text", kind: "text", token_hash: "text", expires_at: "number" }, ["hash"]),
  table(store, "grants", { user_name: "text", project_id: "text", name: "text" }, ["user_name", "project_id"]),
  table(
    store,
    "feeds",
    {
      project_id: "text",
      key: "text",
      head: "number",
      owner: "text?",
      server: "text?",
      remote_id: "text?",
      cursor: "number",
    },
    ["project_id"],
  ),
  table(store, "changes", { project_id: "text", number: "number", kind: "text", session_id: "text", ids: "text" }, [
    "project_id",
    "number",
  ]),
];

const coreTables = (store: Store) => [
  table(store, "meta", { key: "text", value: "text" }, ["key"]),
  table(store, "projects", { id: "text", name: "text", created_at: "number" }, ["id"]),
  index(store, "projects", "name").unique(),
  table(
    store,
    "checkouts",
    {
      path: "text",
      fingerprint: "text",
      id: "text",
      project_id: "text",
      is_repository: "integer",
      remote: "text?",
      anchor: "text?",
      named: "text?",
      joined: "integer",
      seen_at: "number",
    },
    ["path", "fingerprint"],
  ),
  table(
    store,
    "sessions",
    {
      id: "text",
      project_id: "text",
      worktree: "text",
      root: "text",
      cwd: "text",
      agent: "text",
      vendor_id: "text",
      ...AUTHORSHIP,
      attended: "integer",
      forked_from: "text?",
      started_at: "number",
      shared: { type: "integer", initially: 0 },
      thread_id: "text",
      title: { type: "text", initially: "" },
      files: { type: "text", initially: "[]" },
      work: { type: "integer", initially: 0 },
      prompts: { type: "integer", initially: 0 },
      worked_at: { type: "number", initially: 0 },
      prompted_at: { type: "number", initially: 0 },
      ended_at: "number?",
      outcome: { type: "text", initially: "unfinished" },
      expired: { type: "integer", initially: 0 },
    },
    ["id"],
  ),
  index(store, "sessions", "project_id", "worked_at"),
  index(store, "sessions", "thread_id"),
  index(store, "sessions", "started_at"),
  numbered(
    store,
    table(store, "events", {
      id: "text",
      session_id: "text",
      kind: "text",
      at: "number",
      position: "number?",
      rank: "integer",
      likeness: "text",
      twin: "text?",
      body: "text",
    }),
  ),
  index(store, "events", "id").unique(),
  index(store, "events", "session_id", "kind", "at"),
  // The provisional ones, which each batch of a transcript is compared with.
  index(store, "events", "session_id").where(sql.ref("rank"), "<", RANK.transcript),
  table(
    store,
    "transcripts",
    {
      path: "text",
      agent: "text",
      session_id: "text",
      bookmark: "text?",
      recognised: { type: "integer", initially: 1 },
    },
    ["path"],
  ),
  index(store, "transcripts", "session_id"),
  table(store, "chores", { kind: "text", session_id: "text" }, ["kind", "session_id"]),
  table(
    store,
    "claims",
    {
      id: "text",
      project_id: "text",
      source_id: "text",
      receiver_id: "text?",
      work: "integer",
      at: "number",
      ...AUTHORSHIP,
    },
    ["id"],
  ),
  index(store, "claims", "source_id"),
  index(store, "claims", "receiver_id"),
  table(
    store,
    "notes",
    {
      id: "text",
      project_id: "text?",
      text: "text",
      session_id: "text?",
      at: "number",
      replaced_by: "text?",
      announced: "integer",
      ...AUTHORSHIP,
    },
    ["id"],
  ),
  index(store, "notes", "project_id"),
  table(store, "fixes", { signature: "text", session_id: "text", role: "text" }, ["signature", "session_id", "role"]),
  table(
    store,
    "proposals",
    { id: "text", project_id: "text", session_id: "text", state: "text", page: "text", at: "number" },
    ["id"],
  ),
  table(
    store,
    "deletions",
    { id: "text", kind: "text", project_id: "text?", at: "number", ...AUTHORSHIP, body: "text" },
    ["id"],
  ),
  index(store, "deletions", "kind"),
  table(store, "outlines", { stamp: "text", outline: "text" }, ["stamp"]),
  table(store, "withheld", { id: "text" }, ["id"]),
  table(store, "indexed_pages", { seq: "integer", terms: "text" }, ["seq"]),
  table(store, "indexed_sessions", { session_id: "text", project_id: "text", last_seq: "integer", events: "integer" }, [
    "session_id",
  ]),
  index(store, "indexed_sessions", "project_id", "events"),
];

async function first(store: Store): Promise<void> {
  for (const tables of [coreTables, wikiTables, modelTables, teamTables]) {
    for (const statement of tables(store)) await statement.execute();
  }
  await createFullText(store);
  await store.db.insertInto("meta").values({ key: "origin", value: randomId() }).execute();
}

/** The store's format version is the number of these that it has been through. A released one never changes. */
export const MIGRATIONS: readonly ((store: Store) => Promise<void>)[] = [first];
