import { keepOutlines } from "../handoff/outlines.ts";
import type { Context } from "./context.ts";
import { hasUnsent, syncPatiently } from "./in-step.ts";
import { refresh } from "./refresh.ts";
import { settle } from "./settle.ts";

/** What the end of a turn sets off. */
export async function settleAndSync(context: Context): Promise<void> {
  await refresh(context);
  // The next machine is waiting for the events, and not for the index.
  const isReachable = await syncPatiently(context);
  await keepOutlines(context.store);
  await settle(context);
  if (isReachable && (await hasUnsent(context.store))) await syncPatiently(context);
  const { llm_provider, embedding_provider } = context.config;
  if (llm_provider === "off" && embedding_provider === "off") return;
  await (await import("./models/background.ts")).useModels(context);
}
