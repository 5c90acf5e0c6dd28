// The changes that can be made to a page on this machine. They touch only the database: `mirrorPages` writes the files.
import { randomId } from "../events/ids.ts";
import type { PageVersion, Writer } from "../store/page-tables.ts";
import { pageAt, pageKey, sourcesOf, versionById } from "../store/pages.ts";
import { type Store, write } from "../store/store.ts";
import { type Content, stored } from "./content.ts";
import { addVersion, standingAt } from "./versions.ts";

export interface Change {
  /** A project's id, or `GLOBAL`. */
  projectId: string;
  /** As `pagePath` returns it. */
  path: string;
  /** Null deletes the page. */
  content: Content | null;
  writer: Writer;
  /** The sessions and notes whose text it holds. Those of the text that it keeps are added. */
  sources?: string[];
  /** The version that the writer started from, or null for none. Default: the current one. */
  parentId?: string | null;
  at?: number;
}

export interface Saved {
  /** The version that now holds the content. Absent when generated text gave way, or the text was deleted for good. */
  id?: string;
  /** What the page was before. */
  previousId?: string;
  path: string;
}

function sharesALine(earlier: string, later: string): boolean {
  const lines = new Set(earlier.split("\n").map((line) => line.trim()));
  return later.split("\n").some((line) => line.trim() !== "" && lines.has(line.trim()));
}

async function currentVersion(store: Store, projectId: string, path: string): Promise<PageVersion | undefined> {
  const key = pageKey(projectId, path);
  const page = await pageAt(store, key);
  const id = page?.version_id ?? (await standingAt(store, key)).head?.id;
  const version = id === undefined ? undefined : await versionById(store, id);
  return version && { ...version, path: page?.path ?? path };
}

export function savePage(store: Store, change: Change): Promise<Saved> {
  const { projectId, content, writer } = change;
  const text = stored(content ?? { frontmatter: {}, body: "" });
  const deleted = content ? 0 : 1;
  return write(store, async (locked) => {
    const current = await currentVersion(locked, projectId, change.path);
    const saved = { previousId: current?.id, path: current?.path ?? change.path };
    const isGenerated = writer === "extraction";
    if (isGenerated && current && current.writer !== "extraction") return saved;
    if (writer === "model" && current && current.writer !== "extraction" && current.writer !== "model") return saved;
    const isSame = current?.deleted === deleted && current.digest === text.digest;
    if (isSame || (deleted && !current)) return { ...saved, id: current?.id };

    // Generated text starts afresh each time, so that the version before it is spent and can go.
    const parentId = isGenerated && content ? null : change.parentId === undefined ? current?.id : change.parentId;
    const parent = parentId === current?.id ? current : parentId ? await versionById(locked, parentId) : undefined;
    // Text that is edited after it was generated again starts from a version that is gone.
    const basis = parent ?? (isGenerated ? undefined : current);
    const inherited = basis && (deleted || sharesALine(basis.body, text.body)) ? sourcesOf(basis) : [];
    const id = randomId();
    const isAdmitted = await addVersion(locked, {
      id,
      project_id: projectId,
      path: saved.path,
      parent_id: parentId ?? null,
      deleted,
      frontmatter: text.frontmatter,
      body: text.body,
      writer,
      sources: JSON.stringify([...new Set([...(change.sources ?? []), ...inherited])]),
      at: Math.max(change.at ?? Date.now(), isGenerated && current ? current.at + 1 : 0),
      origin: store.origin,
      author: store.author,
    });
    return isAdmitted ? { ...saved, id } : saved;
  });
}
