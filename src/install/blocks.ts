// Adding whole lines at the end of a text, and cutting them out so that the text is again what it was.

export interface Span {
  start: number;
  end: number;
}

export const lineEndOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

/** A text that had no final line end still has none, which is how `cutBlock` knows. */
export function appendBlock(text: string, block: string): string {
  const eol = lineEndOf(text);
  const lines = block.replaceAll("\n", eol);
  if (text === "") return lines + eol;
  return text.endsWith("\n") ? text + eol + lines + eol : text + eol + eol + lines;
}

export const replaceBlock = (text: string, { start, end }: Span, block: string): string =>
  text.slice(0, start) + block.replaceAll("\n", lineEndOf(text)) + text.slice(end);

/** The span runs from the start of a line to the end of one, without its line end. */
export function cutBlock(text: string, { start, end }: Span): string {
  const before = text.slice(0, start);
  if (end === text.length) return before.replace(/(\r?\n){1,2}$/, "");
  const after = text.slice(end).replace(/^\r?\n/, "");
  return before === "" ? after.replace(/^\r?\n/, "") : before.replace(/(?<=\n)\r?\n$/, "") + after;
}
