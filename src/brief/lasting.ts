// Finds the lasting things that a person said about a project. A wrong note costs more than a missed one.
import { byteLength } from "../events/clip.ts";
import { endsInQuestion, isQuestion, sentencesOf } from "./sentences.ts";
import { topicOf } from "./terms.ts";
import { readPrompt } from "./typed.ts";
import { after, CUES, RIVALS, says } from "./words.ts";

const NOTE_MAX_BYTES = 240;
/** A longer prompt holds a document, and there is no telling who wrote which of its lines. */
const TYPED_MAX_LINES = 12;
const TYPED_MAX_BYTES = 1500;

const CLAUSE_BREAK = /[,;] (?:and |but )?| (?:and|but|because|since|[—–-]) |: | \(|[、，；（]/g;
const QUOTED = /"[^"]{20,}"|“[^”]{20,}”|「[^「」]{12,}」/g;

const PART_IS = new RegExp(
  `^(?:the |our |我[们們]的|线上|線上|うちの)?(${CUES.part.source})(?: here)? ?${CUES.copula.source}[ 、]?(.{2,60})`,
  "i",
);

/** Names start with a capital, hold a digit or are set as code, unlike the "slow" of "auth is slow". */
export function partNamed(clause: string): string | undefined {
  const found = PART_IS.exec(clause);
  const [, part, rest = ""] = found ?? [];
  const isName =
    /^(?:[A-Z][a-z]|\p{sc=Han}{1,3}[云雲]|[A-Z]+[a-z\d]|[A-Z]{2,5}\b(?! [a-z]+ing)|`|[a-z]+\d)/u.test(rest) &&
    !/^(?:NOT|OK|NG|DOWN)\b/.test(rest);
  return isName || RIVALS.flat().includes(/^[a-z]+/.exec(rest)?.[0] ?? "")
    ? part
        ?.toLowerCase()
        .replace(/^authentication$/, "auth")
        .replace(/^db$/, "database")
    : undefined;
}

/** "Use pnpm, not npm" picks among rivals, which no one does for a single task. */
const picksRival = (clause: string): boolean =>
  /^(?:use|prefer) \w+,? (?:not|instead of|never|over|rather than) \w+\W?$|^\w+ ?(?:ではなく|じゃなくて?) ?\w+ ?を使/i.test(
    clause,
  ) && RIVALS.some((group) => namedAmong(group, clause).length > 1);

export const namedAmong = (group: string[], text: string): string[] =>
  (text.toLowerCase().match(/[a-z]+/g) ?? []).filter((word) => group.includes(word));

export const isLasting = (clause: string): boolean =>
  says("lasting", clause) || partNamed(clause) !== undefined || picksRival(clause);

/** A remark made in passing starts at a clause, and runs to the next such remark or the end of the sentence. */
function remarksIn(sentence: string): string[] {
  const breaks = [{ index: 0, 0: "" }, ...sentence.matchAll(CLAUSE_BREAK)];
  const starts = breaks.filter(({ index, 0: mark }, at) => {
    const rest = after("aside", sentence.slice(index + mark.length));
    const clause = after("aside", sentence.slice(index + mark.length, breaks[at + 1]?.index));
    // "…, and never retry" belongs to the task that the sentence sets.
    if (at > 0 && /^(?:always|never)\b/i.test(rest) && after("aside", sentence.slice(0, index)) !== "") return false;
    return (
      clause !== "" && (isLasting(clause) || picksRival(rest) || (/^in this \w+$/i.test(clause) && isLasting(rest)))
    );
  });
  return starts.map(({ index, 0: mark }, at) => {
    const remark = after("aside", sentence.slice(index + mark.length, starts[at + 1]?.index));
    const [kept = ""] = remark.split(
      /,? (?:so|then) (?=\w)|, (?:and )?(?:please|now|can you) |(?:なので|ので|から)、|，(?:所以|请|請|帮我|幫我|把)/,
    );
    return (/[(（]/.test(mark) ? kept.replace(/[)）].*/, "") : kept).trim();
  });
}

function lastingIn(sentence: string): string[] {
  if (
    says("asking", sentence) ||
    sentence.search(QUOTED) >= 0 ||
    /^(?:if|when|suppose|imagine|pretend)\b/i.test(sentence)
  )
    return [];
  // Only what comes before a request can be lifted out of a sentence that ends in a question mark.
  if (endsInQuestion(sentence))
    return remarksIn(/^(.*?),? (?:so )?(?:can|could|would) (?:you|we)\b/i.exec(sentence)?.[1] ?? "");
  const remarks = remarksIn(sentence);
  // "The files in gen/ are generated, so never edit them" needs its first half.
  const isWhole = says("keep", sentence) || /, so (?:always|never) \w/i.test(sentence);
  return remarks.length === 0 && isWhole ? [after("aside", after("keep", sentence))] : remarks;
}

/** Each is a literal part of the prompt. */
export function lastingStatements(prompt: string): string[] {
  const { typed, own } = readPrompt(prompt);
  if (typed.length > TYPED_MAX_LINES || byteLength(typed.join("")) > TYPED_MAX_BYTES || prompt.startsWith("/"))
    return [];
  const cited = own.findIndex((line) => says("citation", line) || /^#{1,6} /.test(line));
  return own
    .slice(0, cited < 0 ? undefined : cited)
    .flatMap((line) => sentencesOf(line.replace(/^(?:[-*•・]|\d+[.)]) */, "")))
    .flatMap(lastingIn)
    .filter((remark) => byteLength(remark) <= NOTE_MAX_BYTES && topicOf(remark).size >= 2)
    .filter((remark) => !says("fleeting", remark) && !isQuestion(remark) && !remark.includes("[REDACTED]"));
}
