import { stem } from "porter2";

/** Grammar, with the stubs that an apostrophe leaves. Words that can also be names (will, may, us) are kept. */
const STOP_WORDS = new Set(
  `a an the and or but if of at by for with about to from in on into as so than then there any some
   is am are was were be been being do does did doing done have has had having would could should can
   i me my we our you your he him his she her it its they them their this that these those
   what which who whom whose when where why how s t d ll re ve m`.split(/\s+/),
);

/** A stemmer only removes endings. The first word of each group stands for the others. */
const IRREGULAR_FORMS = new Map(
  `become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
   choose chose chosen, come came, draw drew drawn, drive drove driven, eat ate eaten, fall fell fallen, feel felt,
   find found, fly flew flown, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given,
   go goes went gone, grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known,
   lead led, lose lost, make made, mean meant, meet met, override overrode overridden, overwrite overwrote overwritten,
   pay paid, rebuild rebuilt, rewrite rewrote rewritten, run ran, say said, see saw seen, sell sold, send sent,
   show shown, sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen, stick stuck,
   take took taken, teach taught, tell told, think thought, throw threw thrown, understand understood, win won,
   write wrote written, child children, index indices, man men, person people, woman women`
    .split(/,\s+/)
    .flatMap((group) => {
      const [base = "", ...forms] = group.split(" ");
      return forms.map((form) => [form, base] as const);
    }),
);

/** The term for a lower-case word: none for a stop word, and the word itself unless it could be English. */
export function englishTerm(word: string): string {
  if (STOP_WORDS.has(word)) return "";
  return /^[a-z]+$/.test(word) ? stem(IRREGULAR_FORMS.get(word) ?? word) : word;
}
