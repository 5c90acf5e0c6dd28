// What "B" or "fix scenario 1" points at in the reply before it.
import { clip, oneLine } from "../events/clip.ts";
import { isProposal, type Statement } from "./statements.ts";
import { CUES, without } from "./words.ts";

const CHOICE_MAX_BYTES = 260;
const REFERENCE_MAX_BYTES = 180;
const REFERENCES_READ = 3;
const BARE_CHOICE =
  /^(?:(?:option|go with|let's (?:do|go with)|do|方案|案) ?)?\(?([a-h1-9])\)?(?:案|番)?(?: ?(?:please|で|でお願いします|にします|吧))?[.。!！]?$/i;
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

/** Each "option C" of a prompt with what it stands for. Of several lists, it is in the one that led up to a question. */
export function referencesIn(words: string, statements: Statement[]): string[] {
  const plain = words.normalize("NFKC");
  const named = [...plain.matchAll(CUES.labelled), ...without("labelled", plain).matchAll(LONE_LETTER)];
  const asks = isProposal(statements.at(-1)?.text ?? "");
  return named.slice(0, REFERENCES_READ).flatMap(([name]) => {
    const items = itemsLabelled(/\d|\b[A-H]\b/i.exec(name)?.[0] ?? "", statements);
    const [first] = (items.length === 1 || asks ? items.at(-1) : undefined) ?? [];
    const meaning = first?.title?.replace(/[:：]$/, "") ?? first?.text;
    return meaning ? `${name} is the agent's "${clip(meaning, REFERENCE_MAX_BYTES)}"` : [];
  });
}
