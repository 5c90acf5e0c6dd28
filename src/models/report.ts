import { healthOf, spentToday } from "./ledger.ts";
import { type Caller, endpointOf, lackOf, nameOf, type Role } from "./providers.ts";

/** How a provider fared when it was last called. It makes no call itself. */
export async function reportOn(caller: Caller, role: Role) {
  const endpoint = endpointOf(caller, role);
  const health = await healthOf(caller.store, endpoint);
  const { tokens, calls } = await spentToday(caller.store, role);
  const problem = health ? health.reason : lackOf(endpoint);
  return {
    state: problem ? ("failing" as const) : health ? ("working" as const) : ("untried" as const),
    model: nameOf(endpoint),
    problem,
    last_call_at: health && new Date(health.at).toISOString(),
    tokens_today: tokens,
    calls_today: calls,
    daily_tokens: caller.config[`${role}_daily_tokens`],
  };
}
