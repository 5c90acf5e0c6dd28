// A model can repeat deleted text in other words, where no filter would find it.
import { Failure } from "../host/failure.ts";
import { type Store, unconfined, write } from "../store/store.ts";

/** Runs `work` in a transaction, unless something has been deleted in the meantime. */
export type Guard = <Result>(work: (locked: Store) => Promise<Result>) => Promise<Result>;

async function deletionsIn(store: Store): Promise<number> {
  const { db } = unconfined(store);
  const { count } = await db.selectFrom("deletions").select(db.fn.countAll().as("count")).executeTakeFirstOrThrow();
  return Number(count);
}

/** Call it before reading what a model will be shown, and use the answer only through what it returns. */
export async function guardAgainstDeletion(store: Store): Promise<Guard> {
  const before = await deletionsIn(store);
  return (work) =>
    write(store, async (locked) => {
      if ((await deletionsIn(locked)) === before) return work(locked);
      throw new Failure("conflict", "Something was deleted while the model worked, so its answer was thrown away.");
    });
}
