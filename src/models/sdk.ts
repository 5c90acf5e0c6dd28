// The providers that are reached over HTTP. Each is loaded only when it is called.
import { APICallError, type LanguageModelV4 } from "@ai-sdk/provider";
import { messageOf } from "../host/failure.ts";
import type { Question, Spent } from "./call.ts";
import { ModelFault, saysTooLong } from "./fault.ts";
import type { Endpoint } from "./providers.ts";

const REFUSALS: Record<number, string> = {
  401: "refused the key",
  403: "refused the key",
  404: "does not know that model or address",
  429: "is limiting requests",
};

/** A redirect would carry the key and the text to an address that the user never chose. */
const direct = ((url, init) => fetch(url, { ...init, redirect: "manual" })) as typeof fetch;

/** The address and key are always given, or the SDK would take them from variables that were meant for an agent. */
const settingsOf = ({ url, key }: Endpoint) => ({ name: "compatible", baseURL: url, apiKey: key, fetch: direct });

function retryAfterMs(header: string | undefined): number | undefined {
  const ms = /^[\d.]+$/.test(header ?? "") ? Number(header) * 1000 : Date.parse(header ?? "") - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

function explain({ provider, key }: Endpoint, error: unknown): never {
  const {
    statusCode: status,
    responseHeaders,
    responseBody,
    data,
  } = APICallError.isInstance(error) ? error : ({} as APICallError);
  // Of an error in a shape that it does not know, the SDK's message has only the status.
  const said = (data === undefined && responseBody) || messageOf(error);
  const detail = key ? said.replaceAll(key, "[REDACTED]") : said;
  if (!status) throw new ModelFault(`${provider} could not be reached.`, { detail, isFree: true });
  // The SDK's message would quote the whole of it.
  if (status < 300) throw new ModelFault(`${provider} sent something that is not an answer.`);
  const isTooLong = status === 413 || (!REFUSALS[status] && saysTooLong(detail));
  const cause = isTooLong ? "found the request too long" : (REFUSALS[status] ?? "refused the request");
  throw new ModelFault(`${provider} ${cause} (HTTP ${status}).`, {
    detail,
    isFree: true,
    isTooLong,
    retryAfterMs: retryAfterMs(responseHeaders?.["retry-after"]),
  });
}

async function languageModel(endpoint: Endpoint): Promise<LanguageModelV4> {
  const [settings, { model }] = [settingsOf(endpoint), endpoint];
  switch (endpoint.provider) {
    case "anthropic":
      return (await import("@ai-sdk/anthropic")).createAnthropic(settings)(model);
    case "openai":
      return (await import("@ai-sdk/openai")).createOpenAI(settings)(model);
    case "gemini":
      return (await import("@ai-sdk/google")).createGoogle(settings)(model);
    default: {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      return createOpenAICompatible({ ...settings, supportsStructuredOutputs: true })(model);
    }
  }
}

export async function generate(
  endpoint: Endpoint,
  { instructions, text, schema, maxOutputTokens }: Question,
  abortSignal: AbortSignal,
): Promise<Spent<string>> {
  const model = await languageModel(endpoint);
  const call = model.doGenerate({
    prompt: [
      { role: "system", content: instructions },
      { role: "user", content: [{ type: "text", text }] },
    ],
    responseFormat: schema && { type: "json", schema },
    providerOptions: { openai: { store: false } },
    maxOutputTokens,
    abortSignal,
  });
  const { content, usage } = await Promise.resolve(call).catch((error: unknown) => explain(endpoint, error));
  return {
    result: content.map((part) => (part.type === "text" ? part.text : "")).join(""),
    tokens: (usage.inputTokens.total ?? 0) + (usage.outputTokens.total ?? 0),
  };
}

async function embeddingModel(endpoint: Endpoint) {
  const [settings, { model }] = [settingsOf(endpoint), endpoint];
  switch (endpoint.provider) {
    case "openai":
      return (await import("@ai-sdk/openai")).createOpenAI(settings).embeddingModel(model);
    case "gemini":
      return (await import("@ai-sdk/google")).createGoogle(settings).embeddingModel(model);
    case "voyage":
      return (await import("@ai-sdk/voyage")).createVoyage(settings).embeddingModel(model);
    default:
      return (await import("@ai-sdk/openai-compatible")).createOpenAICompatible(settings).embeddingModel(model);
  }
}

export async function embed(
  endpoint: Endpoint,
  { values, isQuery, dimensions }: { values: string[]; isQuery: boolean; dimensions: number | undefined },
  abortSignal: AbortSignal,
): Promise<Spent<number[][]>> {
  const model = await embeddingModel(endpoint);
  const providerOptions = {
    openai: { dimensions },
    compatible: { dimensions },
    google: { outputDimensionality: dimensions, taskType: isQuery ? "RETRIEVAL_QUERY" : "RETRIEVAL_DOCUMENT" },
    voyage: { outputDimension: dimensions, inputType: isQuery ? "query" : "document" },
  };
  const call = model.doEmbed({ values, providerOptions, abortSignal });
  const { embeddings, usage } = await Promise.resolve(call).catch((error: unknown) => explain(endpoint, error));
  return { result: embeddings, tokens: usage?.tokens ?? 0 };
}
