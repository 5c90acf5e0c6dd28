// Keeps the items of a list recognisable as such.
import { byteLength } from "../events/clip.ts";
import { endsInQuestion } from "./sentences.ts";
import type { Statement } from "./statements.ts";

const WHOLE_LIST_MAX_BYTES = 480;

const listOf = ({ isItem, under }: Statement): string | undefined => isItem && under.join();

export const numbered = ({ marker, text }: Pick<Statement, "marker" | "text">): string =>
  marker ? `${marker}) ${text}` : text;

export const inSameList = (one: Statement, other: Statement | undefined): boolean =>
  other !== undefined && listOf(one) !== undefined && listOf(one) === listOf(other);

/** Part of a short list would read as all of it. */
export function withShortListsWhole(statements: Statement[]): Statement[] {
  const asks = statements.some(({ text }) => endsInQuestion(text));
  const lists: Statement[][] = [];
  for (const statement of statements) {
    const list = lists.at(-1);
    if (list && inSameList(statement, list[0])) list.push(statement);
    else lists.push([statement]);
  }
  return lists.flatMap((list) => {
    const [first] = list;
    const text = list
      .map((item, at) => (at > 0 ? numbered(item) : item.text))
      .map((item, at) => (at < list.length - 1 ? item.replace(/[.;。]$/, "") : item))
      .join("; ");
    // Options are told apart, so that the user's pick can be kept and the rest dropped.
    const isWhole =
      first &&
      list.length > 1 &&
      byteLength(text) <= WHOLE_LIST_MAX_BYTES &&
      !(list.some(({ label }) => label !== first.label) && asks);
    return isWhole
      ? [{ ...first, label: first.title && first.label, text, items: list }]
      : list.map((item, at) => ({ ...item, depth: item.depth || at }));
  });
}
