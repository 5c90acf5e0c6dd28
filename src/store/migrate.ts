import { Failure } from "../host/failure.ts";
import { setMeta } from "./meta.ts";
import { type Store, write } from "./store.ts";

/** The length of `MIGRATIONS`, which are loaded only when one is due. */
export const STORE_VERSION = 1;

async function readMeta({ db }: Store): Promise<Map<string, string>> {
  const rows = await db.selectFrom("meta").selectAll().execute();
  return new Map(rows.map(({ key, value }) => [key, value]));
}

/** Brings the schema up to date, all or nothing, and returns the store with its own `origin`. */
export async function migrate(store: Store): Promise<Store> {
  let meta = await readMeta(store).catch(() => undefined);
  if (Number(meta?.get("version") ?? 0) < STORE_VERSION) {
    const { MIGRATIONS } = await import("./schema.ts");
    meta = await write(store, async (locked) => {
      // Another process may have done it while this one waited for the lock.
      const tables = await locked.db.introspection.getTables();
      const version = tables.some(({ name }) => name === "meta") ? Number((await readMeta(locked)).get("version")) : 0;
      if (version >= STORE_VERSION) return readMeta(locked);
      for (const migration of MIGRATIONS.slice(version)) await migration(locked);
      await setMeta(locked, "version", String(MIGRATIONS.length));
      return readMeta(locked);
    });
  }
  if (Number(meta?.get("version")) > STORE_VERSION) {
    throw new Failure(
      "conflict",
      `The store has format ${meta?.get("version")}, and this ai-memory knows up to ${STORE_VERSION}. Upgrade ai-memory.`,
    );
  }
  return { ...store, origin: meta?.get("origin") ?? "" };
}
