// Deleting for good, history included. Call `syncWiki` before, so that no hand edit is missed, and `mirrorPages` after.
import { diffLines } from "diff";
import { idOf, shortId } from "../events/ids.ts";
import type { PageKey, PageVersion } from "../store/page-tables.ts";
import { pageAt } from "../store/pages.ts";
import { type Store, write } from "../store/store.ts";
import { savePage } from "./record.ts";
import { eraseVersions } from "./versions.ts";

/** A query for the versions that hold text of this session or note. */
export const versionsFrom = ({ db }: Store, sourceId: string) =>
  db
    .selectFrom("page_sources")
    .innerJoin("page_versions", "page_versions.id", "page_sources.version_id")
    .where("source_id", "=", sourceId);

/** The lines that were added to `basis`. One that only rewords a line of it may still give that line away. */
const additionsTo = (basis: string, edited: string): string =>
  diffLines(`${basis}\n`, `${edited}\n`)
    .flatMap((part, index, parts) => (part.added && !parts[index - 1]?.removed ? part.value : []))
    .join("")
    .trim();

/** What a person added to generated text is theirs, and moves to a page whose name says nothing of the rest. */
async function keepOwnWords(store: Store, edited: PageVersion, versions: PageVersion[]): Promise<void> {
  const [body] = versions
    .filter(({ writer, deleted }) => writer !== "person" && !deleted)
    .map((basis) => additionsTo(basis.body, edited.body))
    .sort((a, b) => a.length - b.length);
  if (!body) return;
  // Every machine that the deletion reaches does this, and they must come to one page.
  const path = `notes/kept-${shortId(idOf("kept", edited.id))}.md`;
  const content = { frontmatter: { title: "Your additions to a deleted page" }, body };
  await savePage(
    { ...store, author: edited.author },
    { projectId: edited.project_id, path, content, writer: "person" },
  );
}

const countPages = (versions: PageKey[]): number => new Set(versions.map(({ key }) => key)).size;

/** Erases every version that holds text of this session or note, and returns of how many pages. */
export function erasePagesFrom(store: Store, sourceId: string): Promise<number> {
  return write(store, async (locked) => {
    const versions = await versionsFrom(locked, sourceId).selectAll("page_versions").execute();
    for (const version of versions.filter(({ writer }) => writer === "person")) {
      const isCurrent = (await pageAt(locked, version))?.version_id === version.id;
      if (isCurrent)
        await keepOwnWords(
          locked,
          version,
          versions.filter(({ key }) => key === version.key),
        );
    }
    await eraseVersions(locked, versions);
    return countPages(versions);
  });
}

export function erasePagesOf(store: Store, projectId: string, until: number): Promise<number> {
  return write(store, async (locked) => {
    const versions = locked.db.selectFrom("page_versions").select(["id", "project_id", "key"]);
    const due = await versions.where("project_id", "=", projectId).where("at", "<=", until).execute();
    await eraseVersions(locked, due);
    return countPages(due);
  });
}
