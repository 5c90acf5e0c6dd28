// Every call to a model passes through here: it is budgeted, timed, and noted for `status`.
import type { JSONSchema7 } from "@ai-sdk/provider";
import { byteLength } from "../events/clip.ts";
import { redact } from "../events/redact.ts";
import { duration } from "../events/wording.ts";
import { ModelFault } from "./fault.ts";
import { healthOf, noteOutcome, reserve } from "./ledger.ts";
import { type Caller, type Endpoint, endpointOf, isAgent, lackOf } from "./providers.ts";

/** Fewer than prose or code has in any language, so that an estimate errs on the high side. */
export const BYTES_PER_TOKEN = 2;
/** A longer `Retry-After` is sat out between processes, not in one. */
const RETRY_WAIT_MAX_MS = 10_000;

export interface Spent<Result> {
  result: Result;
  /** Zero when the provider does not say. */
  tokens: number;
}

export interface Question {
  instructions: string;
  text: string;
  schema?: JSONSchema7;
  maxOutputTokens: number;
}

export interface Manner {
  /** The user asked for this very call, so it is made even while the provider rests. */
  isDemanded?: boolean;
  /** The caller can try again with less, so a request that is too long is no fault of the provider's. */
  canShrink?: boolean;
}

interface Call<Raw, Result> extends Manner {
  estimatedTokens: number;
  timeoutMs: number;
  send(deadline: AbortSignal): Promise<Spent<Raw>>;
  /** Throws a `ModelFault` when the answer is of no use. */
  read(raw: Raw): Result;
}

export const tokensIn = (...texts: string[]): number => Math.ceil(byteLength(texts.join("")) / BYTES_PER_TOKEN);

const unsent = (reason: string): ModelFault => new ModelFault(reason, { isFree: true });

async function admit({ store, config }: Caller, endpoint: Endpoint, call: Manner & { estimatedTokens: number }) {
  const { role } = endpoint;
  if (store.isSnapshot) throw unsent("The data directory is read-only, so spending cannot be counted.");
  const { reason, restsUntil = 0 } = (await healthOf(store, endpoint)) ?? {};
  if (restsUntil > Date.now() && !call.isDemanded) {
    throw unsent(`${reason} It is tried again in ${duration(restsUntil - Date.now())}.`);
  }
  const lack = lackOf(endpoint);
  const budget = config[`${role}_daily_tokens`];
  const charge = lack ? undefined : await reserve(store, role, call.estimatedTokens, budget);
  if (charge) return charge;
  const obstacle = lack ?? `The day's budget of ${budget} tokens (${role}_daily_tokens) had no room for the call.`;
  // No rest: another agent's environment may have the key, and a smaller call may fit.
  await noteOutcome(store, endpoint, { reason: obstacle, restMs: 0 });
  throw unsent(obstacle);
}

async function sendInTime<Raw>({ provider }: Endpoint, { send, timeoutMs }: Call<Raw, unknown>): Promise<Spent<Raw>> {
  const [deadline, endsAt] = [AbortSignal.timeout(timeoutMs), Date.now() + timeoutMs];
  try {
    return await send(deadline).catch(async (error: unknown) => {
      const waitMs = (error instanceof ModelFault ? error.circumstances.retryAfterMs : undefined) ?? Infinity;
      if (waitMs > RETRY_WAIT_MAX_MS || waitMs > (endsAt - Date.now()) / 2) throw error;
      await Bun.sleep(waitMs);
      return send(deadline);
    });
  } catch (error) {
    throw deadline.aborted ? new ModelFault(`${provider} gave no answer within ${timeoutMs / 1000} s.`) : error;
  }
}

export async function metered<Raw, Result>(caller: Caller, endpoint: Endpoint, call: Call<Raw, Result>) {
  const charge = await admit(caller, endpoint, call);
  try {
    const { result, tokens } = await sendInTime(endpoint, call);
    if (tokens > 0) await charge(tokens);
    const answer = call.read(result);
    await noteOutcome(caller.store, endpoint);
    return answer;
  } catch (error) {
    if (!(error instanceof ModelFault)) throw error;
    const { isFree, isTooLong, retryAfterMs } = error.circumstances;
    if (isFree) await charge(0);
    if (isTooLong && call.canShrink) throw error;
    await noteOutcome(caller.store, endpoint, { reason: error.reason, restMs: retryAfterMs });
    throw error;
  }
}

/** Asks the language model. Whatever `text` holds, it leaves redacted. */
export async function ask<Result>(
  caller: Caller,
  asked: Omit<Question, "maxOutputTokens"> & Manner,
  read: (answer: string) => Result,
): Promise<Result> {
  const { host, config } = caller;
  const endpoint = endpointOf(caller, "llm");
  const { provider, model } = endpoint;
  const question: Question = {
    instructions: redact(asked.instructions),
    text: redact(asked.text),
    schema: provider === "openai-compat" && !config.llm_compat_strict ? undefined : asked.schema,
    maxOutputTokens: config["consolidation.max_output_tokens"],
  };
  const estimatedTokens = tokensIn(question.instructions, question.text) + question.maxOutputTokens;
  const call = { ...asked, estimatedTokens, timeoutMs: config.llm_timeout_secs * 1000, read };
  if (!isAgent(provider)) {
    const send = async (deadline: AbortSignal) => (await import("./sdk.ts")).generate(endpoint, question, deadline);
    return metered(caller, endpoint, { ...call, send });
  }
  const { AGENTS, askAgent } = await import("./headless.ts");
  return metered(caller, endpoint, {
    ...call,
    estimatedTokens: estimatedTokens + AGENTS[provider].overheadTokens,
    send: (deadline) => askAgent(host, AGENTS[provider], model, question, deadline),
  });
}
