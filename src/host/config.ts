import { dataPath } from "./data-dir.ts";
import { Failure } from "./failure.ts";
import type { Host } from "./host.ts";
import { readToml } from "./toml.ts";

interface Setting<Value> {
  about: string;
  fallback: Value;
  /** Completes "must be …". */
  expected: string;
  parse(raw: unknown): Value | undefined;
}

const integer = (fallback: number, [min, max]: [number, number], about: string): Setting<number> => ({
  about,
  fallback,
  expected: `a whole number from ${min} to ${max}`,
  parse(raw) {
    const value = Number(String(raw).replace(/[,_]/g, "").trim() || Number.NaN);
    return Number.isInteger(value) && value >= min && value <= max ? value : undefined;
  },
});

/** Every setting. Each is a key of `config.toml` and an `AI_MEMORY_` variable, and the variable wins. */
export const SETTINGS = {
  "handoff.max_bytes": integer(8000, [1000, 10_000], "The size of a brief, fence included. Agents cut at 10,000."),
  "retention.event_days": integer(
    365,
    [0, 36_500],
    "How long the raw events of a quiet session are kept. 0 is for ever.",
  ),
  "server.requests_per_second": integer(
    2000,
    [1, 1_000_000],
    "What `serve` allows each user, with bursts of five times that.",
  ),
} satisfies Record<string, Setting<unknown>>;

export type Config = { readonly [Key in keyof typeof SETTINGS]: (typeof SETTINGS)[Key]["fallback"] };

export const variableOf = (key: string): string => `AI_MEMORY_${key.toUpperCase().replaceAll(".", "__")}`;

/** A caller that must carry on passes `tolerate`: it hears of each fault, and gets the default in its place. */
export async function loadConfig(host: Host, tolerate?: (fault: unknown) => void): Promise<Config> {
  const path = dataPath(host, "config");
  const fail = (fault: unknown): undefined => {
    if (!tolerate) throw fault;
    tolerate(fault);
  };
  const file = await readToml(path).catch(fail);
  const entries = Object.entries(SETTINGS).map(([key, setting]: [string, Setting<unknown>]) => {
    const variable = host.env[variableOf(key)];
    const raw = variable || file?.get(key);
    const value = raw === undefined ? setting.fallback : setting.parse(raw);
    if (value !== undefined) return [key, value];
    const source = variable ? variableOf(key) : `${key} in ${path}`;
    fail(new Failure("invalid", `${source} must be ${setting.expected}, not ${JSON.stringify(raw)}.`));
    return [key, setting.fallback];
  });
  return Object.fromEntries(entries) as Config;
}
