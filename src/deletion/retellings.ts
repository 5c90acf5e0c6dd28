import type { Store } from "../store/store.ts";
import { versionsFrom } from "../wiki/erase.ts";
import { eraseVersions } from "../wiki/versions.ts";

/**
 * A model may have put a forgotten statement into other words, so when a session held it, all that a model made of
 * that session goes. A summary also goes when the statement is its own.
 */
export async function eraseRetellings(
  store: Store,
  sessionId: string,
  wasInSession: boolean,
  without: (text: string) => string,
): Promise<void> {
  const { db } = store;
  const summary = await db.selectFrom("summaries").selectAll().where("session_id", "=", sessionId).executeTakeFirst();
  const statements: { text: string }[] = JSON.parse(summary?.statements ?? "[]");
  if (wasInSession || statements.some(({ text }) => without(text) !== text)) {
    await db.deleteFrom("summaries").where("session_id", "=", sessionId).execute();
  }
  if (!wasInSession) return;
  const versions = versionsFrom(store, sessionId).select(["id", "project_id", "key"]).where("writer", "=", "model");
  await eraseVersions(store, await versions.execute());
}
