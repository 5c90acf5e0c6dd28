import type { Context } from "../operations/context.ts";
import { settle } from "../operations/settle.ts";
import { logError } from "./log.ts";

const DELAY_MS = 2000;

/** Returns a function that asks for one `settle` soon, so that no push waits for indexing and no reader pays for it. */
export function upkeep(context: () => Promise<Context>): () => void {
  let state: "idle" | "waiting" | "running" | "due again" = "idle";

  async function run(): Promise<void> {
    state = "running";
    await context()
      .then(settle)
      .catch((error: unknown) => {
        logError("upkeep failed", error);
      });
    const isDue = state !== "running";
    state = "idle";
    if (isDue) ask();
  }

  function ask(): void {
    if (state === "running") state = "due again";
    if (state !== "idle") return;
    state = "waiting";
    setTimeout(run, DELAY_MS).unref();
  }
  return ask;
}
