// Cuts an agent's Markdown into statements that can each be quoted alone.
import { byteLength } from "../events/clip.ts";
import { numbered, withShortListsWhole } from "./lists.ts";
import { cellsOf, HEADING, ITEM, plain, proseLines, RULE } from "./markdown.ts";
import { endsInQuestion, introduces, joinSentences, thoughtsOf } from "./sentences.ts";
import { after, hasNoWords, says, saysAny } from "./words.ts";

const ITEM_MAX_BYTES = 300;
const FRAGMENT_MAX_BYTES = 36;
const LEAD_MAX_BYTES = 220;

export interface Statement {
  text: string;
  /** The heading, the line that opens its list and the item that it is nested in, as far as it has them. */
  under: string[];
  /** It is an item of a list or a row of a table. */
  isItem?: true;
  /** The letter or number of the item or section that it is part of. */
  label?: string;
  /** That section's heading, or that item's own line. */
  title?: string;
  /** The number or letter before it, which shows that it is one of several. */
  marker?: string;
  /** What it was joined from, when it is a whole list. */
  items?: Statement[];
  /** How many statements of its paragraph, or items of its list, come before it. */
  depth: number;
}

const LABEL = /^(?:[A-Z][a-z]+ #?|方案 ?|案)?([A-Z1-9])(?:[:：)）](?!\d)|\.(?= \S)| [—–(-]|(?<=案 ?.)[ （])/;

function withoutFiller(thought: string): string {
  const rest = after("filler", thought);
  return /^(?:and|but|with|without|except|so)\b/.test(rest) ? thought : rest;
}

/** A few words, such as "Cause: lexical sort.", are kept with the sentence that they lead into. */
function withFragmentsJoined(thoughts: string[]): string[] {
  const tells = (text: string): boolean =>
    !isProposal(text) && !introduces(text) && !saysAny(["intent", "passClaim", "gitClaim"], text);
  const joined: string[] = [];
  for (const thought of thoughts) {
    const last = joined.at(-1) ?? "";
    const isFragment = last !== "" && byteLength(last) <= FRAGMENT_MAX_BYTES && tells(last) && tells(thought);
    if (isFragment) joined[joined.length - 1] = joinSentences([last, thought]);
    else joined.push(thought);
  }
  return joined;
}

export function statementsOf(markdown: string): Statement[] {
  const statements: Statement[] = [];
  const lines = proseLines(markdown);
  let heading: string | undefined;
  /** A bold line heads one block. A real heading reaches to the next, or to the message's closing line. */
  let reach = 0;
  let lead: string | undefined;
  let parent: string | undefined;
  let parentMarker: string | undefined;
  let columns: string | undefined;
  let label: string | undefined;
  let headingLabel: string | undefined;
  const add = (parts: string[], isItem?: true, marker?: string): void => {
    const outer = parent && numbered({ marker: parentMarker, text: parent });
    const under = [heading, ...(isItem ? [lead, columns ?? outer] : [])].filter((part) => part !== undefined);
    const texts = withFragmentsJoined(parts.map(withoutFiller).filter((text) => !hasNoWords(text)));
    const labelled = heading && headingLabel ? { label: headingLabel, title: heading } : { label, title: parent };
    statements.push(
      ...texts.map((text, depth) => ({
        text,
        under,
        isItem,
        depth,
        marker: depth === 0 ? marker : undefined,
        ...labelled,
      })),
    );
  };

  for (const [index, line] of lines.entries()) {
    const next = lines[index + 1] ?? "";
    const title = HEADING.exec(line);
    const item = ITEM.exec(line);
    if (RULE.test(line)) continue;
    if (line.startsWith("|")) parent = undefined;
    else columns = undefined;
    if (title && lines.length > 1 && !/[?？.。]\**$/.test(line)) {
      const words = plain(title[1] ?? title[2] ?? "");
      heading = `${words.replace(/^\d+[.)] |[:：]$/g, "")}:`;
      headingLabel = LABEL.exec(words)?.[1];
      reach = Math.max(index + 1, title[1] ? lines.length - 2 : 0);
      lead = parent = label = undefined;
    } else if (line.startsWith("|")) {
      const cells = cellsOf(line);
      label = /^([A-H1-9])(?: — |[.):] )/.exec(cells)?.[1];
      // Two columns explain themselves.
      if (next.startsWith("|") && RULE.test(next))
        columns = next.split(/-:? *\| *:?-/).length > 2 ? `${cells}:` : undefined;
      else add([cells], true);
    } else if (item) {
      const [, indent = "", marker, body = ""] = item;
      const text = plain(body);
      const hasChildren = (ITEM.exec(next)?.[1]?.length ?? 0) > indent.length;
      if (!indent) {
        // A number that does not go on from the last, and that nothing introduces, belongs to an outer list.
        if (Number(marker) > 1 && Number(marker) !== Number(label) + 1 && !introduces(lines[index - 1] ?? ""))
          lead = undefined;
        label = marker ?? LABEL.exec(text)?.[1];
        parent = hasChildren && byteLength(text) <= LEAD_MAX_BYTES ? text.replace(/[:：.]?$/, ":") : undefined;
        parentMarker = marker;
        if (parent) continue;
      }
      add(byteLength(text) > ITEM_MAX_BYTES ? thoughtsOf(text) : [text], true, indent ? undefined : marker);
    } else {
      const thoughts = thoughtsOf(plain(title?.[1] ?? line));
      const opensList = ITEM.test(next) || next.startsWith("|");
      const last = after("filler", thoughts.at(-1) ?? "");
      const isLead = opensList && introduces(last) && byteLength(last) <= LEAD_MAX_BYTES;
      label = LABEL.exec(plain(line))?.[1];
      parent = undefined;
      if (index > reach) heading = undefined;
      add(isLead ? thoughts.slice(0, -1) : thoughts);
      lead = isLead ? last : undefined;
    }
  }
  return withShortListsWhole(statements);
}

/** The statement as it reads in its place. */
export const inFull = ({ under = [], text }: { under?: string[]; text: string }): string => [...under, text].join(" ");

export const isProposal = (text: string): boolean => endsInQuestion(text) || says("offer", text);

/** It speaks of work that is still to do. */
export const isOpen = ({ text, under }: Statement): boolean => [text, ...under].some((part) => says("open", part));
