// Where each provider is, what it needs, and what it uses unless told otherwise. It loads no library.
import type { Config } from "../host/config.ts";
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import type { Store } from "../store/store.ts";

export type Role = "llm" | "embedding";
export type ProviderName = Exclude<Config[`${Role}_provider`], "off">;

/** Whoever wants something of a model. */
export interface Caller {
  host: Host;
  store: Store;
  config: Config;
}

interface Provider {
  url?: string;
  /** The variables that may hold its key. One provider's key is never offered to another. */
  keys?: string[];
  models: Partial<Record<Role, string>>;
}

const PROVIDERS: Record<ProviderName, Provider> = {
  anthropic: { url: "https://api.anthropic.com/v1", keys: ["ANTHROPIC_API_KEY"], models: { llm: "claude-haiku-4-5" } },
  openai: {
    url: "https://api.openai.com/v1",
    keys: ["OPENAI_API_KEY"],
    models: { llm: "gpt-5.4-mini", embedding: "text-embedding-3-small" },
  },
  gemini: {
    url: "https://generativelanguage.googleapis.com/v1beta",
    keys: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    models: { llm: "gemini-flash-lite-latest", embedding: "gemini-embedding-001" },
  },
  voyage: { url: "https://api.voyageai.com/v1", keys: ["VOYAGE_API_KEY"], models: { embedding: "voyage-4-lite" } },
  "openai-compat": { models: {} },
  "claude-cli": { models: { llm: "haiku" } },
  "codex-cli": { models: {} },
};

export interface Endpoint {
  role: Role;
  provider: ProviderName;
  /** Empty for an agent's own default. */
  model: string;
  url: string;
  key?: string;
}

export const isAgent = (provider: ProviderName): provider is "claude-cli" | "codex-cli" => provider.endsWith("-cli");

/** Enough to tell one model's work from another's. */
export const nameOf = ({ provider, model }: Endpoint): string => [provider, model].filter(Boolean).join("/");

/** A local server usually wants no key. The language model's goes to an embedding server only if they are one. */
function compatibleKeys({ llm_base_url, embedding_base_url }: Config, role: Role): string[] {
  if (role === "llm") return ["LLM_API_KEY"];
  const isOneServer = URL.parse(llm_base_url)?.origin === URL.parse(embedding_base_url)?.origin;
  return isOneServer ? ["EMBEDDING_API_KEY", "LLM_API_KEY"] : ["EMBEDDING_API_KEY"];
}

/** People write a server's address with or without the API's version, or copy the whole address of a call. */
function withVersion(given: string, usual = "http://localhost/v1"): string {
  const url = new URL(given);
  if (url.pathname === "/") return url.origin + new URL(usual).pathname;
  return url.origin + url.pathname.replace(/(?:\/(?:chat\/completions|messages|responses|embeddings))?\/*$/, "");
}

/** What the settings say, whether or not that is enough to call it. */
export function endpointOf({ host, config }: Caller, role: Role): Endpoint {
  const provider = config[`${role}_provider`];
  if (provider === "off") {
    throw new Failure("invalid", `No provider is set. Choose one with \`ai-memory config set ${role}_provider NAME\`.`);
  }
  const { url = "", keys, models } = PROVIDERS[provider];
  const given = config[`${role}_base_url`];
  const variables = provider === "openai-compat" ? compatibleKeys(config, role) : (keys ?? []);
  return {
    role,
    provider,
    model: config[`${role}_model`] || models[role] || "",
    url: given && !isAgent(provider) ? withVersion(given, url || undefined) : url,
    key: variables.map((name) => host.env[name]?.trim()).find(Boolean),
  };
}

/** What the user still has to set. */
export function lackOf({ role, provider, model, url, key }: Endpoint): string | undefined {
  if (isAgent(provider)) return undefined;
  if (!url) return `${provider} needs ${role}_base_url to be set.`;
  if (!model) return `${provider} needs ${role}_model to be set.`;
  const [variable] = PROVIDERS[provider].keys ?? [];
  return variable && !key ? `${provider} needs ${variable} in the environment.` : undefined;
}
