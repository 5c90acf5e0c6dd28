// Brings this machine and its servers into step.

import { Failure } from "../host/failure.ts";
import { fields, text } from "../host/fields.ts";
import { resolveProblems } from "../host/problems.ts";
import { share, sharedFeeds, startOver, unshare } from "../refiling/share.ts";
import { SHARE_ALL, waitingIn } from "../store/changes.ts";
import { metaValue } from "../store/meta.ts";
import type { Store } from "../store/store.ts";
import type { Feed } from "../store/team-tables.ts";
import { tokenFor } from "./credentials.ts";
import { exchange, type Machine, type Traffic } from "./exchange.ts";
import { ask, type Link, Offline } from "./link.ts";

/** Opens the logged problems that a later sync of every project puts right. */
export const SYNC_FAILED = "Sync failed.";

interface Outcome extends Traffic {
  project: string;
  server: string;
  /** Changes that the server has not acknowledged. */
  waiting: number;
  failure?: Failure;
}

export const linkTo = ({ host }: Machine, server: string, deadline = Infinity): Link => ({
  server,
  deadline,
  token: tokenFor(host, server),
});

/** Who the token is, and how far each of their projects has come. */
export async function hello({ origin }: Store, link: Link) {
  const answer = await ask(link, "");
  if (answer.origin === origin) {
    throw new Failure(
      "conflict",
      `${link.server} serves this very data directory, so there is nothing to share with it.`,
    );
  }
  return { user: text(answer.user), heads: fields(answer.heads) };
}

export async function openOn(link: Link, wanted: { key: string; name: string; as?: string }): Promise<string> {
  const { id } = await ask(link, "/projects", wanted);
  if (typeof id !== "string" || !/^[0-9a-f]+$/.test(id))
    throw new Failure("unavailable", `${link.server} named no project.`);
  return id;
}

/** After `connect --all`, a project is shared from the first sync that finds it. */
async function shareNewProjects(store: Store): Promise<void> {
  const server = await metaValue(store, SHARE_ALL);
  if (!server) return;
  const { db } = store;
  const unshared = db
    .selectFrom("projects")
    .select("id")
    .where("id", "not in", db.selectFrom("feeds").select("project_id"));
  for (const { id } of await unshared.execute()) await share(store, id, server);
}

async function syncFeed(machine: Machine, link: Link, feed: Feed, head: unknown, outcome: Outcome): Promise<void> {
  const { store } = machine;
  let projectId = feed.project_id;
  if (head === undefined) {
    const name = outcome.project;
    if (!name) return unshare(store, projectId);
    projectId = await share(store, projectId, link.server, await openOn(link, { key: feed.key, name }));
  } else if (Number(head) < feed.cursor) await startOver(store, projectId);
  const isIdle = head === feed.cursor && (await waitingIn(store, projectId)) === 0;
  if (!isIdle) await exchange(machine, link, projectId, outcome);
  if (!outcome.project && (await waitingIn(store, projectId)) === 0) await unshare(store, projectId);
}

/** Asked anew each time, because sharing can make two clones one project. */
export type ProjectOf = () => Promise<string | undefined>;

/** Syncs every shared project, or the one that `only` names. One that fails stops no other. */
export async function syncAll(machine: Machine, deadline: number, only?: ProjectOf) {
  const { store } = machine;
  await shareNewProjects(store);
  const chosen = await only?.();
  const shared = await sharedFeeds(store).execute();
  const feeds = shared.filter(({ project_id }) => !only || project_id === chosen);
  const names = new Map(
    (await store.db.selectFrom("projects").selectAll().execute()).map(({ id, name }) => [id, name]),
  );
  const outcomes: Outcome[] = [];
  for (const [server, ofServer] of Map.groupBy(feeds, (feed) => feed.server)) {
    const link = linkTo(machine, server, deadline);
    const greeting = hello(store, link);
    let offline: Offline | undefined;
    // A purge goes first, or the project that took its place would pull back what it deletes.
    for (const feed of ofServer.toSorted((a, b) => Number(names.has(a.project_id)) - Number(names.has(b.project_id)))) {
      const project = names.get(feed.project_id) ?? "";
      const outcome: Outcome = { project, server, pushed: 0, pulled: 0, refused: 0, waiting: 0 };
      try {
        if (offline) throw offline;
        await syncFeed(machine, link, feed, (await greeting).heads[feed.remote_id ?? ""], outcome);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        if (error instanceof Offline) offline = error;
        outcome.failure = error;
      }
      outcomes.push({ ...outcome, waiting: await waitingIn(store, feed.project_id) });
    }
  }
  if (feeds.length === shared.length && !outcomes.some(({ failure }) => failure))
    resolveProblems(machine.host, SYNC_FAILED);
  return outcomes;
}
