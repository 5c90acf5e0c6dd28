import { dataPath } from "./data-dir.ts";
import { Failure } from "./failure.ts";
import type { Host } from "./host.ts";
import { asFlag, readToml } from "./toml.ts";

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

const flag = (fallback: boolean, about: string): Setting<boolean> => ({
  about,
  fallback,
  expected: "true or false",
  parse: asFlag,
});

const text = (about: string, expected: string, isValid: (value: string) => boolean): Setting<string> => ({
  about,
  fallback: "",
  expected,
  parse: (raw) => (typeof raw === "string" && (raw.trim() === "" || isValid(raw.trim())) ? raw.trim() : undefined),
});

const modelName = (about: string) => text(about, "a model's name", (name) => /^\w[\w.:/@+[\]-]*$/.test(name));

const address = (about: string) =>
  text(
    about,
    "an http or https address with no password or query",
    (url) => /^https?:\/\/[^\s@?#]+$/i.test(url) && URL.canParse(url),
  );

function provider<const Name extends string>(names: Name[], about: string): Setting<Name | "off"> {
  const spellings: Record<string, string> = { "": "off", none: "off", false: "off", google: "gemini" };
  return {
    about,
    fallback: "off",
    expected: `one of off, ${names.join(", ")}`,
    parse(raw) {
      const written = String(raw).trim().toLowerCase().replaceAll("_", "-");
      return ["off" as const, ...names].find((name) => name === (spellings[written] ?? written));
    },
  };
}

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
  llm_provider: provider(
    ["anthropic", "openai", "gemini", "openai-compat", "claude-cli", "codex-cli"],
    "The language model that sessions and pages are sent to.",
  ),
  llm_model: modelName("The language model's name. Empty is the provider's default."),
  llm_base_url: address("The language model's address. Empty is the provider's own."),
  llm_compat_strict: flag(false, "Whether an openai-compat server is sent a JSON schema to enforce."),
  llm_daily_tokens: integer(200_000, [0, 1_000_000_000], "What the language model may use in a UTC day."),
  llm_timeout_secs: integer(120, [1, 3600], "How long one call to a model may take."),
  "consolidation.max_input_tokens": integer(24_000, [1000, 1_000_000], "The most that one call is shown."),
  "consolidation.max_output_tokens": integer(4000, [100, 100_000], "The most that one call may write."),
  consolidate_on_session_end: flag(false, "Whether a session that ends also gets its task's page from the model."),
  embedding_provider: provider(
    ["openai", "gemini", "voyage", "openai-compat"],
    "The embedding model that pages and queries are sent to.",
  ),
  embedding_model: modelName("The embedding model's name. Empty is the provider's default."),
  embedding_base_url: address("The embedding model's address. Empty is the provider's own."),
  embedding_dim: integer(0, [0, 16_384], "The size of vector to ask for. 0 is the model's own."),
  embedding_daily_tokens: integer(5_000_000, [0, 1_000_000_000], "What the embedding model may use in a UTC day."),
  embedding_query_timeout_ms: integer(
    2000,
    [100, 60_000],
    "How long a search waits for its vector before going by words alone.",
  ),
} satisfies Record<string, Setting<unknown>>;

export type SettingKey = keyof typeof SETTINGS;
export type Config = { readonly [Key in SettingKey]: (typeof SETTINGS)[Key]["fallback"] };

export const variableOf = (key: string): string => `AI_MEMORY_${key.toUpperCase().replaceAll(".", "__")}`;

const LOCAL_SERVER = /llama|lm.?studio|vllm|local/i;

/** `source` says where `raw` was written. */
export function settingFrom<Key extends SettingKey>(key: Key, raw: unknown, source: string): Config[Key] {
  const value = SETTINGS[key].parse(raw);
  if (value !== undefined) return value as Config[Key];
  const shown = JSON.stringify(raw).replace(/(?<=\/\/)[^/]*@|(?<=\?)[^"]+/g, "…");
  const advice = key.endsWith("_provider") && LOCAL_SERVER.test(shown) ? " A local server is openai-compat." : "";
  throw new Failure("invalid", `${source} must be ${SETTINGS[key].expected}, not ${shown}.${advice}`);
}

/** The keys of the file that are no setting: a misspelt one, or one that was added beneath another's `[table]`. */
export async function ignoredKeys(host: Host): Promise<string[]> {
  return [...(await readToml(dataPath(host, "config"))).keys()].filter((key) => !Object.hasOwn(SETTINGS, key));
}

/** A caller that must carry on passes `tolerate`: it hears of each fault, and gets the default in its place. */
export async function loadConfig(host: Host, tolerate?: (fault: unknown) => void): Promise<Config> {
  const path = dataPath(host, "config");
  const fail = (fault: unknown): undefined => {
    if (!tolerate) throw fault;
    tolerate(fault);
  };
  const file = await readToml(path).catch(fail);
  const entries = (Object.keys(SETTINGS) as SettingKey[]).map((key) => {
    const variable = host.env[variableOf(key)];
    const raw = variable || file?.get(key);
    try {
      if (raw !== undefined) return [key, settingFrom(key, raw, variable ? variableOf(key) : `${key} in ${path}`)];
    } catch (fault) {
      fail(fault);
    }
    return [key, SETTINGS[key].fallback];
  });
  return Object.fromEntries(entries) as Config;
}
