import { Failure } from "../host/failure.ts";
import { isLocked } from "../store/sqlite-driver.ts";
import { type Store, write } from "../store/store.ts";

/** The record is at fault, and sending it again would change nothing. */
export const isRefusal = (error: unknown): error is Failure =>
  error instanceof Failure && ["invalid", "forbidden"].includes(error.code);

/**
 * Stores a batch in one transaction or, if that fails, each item in its own, so that one bad record blocks no other.
 * Returns the error of each item that failed.
 */
export async function storeEach<Item>(
  store: Store,
  projectId: string,
  items: Item[],
  work: (locked: Store, items: Item[]) => Promise<void>,
): Promise<Map<Item, unknown>> {
  const errors = new Map<Item, unknown>();
  const attempt = (some: Item[]) => write(store, (locked) => work(locked, some), projectId);
  if (items.length === 0) return errors;
  try {
    await attempt(items);
  } catch (error) {
    if (isLocked(error)) throw error;
    for (const item of items) await attempt([item]).catch((error: unknown) => errors.set(item, error));
  }
  return errors;
}
