// What a model may not say of a session, even in the record's own words. Pure.
import { contradicts, stanceOf } from "../brief/contradiction.ts";
import { isLasting } from "../brief/lasting.ts";
import { sentencesOf } from "../brief/sentences.ts";
import { says } from "../brief/words.ts";
import { ofKind, type Recorded } from "../events/event.ts";
import { vouchedBy } from "./verify.ts";

const CHECK = /\b(?:tests?|suites?|specs?|builds?|lint\w*|checks?|type-?check\w*|compil\w+|CI)\b/i;
const SUCCESS =
  /\b(?:succe(?:ed|ss)\w*|fixed(?! [\w-]+ (?:of|for)\b)|resolved|(?<!only )(?:works|worked|(?:is|are) (?:now )?working)(?! only)|exit\w* (?:\w+ ){0,2}0|(?:no|not|none|never|without|zero|0) (?:\w+ ){0,3}(?:fail|error)\w*)\b|n['’]t fail/i;
const LANDED = /\b(?:is|are|was|were|been|got) (?:\w+ )?merged(?= ?[.,;]|$| (?:in)?to (?:`|main|master))/i;

const FILE = String.raw`\x60?([\w./-]+\.[a-z]\w*)\x60?`;
const doneToFile = (verbs: string): RegExp =>
  new RegExp(`\\b(?:${verbs}) (?:the )?(?:file )?${FILE}|${FILE} (?:was|has been) (?:\\w+ )?(?:${verbs})\\b`, "gi");
const CHANGED = doneToFile("edited|changed|modified|updated|created|rewrote|rewritten");
const DELETED = doneToFile("deleted");
const DELETING_COMMAND = /\b(?:rm|mv|del|unlink|Remove-Item)\b/;

/** Whether checks pass and what is committed are for the record to say. */
export const tellsResult = (text: string): boolean =>
  says("passClaim", text) ||
  says("gitClaim", text) ||
  LANDED.test(text) ||
  sentencesOf(text).some((sentence) => CHECK.test(sentence) && SUCCESS.test(sentence));

/** Returns a test for whether a statement goes against one of `said`, or against a rule within one. */
export function goesAgainst(said: readonly string[]): (statement: string) => boolean {
  const sentences = said.flatMap((text) => text.split("\n")).flatMap(sentencesOf);
  const rules = sentences.filter((sentence) => says("negation", sentence) || isLasting(sentence));
  const stances = [...said, ...rules].map(stanceOf);
  return (statement) => {
    const stance = stanceOf(statement);
    return stances.some((earlier) => contradicts(stance, earlier));
  };
}

/** Returns a test for whether a statement leaves the results, the changed files and the user's rules as they were. */
export function fitsWith(events: readonly Recorded[]): (statement: { text: string }) => boolean {
  const commands = ofKind(events, "command").map(({ command }) => command);
  const edited = ofKind(events, "edit").flatMap(({ paths }) => paths);
  // A command can change a file without an edit being recorded.
  const evidence = [
    { claim: CHANGED, isShown: vouchedBy([...edited, ...commands].join("\n")) },
    { claim: DELETED, isShown: vouchedBy(commands.filter((command) => DELETING_COMMAND.test(command)).join("\n")) },
  ];
  const isOpposed = goesAgainst(ofKind(events, "prompt").map(({ text }) => text));
  return ({ text }) =>
    !tellsResult(text) &&
    !isOpposed(text) &&
    evidence.every(({ claim, isShown }) =>
      [...text.matchAll(claim)].every(([, object, subject = ""]) => isShown(object ?? subject)),
    );
}
