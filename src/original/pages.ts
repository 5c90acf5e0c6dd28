import { idOf } from "../events/ids.ts";
import { admitVersion } from "../gate/store-gate.ts";
import { messageOf } from "../host/failure.ts";
import type { Place } from "../projects/locate.ts";
import { versionById } from "../store/pages.ts";
import type { Store } from "../store/store.ts";
import { fieldOf, stored } from "../wiki/content.ts";
import { listFiles, readFile } from "../wiki/files.ts";
import { parsePage } from "../wiki/markdown.ts";
import { safePathFor, stemOf } from "../wiki/paths.ts";
import { addVersion } from "../wiki/versions.ts";

/** What the original generates beside its pages. */
const NOT_A_PAGE = /^(?:_meta\.md|index\.md|log(?:-\d{4}-\d\d)?\.md|_pending\/.*)$/;

export const pageFilesIn = (folder: string): string[] => listFiles(folder).filter((name) => !NOT_A_PAGE.test(name));

/** `sessions` gives our id for each of the original's, so that a session's page goes when the session does. */
export async function importPages(
  store: Store,
  project_id: string,
  place: Place,
  folder: string,
  sessions: Map<string, string>,
) {
  const result = { pages: 0, unreadable: [] as string[] };
  for (const name of pageFilesIn(folder)) {
    try {
      const { text, modifiedAt } = readFile(folder, name);
      const { content } = parsePage(name, text);
      const { frontmatter, body } = stored(content);
      const source = sessions.get(fieldOf(content.frontmatter, "session_id") || stemOf(name));
      // A file's time may be that of its copying, so it is gated as older than every deletion.
      const version = await admitVersion(
        store,
        {
          id: idOf("original", project_id, name, text),
          project_id,
          path: safePathFor(name),
          parent_id: null,
          deleted: 0 as const,
          frontmatter,
          body,
          // The original does not record whether a person wrote it.
          writer: "agent" as const,
          sources: JSON.stringify(source ? [source] : []),
          at: 0,
          origin: store.origin,
          author: store.author,
        },
        place,
      );
      if (!version || (await versionById(store, version.id))) continue;
      await addVersion(store, { ...version, at: Math.min(modifiedAt, Date.now()) });
      result.pages++;
    } catch (error) {
      result.unreadable.push(`${folder}/${name}: ${messageOf(error)}`);
    }
  }
  return result;
}
