// Finds a forgotten statement in any text without knowing it: only its length and hashes are kept.
import { idOf } from "../events/ids.ts";
import { Failure } from "../host/failure.ts";

const STATEMENT_MIN_CHARS = 3;
const BASE = 0x01000193;

export interface Fingerprint {
  length: number;
  /** Sixteen bits of a rolling hash: they say where to look, and too little to guess the words by. */
  hint: number;
  salt: string;
  digest: string;
}

/** Case, spacing, punctuation and Markdown differ wherever a statement is repeated, so they do not count. */
const WORD = /[\p{L}\p{N}\p{M}+]+/gu;
const SPACED = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]{2}/u;
const CLOSING = /["'`*_)」』”]{0,4}(?:[.,;:!?。、，；：！？]{1,3}(?![!-~]))?[ \t]{0,9}/y;

const wordsOf = (text: string): string[] => text.match(WORD) ?? [];

/** One letter has a longer lower case, which would shift every offset after it. */
const lettersOf = (text: string): string => wordsOf(text).join("").replaceAll("İ", "i").toLowerCase();

/** The rolling hash of every prefix. */
function hashesOf(letters: string): Int32Array {
  const hashes = new Int32Array(letters.length + 1);
  for (let index = 0, hash = 0; index < letters.length; index++) {
    hash = (Math.imul(hash, BASE) + letters.charCodeAt(index)) | 0;
    hashes[index + 1] = hash;
  }
  return hashes;
}

export function fingerprintOf(statement: string, salt: string): Fingerprint {
  const letters = lettersOf(statement);
  if (letters.length < STATEMENT_MIN_CHARS) {
    throw new Failure("invalid", `A statement to forget needs at least ${STATEMENT_MIN_CHARS} letters or digits.`);
  }
  return { length: letters.length, hint: (hashesOf(letters).at(-1) ?? 0) & 0xffff, salt, digest: idOf(salt, letters) };
}

/** Where the statements stand among `letters`. */
function* spansOf(letters: string, statements: readonly Fingerprint[]): Generator<[number, number]> {
  const hashes = hashesOf(letters);
  for (const { length, hint, salt, digest } of statements) {
    if (length > letters.length) continue;
    let weight = 1;
    for (let step = 0; step < length; step++) weight = Math.imul(weight, BASE);
    for (let start = 0; start + length <= letters.length; start++) {
      const hash = (hashes[start + length] ?? 0) - Math.imul(hashes[start] ?? 0, weight);
      if ((hash & 0xffff) !== hint || idOf(salt, letters.slice(start, start + length)) !== digest) continue;
      yield [start, start + length];
    }
  }
}

/** `text` with each of the statements cut out, and nothing at all when it said no more than they do. */
export function withoutStatements(text: string, statements: readonly Fingerprint[]): string {
  if (statements.length === 0) return text;
  const spans = [...spansOf(lettersOf(text), statements)].sort(([a], [b]) => a - b);
  if (spans.length === 0) return text;
  const offsets = [...text.matchAll(WORD)].flatMap(({ 0: word, index }) =>
    Array.from({ length: word.length }, (_, letter) => index + letter),
  );
  const dividesWord = (at: number): boolean => at > 0 && SPACED.test(text.slice(at - 1, at + 1));
  let kept = "";
  let from = 0;
  for (const [first, last] of spans) {
    const [start, end] = [offsets[first] ?? 0, (offsets[last - 1] ?? 0) + 1];
    if (dividesWord(start) || dividesWord(end)) continue;
    kept += text.slice(from, Math.max(from, start));
    CLOSING.lastIndex = end;
    from = Math.max(from, end + (CLOSING.exec(text)?.[0].length ?? 0));
  }
  if (from === 0) return text;
  kept += text.slice(from);
  return wordsOf(kept).length > 0 ? kept.replace(/ $/, "") : "";
}
