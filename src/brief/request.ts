// What one prompt asks for, read in the light of the reply before it.
import { byteLength, clip, oneLine } from "../events/clip.ts";
import { labelPicked, optionPicked, type Reference, referencesIn } from "./choices.ts";
import { withoutEmphasis } from "./markdown.ts";
import { endsInQuestion, isQuestion, joinSentences, sentencesOf, thoughtsOf } from "./sentences.ts";
import { isProposal, type Statement } from "./statements.ts";
import { readPrompt } from "./typed.ts";
import { hasNoWords, says, saysOnly, without } from "./words.ts";

const SHORT_REPLY_MAX_BYTES = 45;
const CONTEXT_MAX_BYTES = 280;
const QUESTION_REACH = 2;
/** A longer prompt makes its own points, whatever it opens with. */
const REFERRING_MAX_BYTES = 400;

export interface Request {
  /** What the person typed, thought by thought. */
  thoughts: string[];
  /** Those that do not open a paragraph. */
  continuing?: Set<string>;
  /** Of output that they pasted. */
  gist?: string;
  showsFailure?: boolean;
  /** The agent's question or proposal, when the words mean nothing without it. */
  inReplyTo?: string;
  /** The option that a bare "A" or "2" picked. */
  choice?: string;
  /** What each "option C" or "point 2" among the words stands for. */
  references?: Reference[];
  /** It names something to do or answer, unlike "yes", "A" or a bare slash command. */
  isSubstantive: boolean;
  /** An "ok" or "thanks" that answers no question. */
  isIdle?: boolean;
}

/** Whether a prompt only asks for earlier work to go on. */
export function onlyContinues(prompt: string): boolean {
  return prompt.length < 200 && says("proceed", prompt) && hasNoWords(without("padding", without("proceed", prompt)));
}

export const isAsking = ({ thoughts }: Request): boolean => thoughts.flatMap(sentencesOf).some(isQuestion);

/** The question or offer on which a reply ended. A bare "Shall I?" comes with the statement or question before it. */
function proposalOf(statements: Statement[]): string | undefined {
  const index = statements.findLastIndex(({ text }) => isProposal(text));
  const asked = statements[index];
  if (!asked || statements.slice(index + 1).filter(({ label }) => !label).length > 1) return undefined;
  const isShort = byteLength(asked.text) < 40 || says("anaphor", asked.text);
  const recent = statements.slice(Math.max(0, index - QUESTION_REACH), index + 1);
  const opened = recent.findIndex(({ text }) => endsInQuestion(text));
  const from = opened >= 0 && opened < recent.length - 1 ? opened : isShort ? -2 : -1;
  const quoted = recent.slice(from).filter((said) => said === asked || !(said.isItem || says("passClaim", said.text)));
  const text = joinSentences(quoted.map(({ text }) => text));
  return byteLength(text) <= CONTEXT_MAX_BYTES ? text : asked.text;
}

/** What an "ok" agrees to where nothing was asked: the reply's last paragraph, or as much of its end as fits. */
function conclusionOf(statements: Statement[]): string | undefined {
  const at = statements.findLastIndex(({ isItem }) => !isItem);
  const last = statements[at];
  const paragraph = joinSentences(statements.slice(at - (last?.depth ?? 0), at + 1).map(({ text }) => text));
  return last && byteLength(paragraph) <= CONTEXT_MAX_BYTES ? paragraph : last?.text;
}

/** `replies` are the agent's last few before the prompt, latest first. */
export function requestOf(prompt: string, replies: Statement[][]): Request {
  const [replied = []] = replies;
  const { typed, marked, gist, showsFailure } = readPrompt(prompt);
  const paragraphs = marked.map((line) => thoughtsOf(withoutEmphasis(line.replace(/^(?:[-*•]|#{1,6}) +/, ""))));
  const thoughts = paragraphs.flat();
  const words = oneLine(typed.join(" "));
  const picked = labelPicked(words);
  const choice = picked && optionPicked(picked, replied);
  if (choice) {
    const question = replied.find(({ text }) => endsInQuestion(text))?.text;
    return { thoughts, inReplyTo: question, choice, isSubstantive: false };
  }
  const isBrief = byteLength(words) <= REFERRING_MAX_BYTES;
  const references = isBrief ? referencesIn(words, replies) : [];
  const agrees = words !== "" && (saysOnly("assent", words) || Boolean(picked));
  const isShort =
    words !== "" && !words.startsWith("/") && byteLength(words) <= SHORT_REPLY_MAX_BYTES && !isQuestion(words);
  const opensWithAssent = saysOnly("assent", words.split(/[,、，]/)[0] ?? "") && /^(?:y|はい|好|是)/i.test(words);
  const offered = references.length > 0 ? undefined : proposalOf(replied);
  // Short words after a mere offer are as likely to be a new request, and so are those that bring pasted output.
  const answers = (isShort || says("verdict", words)) && !gist && !words.endsWith(":") && endsInQuestion(offered ?? "");
  const proposal = agrees || (isBrief && (opensWithAssent || answers)) ? offered : undefined;
  const inReplyTo = proposal ?? (agrees ? conclusionOf(replied) : undefined);
  return {
    thoughts,
    gist,
    continuing: new Set(paragraphs.flatMap((paragraph) => paragraph.slice(1))),
    showsFailure,
    references,
    isIdle: agrees && !proposal,
    inReplyTo: inReplyTo && clip(inReplyTo, CONTEXT_MAX_BYTES),
    isSubstantive: !agrees && !/^\/\S*(?: -\S+)*$/.test(words),
  };
}
