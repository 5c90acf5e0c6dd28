// Reads a transcript onward from a bookmark, in batches. Knows nothing of the store.
import { statSync } from "node:fs";
import { integer, text } from "../agents/fields.ts";
import { type Entry, type Header, type Reading, type TranscriptFormat, unfinishedCalls } from "../agents/transcript.ts";
import { type Row, rowsOf } from "./rows.ts";

const BATCH_ENTRIES = 1000;
const BATCH_BYTES = 8 * 1024 * 1024;
const HEADER_MAX_ROWS = 200;

export interface Bookmark {
  /** Where to read on from. It is before any call that awaits its result. */
  offset: number;
  header: Header;
  /** The last row before `offset`, by which a truncated or replaced file is noticed. */
  landmark?: { start: number; hash: string };
  /** Added to offsets, so that what a replaced file holds comes after what the old one did. */
  base: number;
  /** The time of the first event. */
  since?: number;
  /** The file's size and time when it was last read to its end. */
  stamp?: string;
}

export type Scanned = Entry & { at: number; position: number };

export interface Batch {
  entries: Scanned[];
  header: Header;
  bookmark: Bookmark;
}

export function stampOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? `${stats.size}:${stats.mtimeMs}` : undefined;
}

const hashOf = (value: object): string => Bun.hash(JSON.stringify(value)).toString(36);
const copyOf = (header: Header): Header => ({ ...header, memo: { ...header.memo } });

function resumable(path: string, saved: Bookmark | undefined): Bookmark {
  const afresh = { offset: 0, header: { memo: {} }, base: saved ? saved.base + saved.offset : 0 };
  if (!saved?.landmark) return afresh;
  const [row] = rowsOf(path, saved.landmark.start);
  return row && hashOf(row.fields) === saved.landmark.hash ? saved : afresh;
}

/** The format that recognises a file, and what its first rows say about the session. */
export function identify<Known extends { format: TranscriptFormat }>(
  path: string,
  candidates: Known[],
): (Known & { header: Header }) | undefined {
  const readings = candidates.map((known) => ({
    known,
    reading: { header: { memo: {} }, calls: new Map() } as Reading,
    matches: false,
  }));
  let count = 0;
  for (const { fields } of rowsOf(path)) {
    for (const candidate of readings) {
      const { known, reading } = candidate;
      candidate.matches ||= known.format.recognises(fields);
      known.format.read(fields, reading);
      if (candidate.matches && reading.header.cwd) return { ...known, header: reading.header };
    }
    if (++count > HEADER_MAX_ROWS) break;
  }
  const matched = readings.find(({ matches }) => matches);
  return matched && { ...matched.known, header: matched.reading.header };
}

export function* scan(path: string, format: TranscriptFormat, saved: Bookmark | undefined): Generator<Batch> {
  const stamp = stampOf(path);
  const { base, ...from } = resumable(path, saved);
  let since = saved?.since;
  const reading: Reading = { header: copyOf(from.header), calls: new Map() };
  let rest = { offset: from.offset, header: from.header, row: undefined as Row | undefined };
  let entries: Scanned[] = [];
  let batchStart = from.offset;
  let at = Math.floor(statSync(path).mtimeMs);
  let end = from.offset;

  const batch = (isLast: boolean): Batch => {
    const { offset, header, row } = rest;
    since ??= entries[0]?.at;
    const landmark = row ? { start: row.start, hash: hashOf(row.fields) } : from.landmark;
    return {
      entries,
      header: reading.header,
      bookmark: { offset, header, landmark, base, since, stamp: isLast ? stamp : undefined },
    };
  };

  for (const row of rowsOf(path, from.offset)) {
    at = integer(row.fields.timestamp) ?? (Date.parse(text(row.fields.timestamp)) || at);
    end = row.end;
    const read = format.read(row.fields, reading);
    for (const [index, entry] of read.entries())
      entries.push({ ...entry, at, position: base + row.start + index / 1024 });
    if (reading.calls.size === 0) rest = { offset: row.end, header: copyOf(reading.header), row };
    if (entries.length < BATCH_ENTRIES && row.end - batchStart < BATCH_BYTES) continue;
    yield batch(false);
    entries = [];
    batchStart = row.end;
  }
  entries.push(...unfinishedCalls(reading).map((entry) => ({ ...entry, at, position: base + end })));
  yield batch(true);
}
