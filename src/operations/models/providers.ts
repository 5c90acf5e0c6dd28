// The commands whose whole job is to call a provider.
import { z } from "zod";
import { redact } from "../../events/redact.ts";
import { type Config, settingFrom } from "../../host/config.ts";
import { Failure } from "../../host/failure.ts";
import { GLOBAL } from "../../store/page-tables.ts";
import type { Context } from "../context.ts";
import { flag, operation, scope } from "../operation.ts";
import { settledProjectId, settleWithEdits } from "../settle.ts";

const KEY_VARIABLES = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "LLM_API_KEY"];

const trial = z.object({
  provider: z.string().optional().describe("Try this provider instead"),
  model: z.string().optional().describe("Try this model instead"),
  base_url: z.string().optional().describe("Try this address instead"),
  api_key: z.string().optional().describe("Try this key instead; other users of this machine can see it"),
  prompt: z.string().default("Reply with the word: ready").describe("What to ask"),
});

/** The saved model and address belong to the saved provider, and another's key must not be sent there. */
function onTrial(context: Context, { provider, model, base_url, api_key }: z.output<typeof trial>): Context {
  const { host, config: saved } = context;
  const llm_provider = settingFrom("llm_provider", provider ?? saved.llm_provider, "--provider");
  const isSaved = llm_provider === saved.llm_provider;
  const config: Config = {
    ...saved,
    llm_provider,
    llm_model: settingFrom("llm_model", model ?? (isSaved ? saved.llm_model : ""), "--model"),
    llm_base_url: settingFrom("llm_base_url", base_url ?? (isSaved ? saved.llm_base_url : ""), "--base-url"),
  };
  const keys = api_key && !llm_provider.endsWith("-cli") ? KEY_VARIABLES.map((name) => [name, api_key]) : [];
  return { ...context, config, host: { ...host, env: { ...host.env, ...Object.fromEntries(keys) } } };
}

export const llmTest = operation({
  name: "llm-test",
  description: "Put one question to the language model, to see that it works",
  input: trial,
  async run(context, input) {
    const { ask } = await import("../../models/call.ts");
    const { ModelFault } = await import("../../models/fault.ts");
    const { endpointOf, nameOf } = await import("../../models/providers.ts");
    const caller = onTrial(context, input);
    const started = performance.now();
    const answer = await ask(
      caller,
      { instructions: "Answer briefly.", text: input.prompt, isDemanded: true },
      (text) => {
        if (text.trim() !== "") return redact(text);
        throw new ModelFault(
          "The answer was empty. A model that thinks first may need more consolidation.max_output_tokens.",
        );
      },
    );
    return { model: nameOf(endpointOf(caller, "llm")), answer, ms: Math.round(performance.now() - started) };
  },
});

export const embed = operation({
  name: "embed",
  description: "Give each page that lacks one a vector, for search by meaning",
  input: z.object({
    all: flag("Every project's pages"),
    force: flag("Replace the vectors that there are"),
    dry_run: flag("Only count the pages"),
    ...scope,
  }),
  async run(context, { all, force, dry_run, project }) {
    const { countLacking, dropVectors, embedderOf, embedSome, tryProvider } = await import("../../models/vectors.ts");
    const model = embedderOf(context);
    if (all) await settleWithEdits(context);
    const projectIds = all ? undefined : [await settledProjectId(context, project), GLOBAL];
    // Vectors are given up only for a provider that can replace them, and having nothing to do does not pass for working.
    if (!dry_run && (force || (await countLacking(context, projectIds)) === 0)) await tryProvider(context);
    if (force && !dry_run) await dropVectors(context, projectIds);
    const due = await countLacking(context, projectIds);
    let embedded = 0;
    try {
      for (let taken = 1; !dry_run && taken > 0 && embedded < due; embedded += taken) {
        context.progress?.(`Embedded ${embedded} of ${due}`);
        taken = await embedSome(context, projectIds, { isDemanded: true });
      }
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      throw new Failure(error.code, `Stopped at ${embedded} of ${due}; \`ai-memory embed\` resumes. ${error.message}`);
    }
    return { model, dry_run, embedded, remaining: await countLacking(context, projectIds) };
  },
});
