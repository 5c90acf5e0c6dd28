// Reads a transcript onward from a bookmark, in batches. Knows nothing of the store.
import { statSync } from "node:fs";
import {
  type Entry,
  type Header,
  type Reading,
  type Times,
  type TranscriptFormat,
  unfinishedCalls,
} from "../agents/transcript.ts";
import { integer, text } from "../host/fields.ts";
import { type Row, rowsOf } from "../host/json-lines.ts";

const BATCH_ENTRIES = 1000;
const BATCH_BYTES = 2 * 1024 * 1024;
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
  /** How many lines could not be read, and where the last one ends. */
  skipped?: { lines: number; end: number };
}

/** From a row of `transcripts`, which has none until its file has been read. */
export const bookmarkOf = (row: { bookmark: string | null } | undefined): Bookmark | undefined =>
  row?.bookmark ? JSON.parse(row.bookmark) : undefined;

export type Scanned = Entry & { at: number; position: number };

export interface Batch {
  entries: Scanned[];
  header: Header;
  bookmark: Bookmark;
}

export function stampOf(path: string, format?: TranscriptFormat): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? `${stats.size}:${stats.mtimeMs}` : format?.timesOf?.(path)?.changedAt.toString();
}

export function timesOf(path: string, format: TranscriptFormat): Times {
  const stored = format.timesOf?.(path);
  if (stored) return stored;
  const { birthtimeMs, mtimeMs } = statSync(path);
  return { createdAt: birthtimeMs || mtimeMs, changedAt: mtimeMs };
}

/** Records that are not lines of a file are counted, and the count is their offset. */
function* rowsIn(path: string, format: TranscriptFormat, offset = 0): Generator<Row> {
  const records = format.records?.(path);
  if (!records) return yield* rowsOf(path, offset);
  let end = 0;
  for (const fields of records) if (++end > offset) yield { fields, start: end - 1, end };
}

const hashOf = (value: object): string => Bun.hash(JSON.stringify(value)).toString(36);
const copyOf = (header: Header): Header => ({ ...header, memo: { ...header.memo } });

function resumable(path: string, format: TranscriptFormat, saved: Bookmark | undefined): Bookmark {
  const afresh = {
    offset: 0,
    header: { cwd: format.cwdOf?.(path), memo: {} },
    base: saved ? saved.base + saved.offset : 0,
  };
  if (!saved?.landmark) return afresh;
  const [row] = rowsIn(path, format, saved.landmark.start);
  return row && hashOf(row.fields) === saved.landmark.hash ? saved : afresh;
}

/** The format that recognises a file, and what its rows up to the first answer say about the session. */
export function identify<Known extends { format: TranscriptFormat }>(
  path: string,
  candidates: Known[],
): (Known & { header: Header }) | undefined {
  for (const known of candidates) {
    const { format } = known;
    const reading: Reading = { header: { cwd: format.cwdOf?.(path), memo: {} }, calls: new Map() };
    let matches = false;
    let count = 0;
    for (const { fields } of rowsIn(path, format)) {
      matches ||= format.recognises(fields);
      const isAnswered =
        format.read(fields, reading).some(({ event }) => event.kind === "reply") || reading.calls.size > 0;
      if ((matches && reading.header.cwd && isAnswered) || ++count > HEADER_MAX_ROWS) break;
    }
    if (matches) return { ...known, header: reading.header };
  }
  return undefined;
}

export function* scan(path: string, format: TranscriptFormat, saved: Bookmark | undefined): Generator<Batch> {
  const stamp = stampOf(path, format);
  const { base, ...from } = resumable(path, format, saved);
  let since = saved?.since;
  let { skipped } = from;
  const reading: Reading = { header: copyOf(from.header), calls: new Map() };
  let rest = { offset: from.offset, header: from.header, row: undefined as Row | undefined };
  let entries: Scanned[] = [];
  let batchStart = from.offset;
  let at = Math.floor(timesOf(path, format).changedAt);
  let end = from.offset;

  const batch = (isLast: boolean): Batch => {
    const { offset, header, row } = rest;
    since ??= entries[0]?.at;
    const landmark = row ? { start: row.start, hash: hashOf(row.fields) } : from.landmark;
    return {
      entries,
      header: reading.header,
      bookmark: { offset, header, landmark, base, since, skipped, stamp: isLast ? stamp : undefined },
    };
  };

  for (const row of rowsIn(path, format, from.offset)) {
    at = integer(row.fields.timestamp) ?? (Date.parse(text(row.fields.timestamp)) || at);
    end = row.end;
    if (row.isMalformed && end > (skipped?.end ?? 0)) skipped = { lines: (skipped?.lines ?? 0) + 1, end };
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
