// One project's push and pull. Any number of processes may do it at once, and any of them may be killed.

import { markAllBehind } from "../handoff/windows.ts";
import { Failure } from "../host/failure.ts";
import { fields, list, text } from "../host/fields.ts";
import type { Host } from "../host/host.ts";
import { logProblem } from "../host/problems.ts";
import { startOver } from "../refiling/share.ts";
import { authorOf, isUser } from "../store/authors.ts";
import { feedOf } from "../store/changes.ts";
import type { Store } from "../store/store.ts";
import { isRefusal, storeEach } from "./each.ts";
import { ask, type Link } from "./link.ts";
import { nextBatch } from "./load.ts";

export interface Machine {
  host: Host;
  store: Store;
}

export interface Traffic {
  pushed: number;
  pulled: number;
  refused: number;
}

async function takeIn({ host, store }: Machine, projectId: string, pulled: unknown[]): Promise<void> {
  const [{ parseRecord }, { receive }] = await Promise.all([import("./records.ts"), import("./receive.ts")]);
  const errors = await storeEach({ ...store, isPulling: true }, projectId, pulled, async (locked, items) => {
    for (const { teammate, record } of items.map(fields)) {
      const author = teammate
        ? authorOf(
            text(teammate)
              .replace(/[^\p{L}\p{N}._@+-]/gu, "")
              .slice(0, 64),
          )
        : store.author;
      await receive({ ...locked, author }, host, projectId, parseRecord(record));
    }
  });
  for (const error of errors.values()) {
    // The cursor stays, so what a full disk or a lock kept out is pulled again.
    if (!isRefusal(error)) throw error;
    logProblem(host, `A record from the server was passed over. ${error.message}`);
  }
  await markAllBehind(host);
}

/** Pushes what is queued and pulls what is new, until neither is left. */
export async function exchange(machine: Machine, link: Link, projectId: string, traffic: Traffic): Promise<void> {
  const { host, store } = machine;
  const { db } = store;
  for (let sentUpTo = 0, isDone = false; !isDone;) {
    const feed = await feedOf(store, projectId);
    if (!feed?.remote_id) return;
    // A purged project only has its deletions left to send.
    const exists = await db.selectFrom("projects").select("name").where("id", "=", projectId).executeTakeFirst();
    const batch = await nextBatch(store, projectId, sentUpTo, feed.head);
    const records = batch.records
      .filter(({ author }) => !isUser(author))
      .map(({ number, record }) => ({ number, record }));
    const body = { cursor: exists && feed.cursor, name: exists?.name, records };
    const answer = await ask(link, `/projects/${feed.remote_id}`, body);
    const [cursor, head] = [Number(answer.cursor), Number(answer.head)];
    if (!Number.isSafeInteger(cursor + head))
      throw new Failure("unavailable", `${link.server} answered without a cursor.`);

    const refused = list(answer.refused).map(fields);
    const settled = new Set([...list(answer.accepted), ...refused.map(({ number }) => number)]);
    const unsettled = records.map(({ number }) => number).filter((number) => !settled.has(number));
    for (const reason of new Set(refused.map((item) => text(item.reason)))) {
      logProblem(host, `${link.server} refused a record, which stays on this machine. ${reason}`);
    }
    if (batch.upTo > sentUpTo) {
      await db
        .deleteFrom("changes")
        .where("project_id", "=", projectId)
        .where((where) => where.between("number", sentUpTo + 1, batch.upTo))
        .where("number", "not in", [0, ...unsettled])
        .execute();
    }
    sentUpTo = batch.upTo;
    traffic.pushed += records.length - unsettled.length - refused.length;
    traffic.refused += refused.length;
    isDone = sentUpTo >= feed.head && (!exists || cursor >= head || cursor <= feed.cursor);
    if (!exists) continue;
    if (head < feed.cursor) {
      await startOver(store, projectId);
      isDone = false;
      continue;
    }

    const pulled = list(answer.records);
    if (pulled.length > 0) await takeIn(machine, projectId, pulled);
    traffic.pulled += pulled.length;
    await db
      .updateTable("feeds")
      .set({ cursor })
      .where("project_id", "=", projectId)
      .where("cursor", "<", cursor)
      .execute();
  }
}
