// Markdown as lines of plain prose.
import { byteLength } from "../events/clip.ts";
import { introduces } from "./sentences.ts";

const INLINE_CODE_MAX_BYTES = 140;

export const HEADING = /^(?:#{1,6} +(.+)|\*\*([^*]{1,80})\*\*[:：]?$)/;
export const ITEM = /^(\s*)(?:[-*+•]|(\d{1,2}|[A-Za-z])[.)]) +(.*)/;
export const RULE = /^[\s|:=*_─-]*$/;

/** Code is left as it is, and so is a glob. */
export const withoutEmphasis = (text: string): string =>
  text.replace(/(`[^`]*`|\*\*\/|\/\*\*)|\*\*((?:`[^`]{0,300}`|[^*`]){1,300})\*\*/g, "$1$2");

/** Emphasis and link targets cost bytes and say nothing. */
export const plain = (text: string): string =>
  withoutEmphasis(text)
    .replace(/\[([^\]\n]{1,200})\]\( ?([^)\s]{1,400}) ?\)/g, (_, label: string, target: string) =>
      target.startsWith("http") && target !== label ? `${label} (${target})` : label,
    )
    .replace(/^> ?/, "")
    .trim();

/** Each line of prose, with a short code block joined to the line that introduces it, and a long one left out. */
export function proseLines(markdown: string): string[] {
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
      const continuesItem = !code && ITEM.test(last) && !ITEM.test(line) && /^\s+[^\s|]/.test(line);
      if (completes) lines[lines.length - 1] = `${last} ${plain(line)}`;
      else if (continuesItem)
        lines[lines.length - 1] = `${last}${/[.,:;!?。：]$/.test(last) ? "" : " —"} ${line.trim()}`;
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

export const cellsOf = (row: string): string =>
  row
    .split(/(?<!\\)\|/)
    .map(plain)
    .filter(Boolean)
    .join(" — ");
