// Keeps each session's row in step with its events, so that choosing what to hand over reads no events.

import { isAsking, onlyContinues } from "../brief/request.ts";
import { runsOf } from "../brief/runs.ts";
import { joinSentences } from "../brief/sentences.ts";
import { todosOf } from "../brief/todos.ts";
import { changedFiles, type Turn, turnsOf } from "../brief/turns.ts";
import { says } from "../brief/words.ts";
import { clip, oneLine } from "../events/clip.ts";
import { BOUNDARY_KINDS, ofKind, type Recorded } from "../events/event.ts";
import { learnNotes } from "../notes/notes.ts";
import { noteEvents } from "../store/changes.ts";
import { eventsOf } from "../store/events.ts";
import type { Store } from "../store/store.ts";
import type { Outcome, Session } from "../store/tables.ts";
import { learnFixes } from "./fixes.ts";
import { threadFor } from "./joining.ts";

const FILES_KEPT = 200;
const QUESTION_MAX_TURNS = 2;
const TITLE_MAX_BYTES = 160;

function outcomeOf(events: Recorded[], turns: Turn[]): Outcome {
  const last = turns.at(-1);
  const isQuick = turns.length <= QUESTION_MAX_TURNS && changedFiles(events).length === 0;
  if (
    isQuick &&
    turns[0]?.request &&
    isAsking(turns[0].request) &&
    last?.ending === "done" &&
    runsOf(events).length <= 1
  )
    return "question";
  const isLeftOpen =
    last?.ending !== "done" ||
    ofKind(last.events, "handover").length > 0 ||
    last.statements.some(({ text }) => says("open", text)) ||
    todosOf(events).some(({ status }) => status === "pending" || status === "active") ||
    runsOf(last.events).findLast(({ checks }) => checks.length > 0)?.result === "failed";
  return isLeftOpen ? "unfinished" : "finished";
}

export async function digestSession(store: Store, session: Session): Promise<void> {
  const events = await eventsOf(store, session.id);
  if (session.expired && events.length === 0) return;
  const kinds = await store.db
    .selectFrom("events")
    .select(({ fn }) => ["kind", fn.countAll().as("count"), fn.max("at").as("at")])
    .where("session_id", "=", session.id)
    .groupBy("kind")
    .execute();
  const work = kinds.filter(({ kind }) => !BOUNDARY_KINDS.includes(kind));
  const prompts = kinds.find(({ kind }) => kind === "prompt");
  const last = events.at(-1);
  const files = changedFiles(events).slice(0, FILES_KEPT);
  const turns = turnsOf(events);
  const requests = turns.flatMap((turn) => turn.request ?? []);
  const request =
    requests.find(({ isSubstantive, thoughts }) => isSubstantive && !onlyContinues(thoughts.join(" "))) ??
    turns[0]?.request;
  const thread_id = await threadFor(
    store,
    session,
    ofKind(events, "prompt").map(({ text }) => text),
    files,
  );
  if (thread_id !== session.thread_id) await noteEvents(store, session.id);
  await store.db
    .updateTable("sessions")
    .set({
      title: clip(
        oneLine(
          joinSentences(request?.thoughts ?? []) ||
            request?.gist ||
            (ofKind(events, "handover")[0]?.text.split("\n")[0] ?? ""),
        ),
        TITLE_MAX_BYTES,
      ),
      files: JSON.stringify(files),
      thread_id,
      outcome: outcomeOf(events, turns),
      work: work.reduce((sum, { count }) => sum + Number(count), 0),
      worked_at: Math.max(0, ...work.map(({ at }) => at)),
      prompts: Number(prompts?.count ?? 0),
      prompted_at: prompts?.at ?? 0,
      ended_at: last?.kind === "end" ? last.at : null,
    })
    .where("id", "=", session.id)
    .execute();
  await learnFixes(store, session, events);
  if (session.attended) await learnNotes(store, session, ofKind(events, "prompt"));
}
