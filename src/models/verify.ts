// Finds the names in a model's statement that the record does not have. Pure.
import { oneLine } from "../events/clip.ts";

const CODE = /`([^`]+)`/g;
/** Programs whose names are no ordinary words, with the word that says what they are to do. */
const COMMAND =
  /\b(?:npm|npx|pnpm|yarn|bunx?|deno|pip3?|uvx?|cargo|git|gh|docker|kubectl|terraform|curl|wget|sudo|rm|chmod|ssh|bash|sh) [!-~]*[\w/]/g;
/** Programs whose names are also words count only where they are run. */
const RUN = /(?<=\b(?:[Rr]un|[Rr]an|[Rr]unning) )(?:make|go|node|python3?|pytest|mvn|gradle|dotnet|rake) [!-~]*[\w/]/g;
const BARE_FILE = /\b(?:Docker|Container|Make|Just|Gem|Rake|Proc|Jenkins|Caddy|Pip|Vagrant)file\b/g;
/** Not the number in an entry's label. */
const NUMBER = /(?<!\[e|\d)\d+/g;
const FLAG = /(?<![\w-])--[a-z][\w-]+/gi;

const WORD = /[\w@~$+:./-]+/g;
/** An unspaced script does not show where a name begins, so only its end is looked for. */
const UNSPACED_NAME = /\P{ASCII}{1,2}\.[a-z]\w*/giu;
const EXTENSION = /[\w-]{2}\.[a-z]\w*$|\w\.[a-z]\w+$|(?:^|\/)\.[a-z]/i;
const PLACE_IN_FILE = /(?<=\.\w+)(?::\d+)+/g;
const NAME_PART = /[\w-]/;

const plain = (text: string): string => oneLine(text).replaceAll("\\", "/");

const numbersIn = (text: string): Set<string> => new Set(text.replace(/(?<=\d),(?=\d{3})/g, "").match(NUMBER));

/** Whole, so that `auth.ts` is not found in `oauth.ts` or `auth.tsx`. */
function holds(record: string, name: string): boolean {
  const joins = (outer: string | undefined, inner: string | undefined): boolean =>
    NAME_PART.test(outer ?? "") && NAME_PART.test(inner ?? "");
  for (let at = record.indexOf(name); at >= 0; at = record.indexOf(name, at + 1)) {
    if (!joins(record[at - 1], name[0]) && !joins(record[at + name.length], name.at(-1))) return true;
  }
  return false;
}

/** "and/or" is none, but `src/auth` is one where the record has a `src/`. */
function isPath(word: string, record: string): boolean {
  const [first = "", ...rest] = word.split("/");
  if (EXTENSION.test(word)) return true;
  return /\w/.test(word) && rest.length > 0 && (rest.length > 1 || !/\w/.test(first) || holds(record, `${first}/`));
}

/** Returns a test for whether every path, command, flag, number and piece of code in a statement is in `text`. */
export function vouchedBy(text: string): (statement: string) => boolean {
  const record = plain(text);
  const numbers = numbersIn(record);
  return (given) => {
    const statement = plain(given);
    if (!numbersIn(statement.replace(PLACE_IN_FILE, "")).isSubsetOf(numbers)) return false;
    const words = (statement.match(WORD) ?? []).map((word) => word.replace(/^\.\/|^:|(?::\d+)*[.:]*$/g, ""));
    return [
      ...[...statement.matchAll(CODE)].map(([, code = ""]) => code.trim()),
      ...[COMMAND, RUN, BARE_FILE, FLAG, UNSPACED_NAME].flatMap((pattern) => statement.match(pattern) ?? []),
      ...words.filter((word) => isPath(word, record)),
    ].every((name) => holds(record, name));
  };
}
