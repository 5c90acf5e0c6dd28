// Fits ranked lines into a number of bytes, and sets them under their headings.
import { byteLength, clip, oneLine } from "../events/clip.ts";
import { defuse } from "../events/fence.ts";
import { keyOf, type Line, SECTIONS, type Section } from "./line.ts";
import { gapAfter } from "./sentences.ts";

/** The most that joining a line to its item can add. */
const JOINT_BYTES = 5;
/** An item that has grown beyond this goes on in a nested one. */
const PARAGRAPH_BYTES = 400;
/** No one line may crowd out the others. */
const LINE_MAX_SHARE = 0.3;

const itemKey = ({ section, group, order }: Line): string => `${section} ${group ?? `alone ${order}`}`;
const place = ({ group, order }: Line): number => (group !== undefined && group >= 0 ? group : order);

const labelOf = ({ request, source }: Line): string => [request && `[${request}]`, source].filter(Boolean).join(" ");

function itemOf(lines: Line[]): string {
  let text = lines[0] ? labelOf(lines[0]) : "";
  for (const [at, line] of lines.entries()) {
    const before = lines[at - 1];
    const continuesList = line.lead !== undefined && before?.lead === line.lead;
    const isEnded = /[.!?:;。！？：]["')）」]?$/.test(text);
    const joint = !before
      ? " "
      : line.order > before.order + 1 && Number(line.group) >= 0
        ? " … "
        : isEnded
          ? gapAfter(text)
          : continuesList
            ? "; "
            : " / ";
    const isLong = !continuesList && byteLength(text.slice(text.lastIndexOf("\n") + 1)) > PARAGRAPH_BYTES;
    text += (isLong ? "\n  - " : joint) + (line.lead && !continuesList ? `${line.lead} ` : "") + line.text;
  }
  return `- ${text.trim()}${lines.at(-1)?.listGoesOn ? " …" : ""}`;
}

export function layOut(ranked: readonly Line[], maxBytes: number): { text: string; shown: number } {
  const chosen: Line[] = [];
  const paidFor = new Set<string>();
  const passedOver = new Set<string>();
  let room = maxBytes;
  for (const given of ranked) {
    // Stored text is set on one line, so it can never pose as a heading.
    const text = clip(defuse(oneLine(given.text)), Math.floor(maxBytes * LINE_MAX_SHARE));
    const line = { ...given, text, lead: given.lead && defuse(oneLine(given.lead)) };
    const shared = [
      [line.section, `## ${SECTIONS[line.section]}\n`],
      [itemKey(line), `${labelOf(line)} `],
      [`${itemKey(line)} ${line.lead}`, line.lead ? `${line.lead} ` : ""],
    ].filter(([key = ""]) => !paidFor.has(key));
    const cost = byteLength(text + shared.map(([, overhead]) => overhead).join("")) + JOINT_BYTES;
    const isCut = line.section !== "goal" && line.section !== "state" && text.length < oneLine(given.text).length;
    if (cost > room || isCut || line.needs?.some((key) => passedOver.has(key))) {
      passedOver.add(keyOf(line));
      continue;
    }
    room -= cost;
    chosen.push(line);
    for (const [key = ""] of shared) paidFor.add(key);
  }

  const sections = (Object.keys(SECTIONS) as Section[]).flatMap((section) => {
    const lines = chosen
      .filter((line) => line.section === section)
      .sort((a, b) => place(a) - place(b) || a.order - b.order);
    return lines.length > 0
      ? [`## ${SECTIONS[section]}`, ...[...Map.groupBy(lines, itemKey).values()].map(itemOf)]
      : [];
  });
  // A list's lead is paid for once, but is printed again when another list comes between its items.
  const text = sections.join("\n");
  return byteLength(text) <= maxBytes ? { text, shown: chosen.length } : layOut(chosen.slice(0, -1), maxBytes);
}
