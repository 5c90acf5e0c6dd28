import { existsSync } from "node:fs";
import { join } from "node:path";
import { idOf } from "../events/ids.ts";
import type { Store } from "../store/store.ts";

/** What makes a project the same on two machines: its git remote, else its marker's name. With neither, nothing does. */
export async function sharingKey({ db, origin }: Store, projectId: string): Promise<string> {
  const checkouts = await db
    .selectFrom("checkouts")
    .selectAll()
    .where("project_id", "=", projectId)
    .orderBy("joined")
    .orderBy("seen_at", "desc")
    .execute();
  const cloned = checkouts.find(({ remote }) => remote);
  if (cloned?.remote) {
    // A marker can make one folder of a repository a project of its own.
    const part = cloned.named && !existsSync(join(cloned.path, ".git")) ? cloned.named : "";
    return `remote:${idOf(cloned.remote, part.toLowerCase())}`;
  }
  const named = checkouts.find((checkout) => checkout.named)?.named;
  return `own:${named ? idOf(named.toLowerCase()) : idOf(origin, projectId)}`;
}
