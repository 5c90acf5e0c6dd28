// The doors to `models/` for operations that work without it. While no provider is set, nothing of it is loaded.
import { Failure } from "../../host/failure.ts";
import type { Guard } from "../../models/guard.ts";
import type { Role } from "../../models/providers.ts";
import type { Nearest } from "../../search/pages.ts";
import type { Context } from "../context.ts";

interface Attempt<Result> {
  result?: Result;
  warnings: string[];
}

const warningOf = (outcome: string, error: unknown): Attempt<never> => {
  if (error instanceof Failure) return { warnings: [`${outcome} ${error.message}`] };
  throw error;
};

/** `job` reads what the model is to see, asks it, and passes the answer through `guard`. */
export async function withModel<Result>(
  context: Context,
  job: (model: typeof import("../../models/wiki.ts"), guard: Guard) => Promise<Result | undefined>,
): Promise<Attempt<Result>> {
  if (context.config.llm_provider === "off") return { warnings: [] };
  const guard = await (await import("../../models/guard.ts")).guardAgainstDeletion(context.store);
  try {
    const result = await job(await import("../../models/wiki.ts"), guard);
    return { result, warnings: result ? [] : ["The model said nothing that the record bears out."] };
  } catch (error) {
    return warningOf("The model was not used.", error);
  }
}

export async function withEmbeddings(context: Context, query: string, projectIds: string[]): Promise<Attempt<Nearest>> {
  if (context.config.embedding_provider === "off" || query.trim() === "") return { warnings: [] };
  const { countLacking, nearestTo } = await import("../../models/vectors.ts");
  try {
    const result = await nearestTo(context, query);
    const lacking = await countLacking(context, projectIds);
    const warning = `Pages searched by words alone, until \`ai-memory embed\` or the end of a turn: ${lacking}.`;
    return { result, warnings: lacking > 0 ? [warning] : [] };
  } catch (error) {
    return warningOf("Searched by words alone.", error);
  }
}

export const providerStatus = async (context: Context, role: Role) =>
  context.config[`${role}_provider`] === "off"
    ? { state: "disabled" as const }
    : (await import("../../models/report.ts")).reportOn(context, role);
