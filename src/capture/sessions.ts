import { idOf } from "../events/ids.ts";
import { redact } from "../events/redact.ts";
import type { Host } from "../host/host.ts";
import { registerWorkplace } from "../projects/registry.ts";
import { sessionById } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";
import type { SessionOrigin } from "./spool.ts";

/** Makes sure that the session has a row, and says whether that is new. It stays in the project where it was first seen. */
export async function ensureSession(store: Store, host: Host, origin: SessionOrigin): Promise<boolean> {
  const { agent, vendorId, cwd, place, attended, at } = origin;
  const id = idOf(agent, vendorId);
  const known = await sessionById(store, id);
  if (known) {
    const changes = {
      attended: attended === undefined ? known.attended : attended ? 1 : 0,
      started_at: Math.min(known.started_at, at),
    } as const;
    if (changes.attended !== known.attended || changes.started_at !== known.started_at) {
      await store.db.updateTable("sessions").set(changes).where("id", "=", id).execute();
    }
    return false;
  }
  const { project, worktree } = await registerWorkplace(store, host, place);
  await store.db
    .insertInto("sessions")
    .values({
      id,
      project_id: project.id,
      worktree,
      root: place.root,
      cwd,
      agent,
      vendor_id: redact(vendorId),
      origin: store.origin,
      author: store.author,
      attended: attended === false ? 0 : 1,
      started_at: at,
      thread_id: id,
    })
    .execute();
  return true;
}
