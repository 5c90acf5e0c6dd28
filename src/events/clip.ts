const ELLIPSIS = "…";
const GAP = "\n[…]\n";

const isContinuation = (byte: number | undefined): boolean => byte !== undefined && (byte & 0xc0) === 0x80;

export const byteLength = (text: string): number => Buffer.byteLength(text);

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

function head(text: string, maxBytes: number): string {
  const bytes = Buffer.from(text.slice(0, maxBytes + 1));
  let end = Math.max(0, maxBytes);
  while (isContinuation(bytes[end])) end--;
  return bytes.toString("utf8", 0, end);
}

function tail(text: string, maxBytes: number): string {
  const bytes = Buffer.from(text.slice(-maxBytes - 1));
  let start = Math.max(0, bytes.length - maxBytes);
  while (isContinuation(bytes[start])) start++;
  return bytes.toString("utf8", start);
}

/** At most `maxBytes` of UTF-8, cut between characters and, where that costs little, between words. */
export function clip(text: string, maxBytes: number): string {
  if (byteLength(text) <= maxBytes) return text;
  if (maxBytes < byteLength(ELLIPSIS)) return "";
  const kept = head(text, maxBytes - byteLength(ELLIPSIS));
  const space = kept.lastIndexOf(" ");
  return (space > kept.length * 0.8 ? kept.slice(0, space) : kept) + ELLIPSIS;
}

/** Like `clip`, but keeps the end too: a request often follows the log that was pasted with it. */
export function clipMiddle(text: string, maxBytes: number): string {
  if (byteLength(text) <= maxBytes) return text;
  const room = maxBytes - byteLength(GAP);
  const tailBytes = Math.floor(room / 3);
  return head(text, room - tailBytes) + GAP + tail(text, tailBytes);
}
