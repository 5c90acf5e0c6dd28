// Keeps each session's row in step with its events, so that choosing what to hand over reads no events.
import { clip, oneLine } from "../events/clip.ts";
import { BOUNDARY_KINDS, ofKind } from "../events/event.ts";
import { eventsOf } from "../store/events.ts";
import type { Store } from "../store/store.ts";
import type { Session } from "../store/tables.ts";

const FILES_KEPT = 200;
const TITLE_MAX_BYTES = 160;

export async function digestSession(store: Store, session: Session): Promise<void> {
  const events = await eventsOf(store, session.id);
  const kinds = await store.db
    .selectFrom("events")
    .select(({ fn }) => ["kind", fn.countAll().as("count"), fn.max("at").as("at")])
    .where("session_id", "=", session.id)
    .groupBy("kind")
    .execute();
  const work = kinds.filter(({ kind }) => !BOUNDARY_KINDS.includes(kind));
  const prompts = kinds.find(({ kind }) => kind === "prompt");
  const last = events.at(-1);
  const files = new Set(ofKind(events, "edit").flatMap(({ paths }) => paths));
  await store.db
    .updateTable("sessions")
    .set({
      title: clip(oneLine(ofKind(events, "prompt")[0]?.text ?? ""), TITLE_MAX_BYTES),
      files: JSON.stringify([...files].slice(-FILES_KEPT)),
      work: work.reduce((sum, { count }) => sum + Number(count), 0),
      worked_at: Math.max(0, ...work.map(({ at }) => at)),
      prompts: Number(prompts?.count ?? 0),
      prompted_at: prompts?.at ?? 0,
      ended_at: last?.kind === "end" ? last.at : null,
    })
    .where("id", "=", session.id)
    .execute();
}
