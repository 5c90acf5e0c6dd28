// When this machine syncs. With no server configured, that costs two small queries, and none of the sync code is loaded.
import type { Arbiter } from "../handoff/take.ts";
import { SHARE_ALL } from "../store/changes.ts";
import { metaValue, setMeta } from "../store/meta.ts";
import type { Store } from "../store/store.ts";
import type { ProjectOf } from "../sync/run.ts";
import type { Context } from "./context.ts";

const COMMAND_WAIT_MS = 1500;
/** A server that used up the whole wait is left to the background for this long. */
const SLOW_SERVER_REST_MS = 60_000;
const DELETION_WAIT_MS = 5000;
const SLOW_AT = "sync_slow_at";

async function isConnected(store: Store): Promise<boolean> {
  if (store.isSnapshot) return false;
  const { db } = store;
  const feeds = db.selectFrom("feeds").select("project_id as found").where("server", "is not", null);
  const all = db.selectFrom("meta").select("key as found").where("key", "=", SHARE_ALL);
  return (await feeds.unionAll(all).limit(1).executeTakeFirst()) !== undefined;
}

const quietly = () => import("../sync/quietly.ts");

/** Syncs a project whose work is about to be claimed, and returns the judge of that claim if there is one. */
export async function syncToClaim(
  context: Context,
  projectOf: ProjectOf,
  deadline = performance.now() + COMMAND_WAIT_MS,
): Promise<Arbiter | undefined> {
  return (await isConnected(context.store)) ? (await quietly()).syncToClaim(context, projectOf, deadline) : undefined;
}

/** Whether there is a server, and everything came into step with it. */
export const syncPatiently = async (context: Context): Promise<boolean> =>
  (await isConnected(context.store)) && (await quietly()).syncQuietly(context, Infinity);

/** Sends a deletion on at once, and says of each server that still has what it deleted, why. Null is every project. */
export async function sendDeletion(context: Context, projectId: string | null): Promise<string[]> {
  if (!(await isConnected(context.store))) return [];
  const { syncAll } = await import("../sync/index.ts");
  const only = projectId === null ? undefined : async () => projectId;
  const outcomes = await syncAll(context, performance.now() + DELETION_WAIT_MS, only);
  const reasons = outcomes.flatMap(({ server, refused, waiting }) => {
    if (refused > 0) return `${server} refused, and keeps its copy. \`ai-memory status\` says why.`;
    return waiting > 0 ? `${server} keeps its copy until \`ai-memory sync\` gets through.` : [];
  });
  return [...new Set(reasons)];
}

/** Whether changes are queued, or a new project is yet to be shared. */
export async function hasUnsent({ db, isSnapshot }: Store): Promise<boolean> {
  const feeds = db.selectFrom("feeds").select("project_id");
  const queued = db
    .selectFrom("changes")
    .select("project_id")
    .where("project_id", "in", feeds.where("server", "is not", null));
  const unshared = db
    .selectFrom("projects")
    .select("id as project_id")
    .where(({ exists }) => exists(db.selectFrom("meta").select("key").where("key", "=", SHARE_ALL)))
    .where("id", "not in", feeds);
  return !isSnapshot && (await queued.unionAll(unshared).limit(1).executeTakeFirst()) !== undefined;
}

async function syncBriefly(context: Context): Promise<boolean> {
  const { store } = context;
  if (Math.abs(Date.now() - Number(await metaValue(store, SLOW_AT))) < SLOW_SERVER_REST_MS) return false;
  const deadline = performance.now() + COMMAND_WAIT_MS;
  const isInStep = await (await quietly()).syncQuietly(context, deadline);
  if (!isInStep && performance.now() > deadline) await setMeta(store, SLOW_AT, String(Date.now()));
  return isInStep;
}

/** Runs a command or a tool on what the other machines have, and then gives them what it wrote. */
export async function inStep<Result>(context: Context, work: () => Promise<Result>): Promise<Result> {
  const isReachable = !(await isConnected(context.store)) || (await syncBriefly(context));
  const result = await work();
  if (isReachable && (await hasUnsent(context.store))) await syncBriefly(context);
  return result;
}
