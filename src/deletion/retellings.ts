import type { Store } from "../store/store.ts";
import { versionsFrom } from "../wiki/erase.ts";
import { eraseVersions } from "../wiki/versions.ts";

/** Every string in a JSON text, at any depth. */
function stringsIn(json: string): string[] {
  const strings: string[] = [];
  JSON.parse(json, (_, value) => typeof value === "string" && strings.push(value));
  return strings;
}

/**
 * A model may have put a forgotten statement into other words, so when a session held it, all that was made of that
 * session goes: its summary, its pending proposals and its model's pages. The first two also go when they hold it.
 */
export async function eraseRetellings(
  store: Store,
  sessionId: string,
  wasInSession: boolean,
  without: (text: string) => string,
): Promise<void> {
  const { db } = store;
  const mustGo = (texts: string[]): boolean => wasInSession || texts.some((text) => without(text) !== text);
  const summary = await db.selectFrom("summaries").selectAll().where("session_id", "=", sessionId).executeTakeFirst();
  const statements: { text: string }[] = JSON.parse(summary?.statements ?? "[]");
  if (mustGo(statements.map(({ text }) => text)))
    await db.deleteFrom("summaries").where("session_id", "=", sessionId).execute();
  const proposals = db.selectFrom("proposals").select(["id", "page"]).where("session_id", "=", sessionId);
  for (const { id, page } of await proposals.where("state", "=", "pending").execute()) {
    if (mustGo(stringsIn(page))) await db.deleteFrom("proposals").where("id", "=", id).execute();
  }
  if (!wasInSession) return;
  const versions = versionsFrom(store, sessionId).select(["id", "project_id", "key"]).where("writer", "=", "model");
  await eraseVersions(store, await versions.execute());
}
