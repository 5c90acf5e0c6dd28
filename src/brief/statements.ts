// Cuts an agent's Markdown into statements that can each be quoted alone.
import { byteLength } from "../events/clip.ts";
import { endsInQuestion, introduces, thoughtsOf } from "./sentences.ts";
import { after, hasNoWords, says } from "./words.ts";

const INLINE_CODE_MAX_BYTES = 140;
const ITEM_MAX_BYTES = 300;
const LEAD_MAX_BYTES = 220;

export interface Statement {
  text: string;
  /** The line that introduces the list or table that this is part of. */
  lead?: string;
  /** The heading that it stands under. */
  heading?: string;
  /** The letter or number that marks it in a list. */
  label?: string;
  /** How many statements of its paragraph come before it. */
  depth?: number;
  /** The heading, when its paragraph is the first under it. */
  title?: string;
}

const HEADING = /^(?:#{1,6} +(.+)|\*\*([^*]{1,80})\*\*[:：]?$)/;
const ITEM = /^(\s*)(?:[-*+•]|(\d{1,2}|[A-Za-z])[.)]) +(.*)/;
const LABEL = /^(?:Option |方案 ?|案)?([A-Z1-9])[:：.)）](?!\d)/;
const RULE = /^[\s|:=*_─-]*$/;

/** Code is left as it is, and so is a glob. */
export const withoutEmphasis = (text: string): string =>
  text.replace(/(`[^`]*`|\*\*\/|\/\*\*)|\*\*((?:`[^`]{0,300}`|[^*`]){1,300})\*\*/g, "$1$2");

/** Emphasis and link targets cost bytes and say nothing. */
const plain = (text: string): string =>
  withoutEmphasis(text)
    .replace(/\[([^\]\n]{1,200})\]\( ?([^)\s]{1,400}) ?\)/g, (_, label: string, target: string) =>
      target.startsWith("http") && target !== label ? `${label} (${target})` : label,
    )
    .replace(/^> ?/, "")
    .trim();

/** Each line of prose, with a short code block joined to the line that introduces it, and a long one left out. */
function proseLines(markdown: string): string[] {
  const lines: string[] = [];
  let code: string[] | undefined;
  for (const line of markdown.split("\n")) {
    if (!/^\s*(?:```|~~~)/.test(line)) {
      const last = lines.at(-1) ?? "";
      // "Committed as:" and the short line after it are one statement.
      const completes =
        !code &&
        introduces(last) &&
        !ITEM.test(line) &&
        !/^\s*(?:$|[|#]|\*\*)/.test(line) &&
        byteLength(line) <= INLINE_CODE_MAX_BYTES;
      if (completes) lines[lines.length - 1] = `${last} ${plain(line)}`;
      else if (line.trim()) (code ?? lines).push(code ? line.trim() : line.trimEnd());
      continue;
    }
    if (code) {
      const inline = code.length <= 2 ? code.map((part) => `\`${part}\``).join(", ") : "";
      const last = lines.at(-1) ?? "";
      const isIntroduced = introduces(plain(last)) || HEADING.test(last);
      // Code that nothing introduces could be anything: what was run, or what to run.
      if (inline && byteLength(inline) <= INLINE_CODE_MAX_BYTES && (isIntroduced || lines.length === 0)) {
        lines.push(`${plain(lines.pop() ?? "").replace(/^#+ /, "")} ${inline}`.trim());
      } else lines.push("---");
    }
    code = code ? undefined : [];
  }
  return lines;
}

const cellsOf = (row: string): string =>
  row
    .split(/(?<!\\)\|/)
    .map(plain)
    .filter(Boolean)
    .join(" — ");

/** Part of a short list would read as all of it. */
function withShortListsWhole(statements: Statement[]): Statement[] {
  const asks = statements.some(({ text }) => endsInQuestion(text));
  const lists: Statement[][] = [];
  for (const statement of statements) {
    const list = lists.at(-1);
    if (statement.lead && list?.[0]?.lead === statement.lead) list.push(statement);
    else lists.push([statement]);
  }
  return lists.flatMap((list) => {
    const [first] = list;
    const text = list
      .map((item, at) => (at < list.length - 1 ? item.text.replace(/[.;。]$/, "") : item.text))
      .join("; ");
    // Options are told apart, so that the user's pick can be kept and the rest dropped.
    const isWhole =
      first && list.length > 1 && byteLength(text) <= ITEM_MAX_BYTES && !(list.some(({ label }) => label) && asks);
    return isWhole ? [{ ...first, label: undefined, text }] : list;
  });
}

export function statementsOf(markdown: string): Statement[] {
  const statements: Statement[] = [];
  const lines = proseLines(markdown);
  let heading: string | undefined;
  let lead: string | undefined;
  let parent: string | undefined;
  let usedLead: string | undefined;
  let label: string | undefined;
  const add = (raw: string, context: Omit<Statement, "text">): void => {
    const text = after("filler", raw);
    if (!hasNoWords(text)) statements.push({ text, heading, ...context });
  };

  for (const [index, line] of lines.entries()) {
    const next = lines[index + 1] ?? "";
    const title = HEADING.exec(line);
    const item = ITEM.exec(line);
    if (RULE.test(line)) continue;
    if (title && !/[?？.。]\**$/.test(line)) {
      heading = plain(title[1] ?? title[2] ?? "").replace(/^\d+[.)] |[:：]$/g, "");
      lead = `${heading}:`;
    } else if (line.startsWith("|")) {
      if (!(next.startsWith("|") && RULE.test(next))) add(cellsOf(line), { lead });
    } else if (item) {
      const [, indent = "", marker, body = ""] = item;
      const text = plain(body);
      const hasChildren = (ITEM.exec(next)?.[1]?.length ?? 0) > indent.length;
      if (!indent) {
        label = marker ?? LABEL.exec(text)?.[1];
        parent = hasChildren && byteLength(text) <= LEAD_MAX_BYTES ? text.replace(/[:：.]?$/, ":") : undefined;
        // The line that opens the list must not come after its first item.
        if (parent && lead && lead !== usedLead) parent = `${lead} ${parent}`;
        usedLead = lead;
        if (parent) continue;
      }
      const start = statements.length;
      for (const part of byteLength(text) > ITEM_MAX_BYTES ? thoughtsOf(text) : [text]) {
        add(part, { lead: parent ?? lead, label, depth: statements.length - start });
      }
    } else {
      const thoughts = thoughtsOf(plain(title?.[1] ?? line));
      const opensList = ITEM.test(next) || next.startsWith("|");
      const last = after("filler", thoughts.at(-1) ?? "");
      const isLead = opensList && introduces(last) && byteLength(last) <= LEAD_MAX_BYTES;
      label = LABEL.exec(plain(line))?.[1];
      parent = undefined;
      const start = statements.length;
      const own = heading && lead === `${heading}:` && usedLead !== lead ? lead : undefined;
      for (const thought of isLead ? thoughts.slice(0, -1) : thoughts)
        add(thought, { label, title: own, depth: statements.length - start });
      lead = isLead ? last : undefined;
    }
  }
  return withShortListsWhole(statements);
}

export const isProposal = (text: string): boolean => endsInQuestion(text) || says("offer", text);

/** It speaks of work that is still to do. */
export const isOpen = ({ text, lead = "", heading = "" }: Statement): boolean =>
  [text, lead, heading].some((part) => says("open", part));
