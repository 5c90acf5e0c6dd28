/** The one tokeniser, for stored text and queries alike. A term holds nothing but letters, marks and digits. */
import { englishTerm } from "./english.ts";

const TERM_MAX_CHARS = 40;
const SHORT_HASH_CHARS = 7;
const REMEMBERED_MAX_WORDS = 50_000;

/** Scripts in which a space does not end a word, with the marks that lengthen and voice kana. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ーｰﾞﾟ\u3099\u309a`;
const RUNS = new RegExp(String.raw`([${UNSPACED}]+)|[[\p{L}\p{M}\p{N}_]--[${UNSPACED}]]+`, "gv");
const ASCII_RUNS = /\w+/g;
const NOT_IN_A_TERM = /[^\p{L}\p{M}\p{N}]/gu;
const IDENTIFIER_JOINTS = /_+|(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=^\p{L}{2,20})(?=\d{1,9}$)/u;
/** Most words need no folding, and no splitting. */
const PLAIN_WORD = /^(?:[A-Za-z][a-z]{0,30}|\d{1,30})$/;
const PLAIN_PART = /^[A-Za-z\d]{1,30}$/;
const HASH = /^(?=[a-f]{0,7}\d)(?=\d{0,7}[a-f])[\da-f]{8,}$/i;

/** Han characters and Hangul syllables, which can be a word each. */
export function standsAlone(character: string): boolean {
  const code = character.codePointAt(0) ?? 0;
  return (code >= 0x3400 && code <= 0x9fff) || (code >= 0xac00 && code <= 0xd7a3) || code >= 0x20000;
}

function termOf(part: string): string {
  if (PLAIN_PART.test(part)) return englishTerm(part.toLowerCase());
  const plain = part
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "");
  const letters = plain.normalize("NFC").replace(NOT_IN_A_TERM, "");
  return englishTerm(letters.length > TERM_MAX_CHARS ? [...letters].slice(0, TERM_MAX_CHARS).join("") : letters);
}

/** `getUser` and `get_user` both give the whole and its parts; a commit hash also gives its short form. */
function termsOfWord(raw: string): string[] {
  if (PLAIN_WORD.test(raw)) return [englishTerm(raw.toLowerCase())].filter(Boolean);
  const word = raw.normalize("NFKC");
  const parts = HASH.test(word) ? [word.slice(0, SHORT_HASH_CHARS)] : word.split(IDENTIFIER_JOINTS);
  return [...new Set([word, ...parts])].map(termOf).filter((term, at, all) => term && all.indexOf(term) === at);
}

const remembered = new Map<string, string[]>();

function recallTermsOfWord(word: string): string[] {
  let terms = remembered.get(word);
  if (!terms) {
    if (remembered.size >= REMEMBERED_MAX_WORDS) remembered.clear();
    terms = termsOfWord(word);
    remembered.set(word, terms);
  }
  return terms;
}

/** Receives a term, and the part of the text that it came from. */
type Visit = (term: string, start: number, end: number) => void;

/** With no dictionary to find the words, every pair of neighbours is a term. */
function scanUnspaced(run: string, offset: number, visit: Visit): void {
  const characters = [...run.normalize("NFKC").replace(NOT_IN_A_TERM, "")];
  // Where folding changed the length (ｶﾞ, 𠮷), a term can only be traced to the whole run.
  const aligned = characters.length === run.length;
  characters.forEach((character, at) => {
    const start = aligned ? offset + at : offset;
    const next = characters[at + 1];
    if (characters.length === 1 || standsAlone(character)) visit(character, start, start + (aligned ? 1 : run.length));
    if (next) visit(character + next, start, start + (aligned ? 2 : run.length));
  });
}

export function scan(text: string, visit: Visit): void {
  const runs = Buffer.byteLength(text) === text.length ? ASCII_RUNS : RUNS;
  runs.lastIndex = 0;
  for (let found = runs.exec(text); found; found = runs.exec(text)) {
    if (found[1]) scanUnspaced(found[1], found.index, visit);
    else for (const term of recallTermsOfWord(found[0])) visit(term, found.index, runs.lastIndex);
  }
}

export function termsOf(text: string): string[] {
  const terms: string[] = [];
  scan(text, (term) => terms.push(term));
  return terms;
}
