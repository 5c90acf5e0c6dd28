// The index holds nothing that the records do not, so it can always be made again from them.
import { addChores } from "../store/chores.ts";
import { purgeFullText, resetFullText } from "../store/full-text.ts";
import { selectPages } from "../store/pages.ts";
import { batches, type Store, write } from "../store/store.ts";
import { indexEvents } from "./events.ts";
import { indexPage } from "./page-index.ts";

/** Throws the index away, unread, and builds it again. If it is interrupted, the next search finishes the events. */
export async function rebuildIndex(store: Store): Promise<void> {
  await write(store, async (locked) => {
    const { db } = locked;
    await resetFullText(locked);
    await db.deleteFrom("indexed_pages").execute();
    await db.deleteFrom("indexed_sessions").execute();
    for (const { id } of await db.selectFrom("sessions").select("id").execute()) await addChores(locked, id, ["index"]);
    const pages = await db.selectFrom("pages").select("seq").orderBy("seq").execute();
    for (const batch of batches(pages.map(({ seq }) => seq))) {
      for (const page of await selectPages(locked).where("pages.seq", "in", batch).execute())
        await indexPage(locked, page);
    }
  });
  await indexEvents(store);
}

/**
 * Takes the words of every deleted page and event out of the index, and so out of the database's pages. Call it after
 * the deleting transaction, not inside it. It rewrites the whole index, so it is for deletions that a person asked for.
 */
export async function purgeIndex(store: Store): Promise<void> {
  const { db } = store;
  await db.deleteFrom("indexed_pages").where("seq", "not in", db.selectFrom("pages").select("seq")).execute();
  await db
    .deleteFrom("indexed_sessions")
    .where("session_id", "not in", db.selectFrom("sessions").select("id"))
    .execute();
  await purgeFullText(store);
}
