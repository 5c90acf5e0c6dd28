import type { Store } from "./store.ts";

export const metaValue = async ({ db }: Store, key: string): Promise<string | undefined> =>
  (await db.selectFrom("meta").select("value").where("key", "=", key).executeTakeFirst())?.value;

export async function setMeta({ db }: Store, key: string, value: string): Promise<void> {
  await db
    .insertInto("meta")
    .values({ key, value })
    .onConflict((conflict) => conflict.column("key").doUpdateSet({ value }))
    .execute();
}
