// The ids of sessions and events that may never be stored again, whichever transcript or machine offers them.
import { batches, type Store } from "../store/store.ts";

export async function withhold({ db }: Store, ids: string[]): Promise<void> {
  for (const batch of batches(ids)) {
    await db
      .insertInto("withheld")
      .values(batch.map((id) => ({ id })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

export async function withheldAmong({ db }: Store, ids: string[]): Promise<Set<string>> {
  const found = new Set<string>();
  for (const batch of batches(ids)) {
    for (const { id } of await db.selectFrom("withheld").select("id").where("id", "in", batch).execute()) found.add(id);
  }
  return found;
}
