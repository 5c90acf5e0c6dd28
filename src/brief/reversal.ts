// Whether something that the agent said was later spoken against or undone.
import { ofKind } from "../events/event.ts";
import { isQuestion } from "./sentences.ts";
import { overlap, TELLING_TERMS_MIN, topicOf } from "./terms.ts";
import type { Turn } from "./turns.ts";
import { says, saysAny } from "./words.ts";

/** Where a request corrects, it does so at its start. */
const THOUGHTS_READ = 3;
/** A statement that has this share of a doubt's terms is what the doubt is about. */
const SAME_SUBJECT_SHARE = 0.5;

/** Words that deny, correct or give up something. */
export interface Doubt {
  text: string;
  /** What the user denied, when they said enough to tell. */
  denied?: Set<string>;
  /** It says that changes were taken back. */
  undoes?: boolean;
}

export function doubtsIn({ request, statements, events }: Turn): Doubt[] {
  const denials = (request?.thoughts.slice(0, THOUGHTS_READ) ?? [])
    .filter((text) => saysAny(["negation", "contrast"], text) && !isQuestion(text))
    .map((text) => {
      const topic = topicOf(text);
      return { text, denied: topic.size >= TELLING_TERMS_MIN ? topic : undefined, undoes: says("undone", text) };
    });
  return [
    ...denials,
    ...statements.filter(({ text }) => saysAny(["reversal", "inVain"], text)),
    ...ofKind(events, "reply").flatMap(({ text }) => (says("undone", text) ? { text, undoes: true } : [])),
  ];
}

/** Code, and words that are capitalised where no sentence begins. */
const namesIn = (text: string): string[] => text.match(/`[^`]+`|(?<=[^\w.!?]|[^.!?] )\b[A-Z][A-Za-z\d]{2,}/g) ?? [];

/** A doubt names something that the statement names. */
export const isQuestioned = (text: string, doubts: Doubt[]): boolean =>
  namesIn(text).some((name) => doubts.some((doubt) => doubt.text.includes(name)));

/** A doubt is about the statement itself, and not only about something that it mentions. */
export function isReversed(text: string, doubts: Doubt[]): boolean {
  if (doubts.length === 0) return false;
  const topic = topicOf(text);
  const code = text.match(/`[^`]+`/g) ?? [];
  return doubts.some(
    ({ text: said, denied, undoes }) =>
      (denied && overlap(denied, topic) >= SAME_SUBJECT_SHARE) || (undoes && code.some((name) => said.includes(name))),
  );
}
