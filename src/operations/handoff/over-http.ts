// Handing over through MCP on a server, where the caller has a project and no directory.

import { idOf, randomId } from "../../events/ids.ts";
import { sanitize } from "../../events/sanitize.ts";
import { admitRows } from "../../gate/store-gate.ts";
import { type Handover, handoverEvents } from "../../handoff/handover.ts";
import { appendEvents, eventRow, RANK } from "../../store/append.ts";
import { write } from "../../store/store.ts";
import { type Context, requireProject } from "../context.ts";
import { refresh } from "../refresh.ts";

/** To every machine, the server included, the caller is another one. */
const CALLER_ORIGIN = idOf("http");

/** Stores the note as a session of its own, and returns that session's id. */
export async function beginOverHttp(context: Context, input: Handover & { project?: string; shared: boolean }) {
  const project = await requireProject(context, input.project);
  const [id, at] = [randomId(), Date.now()];
  const rows = [...handoverEvents(input).flatMap((event) => sanitize(event) ?? []), { kind: "end" } as const].map(
    (event) => eventRow({ id: randomId(), session_id: id, at, position: null, rank: RANK.hook }, event),
  );
  await write(context.store, async (locked) => {
    await locked.db
      .insertInto("sessions")
      .values({
        id,
        thread_id: id,
        vendor_id: id,
        project_id: project.id,
        worktree: "",
        root: "",
        cwd: "",
        agent: "mcp",
        origin: CALLER_ORIGIN,
        author: locked.author,
        attended: 1,
        shared: input.shared ? 1 : 0,
        started_at: at,
      })
      .execute();
    await appendEvents(locked, id, await admitRows(locked, { sessionId: id, startedAt: at, project }, rows));
  });
  await refresh(context);
  return id;
}
