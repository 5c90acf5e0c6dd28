// Whether one lasting statement takes the place of another.
import { isLasting, namedAmong, partNamed } from "./lasting.ts";
import { overlap, topicOf } from "./terms.ts";
import { RIVALS, says, without } from "./words.ts";

/** A statement as it is compared. Reading it costs far more than comparing it, so it is read once. */
export interface Stance {
  text: string;
  /** The part of the project that it names something for. */
  part?: string;
  denies: boolean;
  /** Its terms, less those that only deny or stress. */
  substance: Set<string>;
  numbers: string;
  words: string;
  /** For each group of rivals, those that it is in favour of. */
  favoured: string[][];
  /** What it favours them for. Empty for the project as a whole. */
  scope: string;
  /** The terms of what it says has been given up. */
  retired: Set<string>;
  /** It ends in a number of which there is only one: a version that the project needs, or what something is. */
  setsNumber: boolean;
}

const RIVAL_TERMS = topicOf(RIVALS.flat().join(" "));

export function stanceOf(text: string): Stance {
  const substance = topicOf(
    without("negation", text).replace(
      /\b(?:now|always|only|longer|from now on|going forward)\b|常に|必ず|今後は/gi,
      "",
    ),
  );
  const part = partNamed(text);
  const [kept = ""] = text
    .replace(/^.*(?:ではなく|じゃなく)/, "")
    .split(/\b(?:not|instead of|never|over|rather than)\b|n['’]t\b/i);
  return {
    text,
    part: says("broadPart", part ?? "") ? undefined : part,
    denies: says("negation", text),
    substance,
    numbers: [...substance].filter((term) => /^\d/.test(term)).join(),
    words: [...substance].filter((term) => !/^\d/.test(term)).join(),
    favoured: RIVALS.map((group) => namedAmong(group, kept)),
    scope: [...topicOf(without("usage", without("negation", text))).difference(RIVAL_TERMS)].sort().join(),
    retired: topicOf(
      /\b(?:(?:switched|moved|migrated) from|(?:don['’]t|do not|no longer) use) (\S+)(?: to\b| anymore|\W?$)/i.exec(
        text,
      )?.[1] ?? "",
    ),
    setsNumber:
      /^\D+ is (?:[a-z]+ ){0,2}\d+\W?$/i.test(text) ||
      (/^(?:this|our|the|we) .*[a-z] v?\d+(?:\.\d+)*\+?\W?$/i.test(text) && isLasting(text)),
  };
}

/** Rivals can each have their place: npm for the front end, and pnpm for the back. */
function switchesTool(later: Stance, earlier: Stance): boolean {
  const isSamePlace = later.scope === earlier.scope || (later.scope === "" && earlier.retired.size > 0);
  return earlier.favoured.some((had, group) => {
    const picked = later.favoured[group] ?? [];
    return isSamePlace && had.length > 0 && picked.length > 0 && !had.some((name) => picked.includes(name));
  });
}

/** Whether the two cannot both hold, or say the same. */
export function contradicts(later: Stance, earlier: Stance): boolean {
  if (later.text === earlier.text || (later.part && later.part === earlier.part) || switchesTool(later, earlier))
    return true;
  if (!earlier.denies && overlap(later.retired, earlier.substance) === 1) return true;
  if (later.denies === earlier.denies) {
    // "Needs Node 22" replaces "needs Node 20", but a project can fail to run on both.
    const isSame = later.words !== "" && later.words === earlier.words;
    return isSame && (later.numbers === earlier.numbers || (earlier.setsNumber && !later.denies));
  }
  const [covered, covering] = [
    overlap(earlier.substance, later.substance),
    overlap(later.substance, earlier.substance),
  ];
  return covered === 1 || (later.numbers === earlier.numbers && Math.min(covered, covering) >= 0.7);
}
