// What a background fold does last, when a provider is set. Nobody waits for it.
import { MINUTE_MS } from "../../events/wording.ts";
import { Failure } from "../../host/failure.ts";
import { alone } from "../../models/ledger.ts";
import type { Role } from "../../models/providers.ts";
import { dueSession, summarise } from "../../models/summarise.ts";
import { countLacking, embedSome } from "../../models/vectors.ts";
import type { Context } from "../context.ts";
import { consolidateThread } from "../review/consolidate.ts";

/** What is left waits for the next fold, so that this one stays short-lived. */
const STEPS_PER_FOLD = 5;

async function summariseNext(context: Context): Promise<void> {
  const session = await dueSession(context.store);
  if (!session) return;
  await summarise(context, session);
  if (context.config.consolidate_on_session_end && session.ended_at !== null) {
    await consolidateThread(context, session.thread_id);
  }
}

/** It looks for work again after each turn, so what another fold left to it is not missed. */
async function takeTurns(context: Context, role: Role, isDue: () => Promise<unknown>, step: () => Promise<unknown>) {
  if (context.config[`${role}_provider`] === "off") return;
  // A step is two calls at most. The requests that were too long before them are refused at once.
  const maxMs = 2 * context.config.llm_timeout_secs * 1000 + MINUTE_MS;
  try {
    for (let steps = 0; steps < STEPS_PER_FOLD && (await isDue()); steps++) {
      if (!(await alone(context.store, role, maxMs, () => step().then(() => true)))) return;
    }
  } catch (error) {
    // `status` tells of a failing provider and of the budget.
    if (!(error instanceof Failure)) throw error;
  }
}

export async function useModels(context: Context): Promise<void> {
  await takeTurns(
    context,
    "llm",
    () => dueSession(context.store),
    () => summariseNext(context),
  );
  await takeTurns(
    context,
    "embedding",
    () => countLacking(context),
    () => embedSome(context),
  );
}
