import { HTTPException } from "hono/http-exception";

const BURST_SECONDS = 5;

/** A token bucket for each name. The returned function throws a 429 when that name's is empty. */
export function rateLimit(perSecond: number): (name: string) => void {
  const buckets = new Map<string, { left: number; at: number }>();
  const capacity = perSecond * BURST_SECONDS;
  return (name) => {
    const at = performance.now();
    const before = buckets.get(name) ?? { left: capacity, at };
    const left = Math.min(capacity, before.left + ((at - before.at) / 1000) * perSecond);
    if (left < 1) throw new HTTPException(429, { message: `More than ${perSecond} requests a second. Slow down.` });
    buckets.set(name, { left: left - 1, at });
  };
}
