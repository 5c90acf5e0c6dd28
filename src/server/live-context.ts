import { dataPath } from "../host/data-dir.ts";
import { type Context, openContext } from "../operations/context.ts";
import { inodeOf } from "../store/sqlite-driver.ts";

/** Returns a function that gives `context`, opened anew whenever a restore or a repair has replaced the database. */
export function liveContext(context: Context): () => Promise<Context> {
  const path = dataPath(context.host, "database");
  let open = { context, inode: inodeOf(path) };
  let opening: Promise<Context> | undefined;

  async function reopen(inode: number): Promise<Context> {
    const former = open.context;
    open = { context: await openContext(former.host), inode };
    await former.store.db.destroy();
    return open.context;
  }

  return async () => {
    const inode = context.store.dialect === "sqlite" ? inodeOf(path) : undefined;
    // For a moment there is no file, and opening it then would make an empty one.
    if (inode === undefined || inode === open.inode) return open.context;
    opening ??= reopen(inode).finally(() => {
      opening = undefined;
    });
    return opening;
  };
}
