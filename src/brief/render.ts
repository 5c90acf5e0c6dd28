// The whole text that an agent receives: a banner, the notice, the fenced sections, and how to find more.
import { byteLength, clip, oneLine } from "../events/clip.ts";
import { BANNER, defuse, FOOTER, fenced, NOTICE } from "../events/fence.ts";
import { printable } from "../events/markup.ts";
import { plural } from "../events/wording.ts";
import { layOut } from "./layout.ts";
import type { Line } from "./line.ts";

const NOTES_MAX_BYTES = 1200;
/** Beside a brief, notes and other threads take no more of a small budget than this. */
const ASIDE_MAX_SHARE = 0.2;
const NOTE_MAX_BYTES = 400;

export interface Message {
  /** Follows the banner, outside the fence, so it holds no stored text. */
  headline: string;
  lines?: readonly Line[];
  /** How many statements `lines` were chosen from. */
  statements?: number;
  /** One line for each other unfinished thread, newest first. */
  others?: string[];
  /** Newest first. */
  notes: string[];
  /** In place of the advice on searching. */
  footer?: string;
}

/** As many items as fit, from the first on, and a count of the rest. */
function list(heading: string, items: string[], maxBytes: number, more: string): string {
  const lines = [`## ${heading}`];
  const rest = (count: number): string => `- (${count} more: ${more})`;
  let room = maxBytes - byteLength(`${lines[0]}\n${rest(items.length)}\n`);
  for (const item of items) {
    const line = `- ${clip(defuse(oneLine(item)), NOTE_MAX_BYTES)}`;
    room -= byteLength(line) + 1;
    if (room < 0) break;
    lines.push(line);
  }
  const omitted = items.length - (lines.length - 1);
  return items.length === 0 || maxBytes < 100 ? "" : [...lines, ...(omitted > 0 ? [rest(omitted)] : [])].join("\n");
}

const searchAdvice = (omitted: number): string =>
  `${omitted > 0 ? `${plural(omitted, "statement")} left out; ` : ""}use \`memory_query\` or \`ai-memory search <words>\`.`;

/** At most `maxBytes`, fence included. */
export function render(
  { headline, lines = [], statements = 0, others = [], notes, footer }: Message,
  maxBytes: number,
): string {
  const frame = (body: string, omitted: number): string =>
    printable(
      [
        `${BANNER} ${headline}`,
        ...(body ? [NOTICE, fenced(body)] : []),
        `${FOOTER} ${footer ?? searchAdvice(omitted)}`,
      ].join("\n"),
    );
  const room = maxBytes - byteLength(frame(" ", statements)) - 2;
  const asideRoom = lines.length > 0 ? Math.floor(room * ASIDE_MAX_SHARE) : room;
  const asides = [
    list("Other unfinished work here", others, asideRoom / 2, "`ai-memory handoff list`"),
    list("Standing notes", notes, Math.min(NOTES_MAX_BYTES, asideRoom), "`ai-memory notes`"),
  ].filter(Boolean);
  const { text, shown } = layOut(lines, room - byteLength(asides.join("\n")));
  return frame([text, ...asides].filter(Boolean).join("\n"), Math.max(0, statements - shown));
}
