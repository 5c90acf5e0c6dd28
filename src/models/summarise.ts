// One summary for each session that has ended or gone quiet.
import { DAY_MS, MINUTE_MS } from "../events/wording.ts";
import { admitText } from "../gate/store-gate.ts";
import { eventsOf } from "../store/events.ts";
import type { Store } from "../store/store.ts";
import type { Session } from "../store/tables.ts";
import { fitsWith } from "./claims.ts";
import { ModelFault } from "./fault.ts";
import { guardAgainstDeletion } from "./guard.ts";
import { type Caller, endpointOf, nameOf } from "./providers.ts";
import { entriesOf } from "./record.ts";
import { type Statement, statementsAbout } from "./statements.ts";

const QUIET_MS = 10 * MINUTE_MS;
/** Turning a model on, or importing a year of transcripts, does not send it the past. */
const FRESH_MS = 3 * DAY_MS;
const WORK_MIN_EVENTS = 3;

export const WORK_KINDS = {
  decided: "a choice that still stands, with its reason",
  failed: "an approach that was tried and given up, and why",
  learned: "a fact about the code or its environment that took work to find",
  next: "what remains to be done",
};
export type WorkKind = keyof typeof WORK_KINDS;

export const RESULTS_ARE_RECORDED =
  "The user's requests, the changed files, test results and git state are given separately, so leave them out.";

/** The latest of this machine's sessions that wants a summary. Quick questions and scripts that changed nothing get none. */
export function dueSession({ db, origin }: Store, now = Date.now()): Promise<Session | undefined> {
  return db
    .selectFrom("sessions")
    .leftJoin("summaries", "summaries.session_id", "sessions.id")
    .selectAll("sessions")
    .where("origin", "=", origin)
    .where("sessions.worked_at", ">", now - FRESH_MS)
    .where("sessions.work", ">=", WORK_MIN_EVENTS)
    .where("outcome", "!=", "question")
    .where((row) => row.or([row("attended", "=", 1), row("files", "!=", "[]")]))
    .where((row) => row.or([row("ended_at", "is not", null), row("sessions.worked_at", "<", now - QUIET_MS)]))
    .where((row) => row.or([row("tried", "is", null), row("tried", "<", row.ref("sessions.work"))]))
    .orderBy("sessions.worked_at", "desc")
    .limit(1)
    .executeTakeFirst();
}

export async function summarise(caller: Caller, session: Session): Promise<void> {
  const { id, project_id, work, worked_at, started_at } = session;
  const guard = await guardAgainstDeletion(caller.store);
  const events = await eventsOf(caller.store, id);
  const model = nameOf(endpointOf(caller, "llm"));
  const save = ({ db }: Store, statements?: Statement[]) => {
    const row = { session_id: id, model, worked_at, tried: work, statements: JSON.stringify(statements ?? []) };
    return db
      .insertInto("summaries")
      .values(row)
      .onConflict((conflict) => conflict.column("session_id").doUpdateSet(statements ? row : { tried: work }))
      .execute();
  };
  const purpose = `Another coding agent will take over this session's work. Tell it what it must know, in at most 12 statements. ${RESULTS_ARE_RECORDED}`;
  try {
    const statements = await statementsAbout(caller, { purpose, kinds: WORK_KINDS }, entriesOf(events));
    const fitting = statements.filter(fitsWith(events));
    await guard(async (locked) => {
      const kept: Statement[] = [];
      for (const statement of fitting) {
        if ((await admitText(locked, project_id, statement.text, started_at)) === statement.text) kept.push(statement);
      }
      await save(locked, kept);
    });
  } catch (error) {
    // What was paid for, or can never fit, is not sent again until the session has more to tell.
    if (error instanceof ModelFault && (!error.circumstances.isFree || error.circumstances.isTooLong))
      await guard((locked) => save(locked));
    throw error;
  }
}
