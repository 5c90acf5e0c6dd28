import { z } from "zod";
import { idOf } from "../../events/ids.ts";
import { plural } from "../../events/wording.ts";
import { eventsOf } from "../../store/events.ts";
import { pageAt, pageKey } from "../../store/pages.ts";
import { type Store, write } from "../../store/store.ts";
import type { Session } from "../../store/tables.ts";
import { type Suggestion, suggestionsOf } from "../../wiki/suggestions.ts";
import { withModel } from "../models/optional.ts";
import { operation, scope } from "../operation.ts";
import { chosenSession, sessionArgument } from "../projects/look-up.ts";
import { settledProjectId } from "../settle.ts";
import { describeProposal } from "./pending.ts";

/** Stages what is new in a suggestion. The same words get the same id, so a rejection is final, whichever session repeats them. */
async function stage(store: Store, session: Session, suggestion: Suggestion) {
  const { project_id, id: session_id } = session;
  const written = (await pageAt(store, pageKey(project_id, suggestion.path)))?.body.split("\n") ?? [];
  const lines = suggestion.lines.filter((line) => !written.includes(line));
  const id = idOf("proposal", project_id, suggestion.path, ...lines);
  const known = await store.db.selectFrom("proposals").select("state").where("id", "=", id).executeTakeFirst();
  if (lines.length === 0 || known) return { path: suggestion.path, reason: `already ${known?.state ?? "written"}` };
  const row = {
    id,
    project_id,
    session_id,
    state: "pending",
    page: JSON.stringify({ ...suggestion, lines }),
    at: Date.now(),
  } as const;
  await store.db.insertInto("proposals").values(row).execute();
  return describeProposal(row);
}

export const autoImprove = operation({
  name: "auto-improve",
  description: "Propose rules and procedures from a session, for `pending-writes` to approve",
  input: z.object({
    session_id: sessionArgument,
    min_observations: z.number().int().min(0).default(1).describe("Skip a smaller session"),
    min_session_duration_secs: z.number().min(0).default(0).describe("Skip a shorter session"),
    min_confidence: z.number().min(0).max(1).default(0).describe("From 0 to 1"),
    max_proposals: z.number().int().min(1).default(5).describe("At most this many"),
    max_input_tokens: z.number().int().min(1000).optional().describe("For the model"),
    ...scope,
  }),
  async run(context, input) {
    await settledProjectId(context, input.project);
    const session = await chosenSession(context, input.project, input.session_id);
    const isTooSlight =
      session.work < input.min_observations ||
      Math.max(0, session.worked_at - session.started_at) < input.min_session_duration_secs * 1000;
    const proposals: ReturnType<typeof describeProposal>[] = [];
    const skipped: { path: string; reason: string }[] = [];
    // The events are read under the lock, so that nothing is proposed from what has just been forgotten.
    const stageAll = async (locked: Store, more: Suggestion[] = []): Promise<Suggestion[]> => {
      const all = isTooSlight
        ? []
        : [...suggestionsOf(await eventsOf(locked, session.id), session.attended === 1), ...more];
      for (const suggestion of all.filter(({ confidence }) => confidence >= input.min_confidence)) {
        if (proposals.length >= input.max_proposals) break;
        const staged = await stage(locked, session, suggestion);
        if ("id" in staged) proposals.push(staged);
        else skipped.push(staged);
      }
      return all;
    };
    const asked = await withModel(context, async (model, guard) => {
      const events = isTooSlight ? [] : await eventsOf(context.store, session.id);
      const more = await model.suggestions(context, events, input.max_input_tokens);
      return guard((locked) => stageAll(locked, more));
    });
    const suggestions = asked.result ?? (await write(context.store, stageAll));
    return {
      run_id: idOf("run", session.id, session.work),
      session_id: session.id,
      approval_required: true,
      approval_policy: "manual",
      summary: `${plural(proposals.length, "new proposal")}. The user reviews proposals with \`ai-memory pending-writes list\`.`,
      warnings: isTooSlight
        ? ["The session is smaller or shorter than the minimum that was asked for."]
        : asked.warnings,
      rejected_candidates_count: suggestions.length - proposals.length - skipped.length,
      proposals,
      skipped,
    };
  },
});
