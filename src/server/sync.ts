// The server's half of sync. It keeps no state between requests, so any replica can take any of them.

import { Hono } from "hono";
import { z } from "zod";
import { holdsAnything } from "../deletion/erase.ts";
import { Failure } from "../host/failure.ts";
import { describeProblem } from "../host/problems.ts";
import type { Context } from "../operations/context.ts";
import { parseInput } from "../operations/operation.ts";
import { teammateOf } from "../store/authors.ts";
import { type Store, unconfined, write } from "../store/store.ts";
import { isRefusal, storeEach } from "../sync/each.ts";
import { nextBatch } from "../sync/load.ts";
import { type Exchanged, type Hello, STAMP } from "../sync/protocol.ts";
import { receive } from "../sync/receive.ts";
import { parseRecord, type RecordOf } from "../sync/records.ts";
import { changeMembers, openProject, requireFeed, revive, servedFeeds } from "../team/projects.ts";
import type { Authorised } from "./guards.ts";
import { logError } from "./log.ts";

const PUSH_MAX_RECORDS = 1000;

const name = z.string().max(200);
const cursor = z.int().min(0);
const BODIES = {
  open: z.object({ key: z.string().regex(/^(?:remote|own):[0-9a-f]{20}$/), name, as: name.optional() }),
  exchange: z.object({
    /** Left out, nothing is pulled. */
    cursor: cursor.optional(),
    /** What to call the project, if a purge has taken its name. */
    name: name.optional(),
    records: z.array(z.object({ number: z.int(), record: z.unknown() })).max(PUSH_MAX_RECORDS),
  }),
  claim: z.object({ cursor, record: z.unknown() }),
  members: z.object({ grant: name.optional(), revoke: name.optional() }),
};

async function bodyOf<Input extends z.ZodObject>(request: Request, input: Input): Promise<z.output<Input>> {
  const raw = await request.json().catch(() => {
    throw new Failure("invalid", "The request's body is not JSON.");
  });
  return parseInput({ input }, raw);
}

async function exchange(context: Context, id: string, body: z.output<typeof BODIES.exchange>): Promise<Exchanged> {
  const store = unconfined(context.store);
  await requireFeed(context.store, id);
  /** The changes that this push made, when it went in as a whole. Its sender need not pull them. */
  let own = { after: 0, upTo: 0 };
  const errors = await storeEach(store, id, body.records, async (locked, records) => {
    const after = (await requireFeed(locked, id)).head;
    for (const { record } of records) await receive(locked, context.host, id, parseRecord(record));
    if (await holdsAnything(locked, id)) await revive(locked, id, body.name);
    own = { after, upTo: (await requireFeed(locked, id)).head };
  });
  const refused = [...errors].flatMap(([{ number }, error]) => {
    if (isRefusal(error)) return { number, reason: describeProblem(error.message) };
    logError("a record could not be stored", error);
    return [];
  });
  const accepted = body.records.filter((item) => !errors.has(item)).map(({ number }) => number);

  const { head } = await requireFeed(store, id);
  if (body.cursor === undefined) return { accepted, refused, records: [], cursor: 0, head };
  const skipsOwn = errors.size === 0 && own.upTo > own.after && body.cursor <= own.after;
  const { records, upTo } = await nextBatch(store, id, body.cursor, skipsOwn ? own.after : head);
  return {
    accepted,
    refused,
    records: records.map(({ author, record }) => ({ teammate: teammateOf(store, author), record })),
    cursor: skipsOwn && upTo === own.after ? own.upTo : upTo,
    head,
  };
}

/** Whether another session has claimed any of this work in a change that the claimant has not pulled. */
async function isTaken({ db }: Store, id: string, after: number, wanted: RecordOf<"claims">): Promise<boolean> {
  const changes = db.selectFrom("changes").select("ids").where("project_id", "=", id).where("kind", "=", "claims");
  for (const { ids } of await changes.where("number", ">", after).execute()) {
    for (const rival of await db.selectFrom("claims").selectAll().where("id", "in", JSON.parse(ids)).execute()) {
      const overlaps = wanted.sources.some((source) => source.id === rival.source_id && source.work <= rival.work);
      if (overlaps && rival.receiver_id !== wanted.receiver_id) return true;
    }
  }
  return false;
}

async function claim(context: Context, id: string, body: z.output<typeof BODIES.claim>): Promise<boolean> {
  await requireFeed(context.store, id);
  const record = parseRecord(body.record);
  if (record.kind !== "claims") throw new Failure("invalid", "That is not a claim.");
  const decide = async (locked: Store): Promise<boolean> => {
    if (await isTaken(locked, id, body.cursor, record)) return false;
    await receive(locked, context.host, id, record);
    return true;
  };
  return write(unconfined(context.store), decide, id);
}

async function hello({ store }: Context): Promise<Hello> {
  const heads = (await servedFeeds(store).execute()).map(({ project_id, head }) => [project_id, head]);
  return { origin: store.origin, user: store.user ?? "owner", heads: Object.fromEntries(heads) };
}

export const syncRoutes = new Hono<Authorised>()
  .get("/", async (http) => http.json({ ...STAMP, ...(await hello(http.var.context)) }))
  .post("/projects", async ({ req, json, var: { context } }) =>
    json({ ...STAMP, id: await openProject(context.store, await bodyOf(req.raw, BODIES.open)) }),
  )
  .post("/projects/:id", async ({ req, json, var: { context } }) =>
    json({ ...STAMP, ...(await exchange(context, req.param("id"), await bodyOf(req.raw, BODIES.exchange))) }),
  )
  .post("/projects/:id/claims", async ({ req, json, var: { context } }) =>
    json({ ...STAMP, granted: await claim(context, req.param("id"), await bodyOf(req.raw, BODIES.claim)) }),
  )
  .post("/projects/:id/members", async ({ req, json, var: { context } }) => {
    const members = await changeMembers(context.store, req.param("id"), await bodyOf(req.raw, BODIES.members));
    return json({ ...STAMP, members });
  });
