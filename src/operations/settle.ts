import { scrub } from "../deletion/scrub.ts";
import { indexEvents } from "../search/events.ts";
import { mirrorPages } from "../wiki/mirror.ts";
import type { Context } from "./context.ts";
import { refresh } from "./refresh.ts";

/** Folds, and then does everything that a session start does not wait for. */
export async function settle(context: Context): Promise<void> {
  await refresh(context);
  await indexEvents(context.store);
  await mirrorPages(context);
  await scrub(context.store);
}
