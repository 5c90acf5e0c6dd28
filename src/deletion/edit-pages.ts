import { editedPage } from "../gate/forgetting.ts";
import { batches, type Store } from "../store/store.ts";
import { contentOf, stored } from "../wiki/content.ts";
import { derivePage, eraseVersions } from "../wiki/versions.ts";

type Edit = (text: string) => string;

async function editFeedback({ db }: Store, projectId: string, edit: Edit): Promise<void> {
  const feedback = await db.selectFrom("page_feedback").selectAll().where("project_id", "=", projectId).execute();
  for (const { id, reason } of feedback.filter(({ reason }) => edit(reason) !== reason)) {
    await db
      .updateTable("page_feedback")
      .set({ reason: edit(reason) })
      .where("id", "=", id)
      .execute();
  }
}

/**
 * Edits versions where they stand, so that the rest of each page and of its history is kept. A page whose very name
 * would change goes. Returns how many pages that touched.
 */
export async function editPages(store: Store, projectId: string, until: number, edit: Edit): Promise<number> {
  const { db } = store;
  const versions = db.selectFrom("page_versions");
  const ids = await versions.select("id").where("project_id", "=", projectId).where("at", "<=", until).execute();
  const changed = new Set<string>();
  for (const batch of batches(ids.map(({ id }) => id))) {
    for (const version of await versions.selectAll().where("id", "in", batch).execute()) {
      const text = editedPage(version, edit);
      if (text?.body === version.body && text.frontmatter === version.frontmatter) continue;
      changed.add(version.key);
      if (!text) {
        await eraseVersions(store, [version]);
        continue;
      }
      await db
        .updateTable("page_versions")
        .set(stored(contentOf(text)))
        .where("id", "=", version.id)
        .execute();
      // A page and its file are left alone for as long as they name the same version.
      await db.updateTable("pages").set({ version_id: "" }).where("version_id", "=", version.id).execute();
      await db.updateTable("page_files").set({ version_id: null }).where("version_id", "=", version.id).execute();
      await derivePage(store, version);
    }
  }
  await editFeedback(store, projectId, edit);
  return changed.size;
}
