// What processes that share no memory must agree on: the day's spending, how a provider is faring, and whose turn it is.
// Each decision is one conditional statement, so it holds however many of them race.
import { idOf } from "../events/ids.ts";
import { HOUR_MS, isoDay, MINUTE_MS } from "../events/wording.ts";
import { metaValue, setMeta } from "../store/meta.ts";
import type { Store } from "../store/store.ts";
import type { Endpoint, Role } from "./providers.ts";

const REST_MAX_MS = 6 * HOUR_MS;

export async function spentToday({ db }: Store, role: Role): Promise<{ tokens: number; calls: number }> {
  const spent = db.selectFrom("model_spending").select(["tokens", "calls"]).where("role", "=", role);
  return (await spent.where("day", "=", isoDay(Date.now())).executeTakeFirst()) ?? { tokens: 0, calls: 0 };
}

/**
 * Sets aside the most that a call may cost, if the budget has room. The function returned puts the real cost in its
 * place, so a process that dies in between is charged in full.
 */
export async function reserve({ db }: Store, role: Role, tokens: number, budget: number) {
  const day = isoDay(Date.now());
  await db
    .insertInto("model_spending")
    .values({ role, day, tokens: 0, calls: 0 })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  const add = (more: number, calls: number) =>
    db
      .updateTable("model_spending")
      .set((row) => ({ tokens: row("tokens", "+", more), calls: row("calls", "+", calls) }))
      .where((row) => row.and({ role, day }));
  const { numUpdatedRows } = await add(tokens, 1)
    .where("tokens", "<=", budget - tokens)
    .executeTakeFirst();
  return numUpdatedRows > 0 ? (cost: number) => add(cost - tokens, 0).execute() : undefined;
}

export interface Health {
  at: number;
  failures: number;
  reason?: string;
  /** It is not called before this, unless the user asks for just that. */
  restsUntil?: number;
}

/** A change of provider, model or address starts afresh. */
const healthKey = ({ role, provider, model, url }: Endpoint): string => `${role}_health_${idOf(provider, model, url)}`;

export async function healthOf(store: Store, endpoint: Endpoint): Promise<Health | undefined> {
  const health: Health | null = JSON.parse((await metaValue(store, healthKey(endpoint))) ?? "null");
  return health && health.at <= Date.now() ? health : undefined;
}

/** After a failure the provider rests for `restMs`, or for a minute and then twice as long each time. */
export async function noteOutcome(store: Store, endpoint: Endpoint, failure?: { reason: string; restMs?: number }) {
  const health: Health = { at: Date.now(), failures: 0 };
  if (failure) {
    const earlier = (await healthOf(store, endpoint))?.failures ?? 0;
    health.failures = failure.restMs === undefined ? earlier + 1 : earlier;
    health.reason = failure.reason;
    health.restsUntil = health.at + Math.min(failure.restMs ?? MINUTE_MS * 2 ** earlier, REST_MAX_MS);
  }
  await setMeta(store, healthKey(endpoint), JSON.stringify(health));
}

/** Does `work` unless another process is at it. One that died is given up on after `maxMs`. No lock is held meanwhile. */
export async function alone<Result>(
  { db }: Store,
  role: Role,
  maxMs: number,
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  const key = `${role}_busy_until`;
  const inMs = (ms: number): string => new Date(Date.now() + ms).toISOString();
  const value = inMs(maxMs);
  const taken = await db
    .insertInto("meta")
    .values({ key, value })
    .onConflict((conflict) =>
      conflict
        .column("key")
        .doUpdateSet({ value })
        // A time that is too far off was written before the clock was put back.
        .where((row) => row.or([row("meta.value", "<", inMs(0)), row("meta.value", ">", inMs(2 * maxMs))])),
    )
    .returning("key")
    .executeTakeFirst();
  if (!taken) return undefined;
  try {
    return await work();
  } finally {
    await db.deleteFrom("meta").where("key", "=", key).where("value", "=", value).execute();
  }
}
