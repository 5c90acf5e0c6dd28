// Sync that nobody asked for by name. It never fails its caller, and it keeps them waiting only until a deadline.

import { digestSession } from "../handoff/digest.ts";
import type { Arbiter } from "../handoff/take.ts";
import { foldInBackground } from "../host/background.ts";
import { messageOf } from "../host/failure.ts";
import { logProblem } from "../host/problems.ts";
import { feedOf } from "../store/changes.ts";
import { doChores } from "../store/chores.ts";
import type { Machine } from "./exchange.ts";
import { ask, Offline } from "./link.ts";
import type { RecordOf } from "./records.ts";
import { linkTo, type ProjectOf, SYNC_FAILED, syncAll } from "./run.ts";

/** What was pulled just in time is of no use until it is digested. */
const DIGEST_GRACE_MS = 200;

/** Whether everything came into step. */
export async function syncQuietly(machine: Machine, deadline: number, only?: ProjectOf): Promise<boolean> {
  const { host, store } = machine;
  const failures = await syncAll(machine, deadline, only).then(
    (outcomes) => outcomes.flatMap(({ failure }) => failure ?? []),
    (error: unknown) => [error],
  );
  for (const message of new Set(failures.filter((failure) => !(failure instanceof Offline)).map(messageOf))) {
    logProblem(host, `${SYNC_FAILED} ${message}`);
  }
  await doChores(store, "digest", digestSession, () => performance.now() > deadline + DIGEST_GRACE_MS);
  if (performance.now() > deadline) foldInBackground(host);
  return failures.length === 0;
}

/** Syncs one project. Returns its server as the judge of a claim, if the server can be asked. */
export async function syncToClaim(
  machine: Machine,
  projectOf: ProjectOf,
  deadline: number,
): Promise<Arbiter | undefined> {
  const { store } = machine;
  if (!(await syncQuietly(machine, deadline, projectOf))) return undefined;
  const projectId = (await projectOf()) ?? "";
  let feed = await feedOf(store, projectId);
  if (!feed?.server) return undefined;
  const link = linkTo(machine, feed.server, deadline);
  // The cursor was read before the offer was made, so the server looks at every claim that the offer did not.
  return async (claimed, receiver_id, at) => {
    const sources = claimed.map(({ id, work }) => ({ id, work }));
    const record: RecordOf<"claims"> = { kind: "claims", origin: store.origin, receiver_id, at, sources };
    const answer = await ask(link, `/projects/${feed?.remote_id}/claims`, { cursor: feed?.cursor, record }).catch(
      () => {},
    );
    if (!answer) return "unknown";
    if (answer.granted) return "granted";
    if (!(await syncQuietly(machine, deadline, projectOf))) return "unknown";
    feed = await feedOf(store, projectId);
    return "lost";
  };
}
