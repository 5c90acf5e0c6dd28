import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { decoded, type Fields } from "./fields.ts";

const CHUNK_BYTES = 256 * 1024;
/** A longer line is a pasted image or a file's contents, and is passed over. */
const LINE_MAX_BYTES = 16 * 1024 * 1024;
const NEWLINE = 0x0a;

export interface Row {
  /** Empty when the line is not a JSON object. */
  fields: Fields;
  /** The line is not blank, and whatever it said is lost. */
  isMalformed?: boolean;
  start: number;
  end: number;
}

const utf8 = new TextDecoder();
const isEmpty = (fields: Fields): boolean => Object.keys(fields).length === 0;

/** The rows of a JSON Lines file from byte `offset` on, in constant memory. A half-written last line is left. */
export function* rowsOf(path: string, offset = 0): Generator<Row> {
  // Opening a FIFO would otherwise wait for a writer.
  const file = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  try {
    if (!fstatSync(file).isFile()) return;
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    let pieces: Buffer[] = [];
    let start = offset;
    let position = offset;
    const parse = (end: number, last: Buffer): Row => {
      const bytes = pieces.length === 0 ? last : Buffer.concat([...pieces, last]);
      if (end - start > LINE_MAX_BYTES) return { fields: {}, isMalformed: true, start, end };
      const line = utf8.decode(bytes).trim();
      const fields = decoded(line);
      return { fields, isMalformed: isEmpty(fields) && line !== "" && line !== "{}", start, end };
    };
    for (
      let size = readSync(file, chunk, 0, CHUNK_BYTES, position);
      size > 0;
      size = readSync(file, chunk, 0, CHUNK_BYTES, position)
    ) {
      const bytes = chunk.subarray(0, size);
      let from = 0;
      for (let to = bytes.indexOf(NEWLINE); to >= 0; to = bytes.indexOf(NEWLINE, from)) {
        yield parse(position + to + 1, bytes.subarray(from, to));
        from = to + 1;
        start = position + from;
        pieces = [];
      }
      position += size;
      if (position - start <= LINE_MAX_BYTES) pieces.push(Buffer.from(bytes.subarray(from)));
    }
    const last = parse(position, Buffer.alloc(0));
    if (!isEmpty(last.fields)) yield last;
  } finally {
    closeSync(file);
  }
}
