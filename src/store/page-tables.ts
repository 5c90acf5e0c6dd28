// The wiki's rows. `page_versions` and `page_feedback` are records. The rest is derived, or is this machine's own.
import type { Generated, Selectable } from "kysely";
import type { Flag } from "./tables.ts";

/** Stands in for a project's id, and for its name, on pages that hold in every project. */
export const GLOBAL = "_global";

/** Who made a version, in the order in which they prevail over each other. A sweep only deletes. */
export const WRITERS = ["person", "agent", "model", "sweep", "extraction"] as const;
export type Writer = (typeof WRITERS)[number];

export const TIERS = ["working", "episodic", "semantic", "procedural"] as const;
type Tier = (typeof TIERS)[number];

export const SIGNALS = ["helpful", "not_helpful", "stale", "wrong"] as const;
export type Signal = (typeof SIGNALS)[number];

/** A page's identity. `key` is its path with letter case and Unicode form taken out. */
export interface PageKey {
  project_id: string;
  key: string;
}

export interface PageTables {
  /** Never updated. */
  page_versions: PageKey & {
    seq: Generated<number>;
    id: string;
    path: string;
    parent_id: string | null;
    deleted: Flag;
    /** A JSON object. */
    frontmatter: string;
    body: string;
    /** Of the frontmatter and the body. */
    digest: string;
    writer: Writer;
    /** A JSON list of the sessions and notes whose text it holds. */
    sources: string;
    at: number;
    origin: string;
    author: string;
  };
  /** `page_versions.sources`, for looking up. */
  page_sources: { source_id: string; version_id: string };
  /** The pages that exist now. */
  pages: PageKey & {
    /** Stays the same while the page exists. */
    seq: Generated<number>;
    path: string;
    version_id: string;
    /** Its version's key, which differs from its own when it is the losing side of a conflict. */
    home: string;
    title: string;
    kind: string;
    tier: Tier;
    pinned: Flag;
    expires_at: number | null;
    writer: Writer;
    updated_at: number;
    salience: Generated<number>;
    /** On how many days it was read, and when last. Kept only for pages that age. */
    reads: Generated<number>;
    read_at: Generated<number>;
  };
  page_feedback: PageKey & {
    id: string;
    version_id: string;
    signal: Signal;
    reason: string;
    at: number;
    origin: string;
    author: string;
  };
  /** Each file of the wiki as it was last seen. */
  page_files: PageKey & {
    name: string;
    /** A hash of its name, size and times. With 0, it is read again. */
    stamp: number;
    /** The version that it holds. */
    version_id: string | null;
    /** The version that it says it holds, which a hand edit does not change. */
    claim: string | null;
    /** Why it could not be taken in. Such a file is never replaced. */
    problem: string | null;
  };
  /** Pages whose files are behind. Noted in the transaction that changes the page, so a crash loses none. */
  unmirrored: PageKey;
  wiki_folders: { project_id: string; folder: string };
}

export type PageVersion = Omit<Selectable<PageTables["page_versions"]>, "seq">;
export type PageRow = Selectable<PageTables["pages"]>;
export type PageFile = Selectable<PageTables["page_files"]>;
