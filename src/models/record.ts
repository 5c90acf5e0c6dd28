// What a model is shown: numbered entries, one to a line, as many of the most useful as fit. Pure.
import { byteLength, clipMiddle, oneLine } from "../events/clip.ts";
import { isWork, type Recorded } from "../events/event.ts";
import { textOf } from "../events/event-text.ts";
import type { Survey } from "../wiki/bootstrap.ts";

const ENTRY_MAX_BYTES = 2500;
/** However small the window, it holds several entries. */
const ENTRY_MAX_SHARE = 0.25;
const LABEL_BYTES = 10;

export interface Entry {
  id: string;
  text: string;
  /** The highest are kept when not all fit. */
  worth: number;
}

/** Those that fit, in the order given, each on one line so that none can pose as another. */
export function fitted(entries: readonly Entry[], maxBytes: number): Entry[] {
  const entryBytes = Math.min(ENTRY_MAX_BYTES, Math.floor(maxBytes * ENTRY_MAX_SHARE));
  const kept = new Map<Entry, Entry>();
  let room = maxBytes;
  for (const entry of entries.toSorted((a, b) => b.worth - a.worth)) {
    const text = oneLine(clipMiddle(entry.text, entryBytes));
    const cost = byteLength(text) + LABEL_BYTES;
    if (cost > room) continue;
    room -= cost;
    kept.set(entry, { ...entry, text });
  }
  return entries.flatMap((entry) => kept.get(entry) ?? []);
}

/** A short label costs a model less to copy than a real id, and is miscopied less. */
export const labelOf = (place: number): string => `e${place + 1}`;

export const recordText = (entries: readonly Entry[]): string =>
  entries.map(({ text }, place) => `[${labelOf(place)}] ${text}`).join("\n");

function describe(event: Recorded): string {
  if (event.kind === "command") return `command \`${event.command}\`, exit ${event.exit ?? "unknown"}: ${event.output}`;
  if (event.kind === "todos") return `to-do list: ${event.items.map((item) => `${item.text} (${item.status})`)}`;
  return `${event.kind === "prompt" ? "user" : event.kind}: ${textOf(event)}`;
}

/** The user's words come first. After them, how late an event came counts for more than its kind. */
export function entriesOf(events: readonly Recorded[]): Entry[] {
  const told = events.filter((event) => isWork(event) || textOf(event) !== "");
  return told.map((event, place) => {
    const isUsers = event.kind === "prompt" || event.kind === "answer";
    const isRoutine = event.kind === "tool" || (event.kind === "command" && !event.exit);
    const lateness = place === 0 && isUsers ? 1 : place / told.length;
    return { id: event.id, text: describe(event), worth: lateness + (isUsers ? 2 : isRoutine ? 0 : 0.5) };
  });
}

/** The README comes first, then the opening of each document and the latest commits, and so on down. */
export function entriesOfSurvey({ readme, documents, layout, commits }: Survey): Entry[] {
  const sections = [readme ?? [], documents].flat().flatMap((document) =>
    document.text.split(/^(?=#{1,3} )/m).map((text, place) => ({
      id: document.path,
      text: `${document.path}: ${text}`,
      worth: (document === readme ? 10 : 1) / (place + 1),
    })),
  );
  return [
    ...sections,
    ...(layout.length > 0 ? [{ id: "layout", text: `folders: ${layout.join(", ")}`, worth: 10 }] : []),
    ...commits.map((text, place) => ({ id: "commit", text: `commit ${text}`, worth: 5 / (place + 5) })),
  ];
}
