// Fits ranked lines into a number of bytes, and sets them under their headings.
import { byteLength, clip, oneLine } from "../events/clip.ts";
import { defuse } from "../events/fence.ts";
import { keyOf, type Line, SECTIONS, type Section } from "./line.ts";
import { gapAfter } from "./sentences.ts";

/** What joining a line to its item usually adds, at most. */
const JOINT_BYTES = 5;
/** An item that has grown beyond this goes on in a nested one. */
const PARAGRAPH_BYTES = 400;
/** No one line may crowd out the others. */
const LINE_MAX_SHARE = 0.3;
const LEGEND = "[n] numbers the user's requests. Where items disagree, the higher number holds.";

/** Stored text is set on one line, so it can never pose as a heading. */
const inert = (text: string): string => defuse(oneLine(text));

const itemKey = ({ section, group, order }: Line): string => `${section} ${group ?? `alone ${order}`}`;
const place = ({ group, order }: Line): number => (group !== undefined && group >= 0 ? group : order);

const labelOf = ({ request, source }: Line): string => [request && `[${request}]`, source].filter(Boolean).join(" ");

/** What a line stands under, less what the line before it has already printed. */
function newLeads({ under = [] }: Line, before: Line | undefined): string[] {
  const fresh = under.findIndex((lead, at) => before?.under?.[at] !== lead);
  return fresh < 0 ? [] : under.slice(fresh);
}

const standTogether = (line: Line, before: Line): boolean =>
  line.isItem === before.isItem && (line.under ?? []).join() === (before.under ?? []).join();

/** What goes between `text`, which ends with `before`, and `line`. A list's end and anything left out are shown. */
function jointOf(text: string, before: Line, line: Line): string {
  const skips = line.order > before.order + 1 && Number(line.group) >= 0;
  const isLong = !line.isItem && byteLength(text.slice(text.lastIndexOf("\n") + 1)) > PARAGRAPH_BYTES;
  if (isLong || (skips && !line.isItem) || !standTogether(line, before)) return `${skips ? " …" : ""}\n  - `;
  if (skips) return " … ";
  if (/[.!?:;。！？：]["')）」]?$/.test(text)) return gapAfter(text);
  return line.isItem ? "; " : " / ";
}

function itemOf(lines: Line[]): string {
  let text = lines[0] ? labelOf(lines[0]) : "";
  for (const [at, line] of lines.entries()) {
    const before = lines[at - 1];
    const leads = newLeads(line, before);
    const opensMidList = leads.length > 0 && line.listWentBefore;
    text +=
      (before ? jointOf(text, before, line) : " ") + [...leads, ...(opensMidList ? ["…"] : []), line.text].join(" ");
  }
  const { goesOn, outcome } = lines.at(-1) ?? {};
  return ["-", text.trim(), goesOn && "…", outcome].filter(Boolean).join(" ");
}

export function layOut(ranked: readonly Line[], maxBytes: number): { text: string; shown: number } {
  const chosen: Line[] = [];
  const paidFor = new Set<string>();
  const passedOver = new Set<string>();
  let room = maxBytes;
  for (const given of ranked) {
    const text = clip(inert(given.text), Math.floor(maxBytes * LINE_MAX_SHARE));
    const line = { ...given, text, under: given.under?.map(inert), outcome: given.outcome && inert(given.outcome) };
    const shared = [
      [line.section, `## ${SECTIONS[line.section]}\n`],
      ...(line.request ? [[LEGEND, `${LEGEND}\n`]] : []),
      [itemKey(line), `${labelOf(line)} ${line.outcome ?? ""}`],
      ...(line.under ?? []).map((lead) => [`${itemKey(line)} ${lead}`, `${lead} `]),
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
  // What joins the lines is only estimated above.
  const text = [...(chosen.some(({ request }) => request) ? [LEGEND] : []), ...sections].join("\n");
  return byteLength(text) <= maxBytes ? { text, shown: chosen.length } : layOut(chosen.slice(0, -1), maxBytes);
}
