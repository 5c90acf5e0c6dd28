// What a member may do to a teammate's records. Which projects they see at all is `store/confine.ts`.
import type { ExpressionBuilder } from "kysely";
import type { Deletion } from "../gate/deletion.ts";
import { Failure } from "../host/failure.ts";
import { isUser } from "../store/authors.ts";
import { feedOf } from "../store/changes.ts";
import { sessionById } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";
import type { Tables } from "../store/tables.ts";

/** One person's logins differ from machine to machine. */
export const isSamePerson = (a: string, b: string): boolean => a === b || (!isUser(a) && !isUser(b));

/** The sessions that may be handed to the person whom the store acts for: their own, and those of shared threads. */
export const isOpenTo =
  ({ author }: Store) =>
  (where: ExpressionBuilder<Tables, "sessions">) =>
    where.or([
      isUser(author) ? where("sessions.author", "=", author) : where("sessions.author", "not like", "@%"),
      where.exists(
        where
          .selectFrom("sessions as member")
          .select("member.id")
          .whereRef("member.thread_id", "=", "sessions.thread_id")
          .where("member.shared", "=", 1),
      ),
    ]);

export async function mayTakeUp(store: Store, threadId: string): Promise<boolean> {
  const closed = store.db
    .selectFrom("sessions")
    .select("id")
    .where("thread_id", "=", threadId)
    .where((where) => where.not(isOpenTo(store)(where)));
  return (await closed.limit(1).executeTakeFirst()) === undefined;
}

/** On a server, a user deletes their own sessions. The project's owner deletes anyone's, or all of it. */
export async function checkMayDelete(store: Store, deletion: Deletion): Promise<void> {
  if (!store.user) return;
  const feed = await feedOf(store, deletion.project_id ?? "");
  if (feed && (feed.owner === store.user || deletion.kind === "text")) return;
  if (feed && deletion.kind === "session") {
    const session = await sessionById(store, deletion.session_id);
    if (!session || session.author === store.author) return;
  }
  throw new Failure("forbidden", "Only a project's owner can delete a teammate's work from the server.");
}
