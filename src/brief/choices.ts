// What "B" or "fix scenario 1" points at in the reply before it.
import { clip, oneLine } from "../events/clip.ts";
import { isProposal, type Statement } from "./statements.ts";
import { CUES, says, without } from "./words.ts";

const CHOICE_MAX_BYTES = 260;
const REFERENCE_MAX_BYTES = 180;
const REFERENCES_READ = 3;
const BARE_CHOICE =
  /^(?:(?:option|go with|let's (?:do|go with)|do|方案|案) ?)?\(?([a-h1-9])\)?(?:案|番)?(?: ?(?:please|で|でお願いします|にします|吧))?[.。!！]?$/i;
const OPENING_CHOICE = /^([A-H1-9])(?:[.,)] |[。、,]|で| [—–-] )/;
const OWN_LIST = /^1[.)] .* 2[.)] /;
/** "A" that opens a sentence is the article. */
const LONE_LETTER = /(?<![\w'`./-])(?:[B-H]|(?<=\w )A|A(?![ \w]))(?![\w+#'`/-])/g;

/** The letter or number that is all that a prompt says. */
export const labelPicked = (words: string): string | undefined => BARE_CHOICE.exec(words.normalize("NFKC"))?.[1];

/** The statements of each item or section that has this label. A reply with several lists has several. */
function itemsLabelled(wanted: string, reply: Statement[]): Statement[][] {
  const statements = reply.flatMap((statement) => statement.items ?? statement);
  const items: Statement[][] = [];
  for (const [at, statement] of statements.entries()) {
    if (statement.label?.toUpperCase() !== wanted.toUpperCase()) continue;
    if (statements[at - 1]?.label === statement.label) items.at(-1)?.push(statement);
    else items.push([statement]);
  }
  return items;
}

const wordsOf = (item: Statement[]): string =>
  oneLine([item[0]?.title ?? "", ...item.map(({ text }) => text)].join(" "));

/** The option that a bare label picks. Options stand next to the question, which comes last. */
export function optionPicked(label: string, statements: Statement[]): string | undefined {
  const option = itemsLabelled(label, statements).at(-1);
  return option && clip(wordsOf(option), CHOICE_MAX_BYTES);
}

/** A reply less the last run of labelled statements in it, which are the options that it ended on. */
export function withoutOptions(statements: Statement[]): Statement[] {
  const labels = statements.map(({ label, items }) => label ?? items?.[0]?.label);
  const end = labels.findLastIndex(Boolean);
  const opens = (at: number): boolean => /^[A1]$/i.test(labels[at] ?? "") && labels[at - 1] !== labels[at];
  const start = labels.findLastIndex((_, at) => at <= end && opens(at));
  return statements.filter((_, at) => at < start || !labels[at]);
}

export interface Reference {
  name: string;
  meaning: string;
  /** It picks one option, and so turns down the others. */
  picks: boolean;
  /** How many replies have come since the one that it is from. */
  distance: number;
}

function meaningOf(name: string, reply: Statement[]): string | undefined {
  const items = itemsLabelled(/\d|\b[A-H]\b/i.exec(name)?.[0] ?? "", reply);
  // Of several lists, it is in the one that led up to a question.
  const [first] = (items.length === 1 || isProposal(reply.at(-1)?.text ?? "") ? items.at(-1) : undefined) ?? [];
  const meaning = first?.title?.replace(/[:：]$/, "") ?? first?.text;
  return meaning && clip(meaning, REFERENCE_MAX_BYTES);
}

/** Each "option C" of a prompt, with what it stands for. `replies` are the agent's last few, latest first. */
export function referencesIn(words: string, [reply = [], ...earlier]: Statement[][]): Reference[] {
  const plain = words.normalize("NFKC");
  const offersChoice = reply.slice(-2).some(({ text }) => isProposal(text) || says("options", text));
  const opening = offersChoice && !OWN_LIST.test(plain) ? OPENING_CHOICE.exec(plain)?.[1] : undefined;
  const named = [...plain.matchAll(CUES.labelled), ...without("labelled", plain).matchAll(LONE_LETTER)];
  const names = new Set([...(opening ? [opening] : []), ...named.map(([name]) => name)]);
  return [...names].slice(0, REFERENCES_READ).flatMap((name) => {
    const isLetter = !/\d/.test(name);
    // Numbers are used afresh in every reply, but a letter keeps its meaning.
    const meanings = [reply, ...(isLetter ? earlier : [])].map((said) => meaningOf(name, said));
    const distance = meanings.findIndex(Boolean);
    const meaning = meanings[distance];
    return meaning ? { name, meaning, picks: isLetter || name === opening, distance } : [];
  });
}
