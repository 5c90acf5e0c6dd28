// How counts and times are put into words, wherever they are shown.

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** The first few, and a count of the rest. */
export function listed<Item>(items: Item[], most: number, describe: (item: Item) => string = String): string {
  const shown = items.slice(0, most).map(describe).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export function duration(ms: number): string {
  if (ms < MINUTE_MS) return "under a minute";
  if (ms < 2 * HOUR_MS) return plural(Math.floor(ms / MINUTE_MS), "minute");
  return ms < 2 * DAY_MS ? plural(Math.floor(ms / HOUR_MS), "hour") : plural(Math.floor(ms / DAY_MS), "day");
}

export const ago = (at: number, now: number): string =>
  now - at < MINUTE_MS ? "just now" : `${duration(now - at)} ago`;

export const isoDay = (at: number): string => new Date(at).toISOString().slice(0, 10);

export const isoMinute = (at: number): string => `${new Date(at).toISOString().slice(0, 16)}Z`;
