// How episodic pages fade: with age, unless they are read or found helpful. The constants are the Rust ai-memory's.
import { DAY_MS } from "../events/wording.ts";
import type { PageRow, Signal } from "../store/page-tables.ts";
import type { Store } from "../store/store.ts";

const DECAY_PER_DAY = 0.02;
const READ_WEIGHT = 0.6;
const READ_DECAY_PER_DAY = 0.04;
export const COLD_BELOW = 0.2;

const SALIENCE = { least: 0.25, most: 2, step: 0.25 };

export const ages = ({ tier, pinned }: PageRow): boolean => tier === "episodic" && !pinned;

/** Starts at 1, and falls below `COLD_BELOW` after some 80 days if nobody looks. */
export function retentionOf({ salience, updated_at, reads, read_at }: PageRow, now: number): number {
  const faded = (rate: number, since: number): number => Math.exp((-rate * Math.max(0, now - since)) / DAY_MS);
  return (
    salience * faded(DECAY_PER_DAY, updated_at) + READ_WEIGHT * Math.log1p(reads) * faded(READ_DECAY_PER_DAY, read_at)
  );
}

export function salienceAfter(salience: number, signal: Signal): number {
  const { least, most, step } = SALIENCE;
  if (signal === "stale" || signal === "wrong") return least;
  return Math.min(most, Math.max(least, salience + (signal === "helpful" ? step : -step)));
}

/** Counts at most one read a day, and only where it matters, so that reading seldom writes. */
export async function noteRead({ db }: Store, page: PageRow, now = Date.now()): Promise<void> {
  if (!ages(page) || now - Math.max(page.read_at, page.updated_at) < DAY_MS) return;
  await db
    .updateTable("pages")
    .set({ reads: page.reads + 1, read_at: now })
    .where("seq", "=", page.seq)
    .execute();
}
