import { byteLength } from "../events/clip.ts";
import { says, saysAny } from "./words.ts";

const JOINED_MAX_BYTES = 360;

/** A full stop inside code, brackets or quotation marks ends nothing. */
const BOUNDARY =
  /`[^`]{0,300}`|\([^()]{0,300}\)|（[^（）]{0,300}）|「[^「」]{0,300}」|"[^"]{0,200}"|([。！？]+|[.!?]+(?=\s))/g;
const ABBREVIATION = /(?:\b(?:e\.g|i\.e|etc|vs|cf|approx)|^(?:\d+|[a-z])|\.|\s)$/i;

export function sentencesOf(paragraph: string): string[] {
  const sentences: string[] = [];
  let from = 0;
  for (const { 1: mark, index } of paragraph.matchAll(BOUNDARY)) {
    if (
      !mark ||
      (mark.startsWith(".") &&
        (mark.length > 1 || ABBREVIATION.test(paragraph.slice(Math.max(from, index - 8), index))))
    )
      continue;
    sentences.push(paragraph.slice(from, index + mark.length));
    from = index + mark.length;
  }
  return [...sentences, paragraph.slice(from)].map((sentence) => sentence.trim()).filter(Boolean);
}

/** What stands between a sentence and the next. Japanese and Chinese have no space there. */
export const gapAfter = (sentence: string): string => (/[。！？]$/.test(sentence) ? "" : " ");

export const joinSentences = (sentences: string[]): string =>
  sentences
    .map((sentence) => sentence + gapAfter(sentence))
    .join("")
    .trimEnd();

/** Sentences, each with those that would make no sense without it. */
export function thoughtsOf(paragraph: string): string[] {
  const thoughts: string[] = [];
  for (const sentence of sentencesOf(paragraph)) {
    const joined = joinSentences([thoughts.at(-1) ?? "", sentence]);
    const leans =
      thoughts.length > 0 &&
      saysAny(["anaphor", "backReference"], sentence) &&
      !says("intent", sentence) &&
      !says("offer", sentence);
    if (leans && byteLength(joined) <= JOINED_MAX_BYTES) thoughts[thoughts.length - 1] = joined;
    else thoughts.push(sentence);
  }
  return thoughts;
}

export const endsInQuestion = (text: string): boolean => /[?？][\s"'”’)）*]{0,4}$/.test(text);

export const isQuestion = (text: string): boolean => endsInQuestion(text) || says("asking", text);

export const introduces = (text: string): boolean => text.endsWith(":") || text.endsWith("：");
