import { printable, withoutPrivate } from "./markup.ts";
import { SECRET_RULES, type SecretRule } from "./secret-rules.ts";

const MASK = "[REDACTED]";
const compiled = new Map<SecretRule, RegExp>();

function mask(text: string, rule: SecretRule): string {
  const pattern = compiled.get(rule) ?? new RegExp(rule.pattern, rule.ignoreCase ? "dgi" : "dg");
  compiled.set(rule, pattern);
  let masked = "";
  let from = 0;
  for (const { groups = {}, indices } of text.matchAll(pattern)) {
    const span = indices?.groups?.secret;
    if (!span || rule.confirm?.(groups.secret ?? "", groups) === false) continue;
    masked += text.slice(from, span[0]) + MASK;
    from = span[1];
  }
  return masked + text.slice(from);
}

function isHinted({ hints }: SecretRule, lowered: string): boolean {
  for (let index = 0; index < hints.length; index++) if (lowered.includes(hints[index] as string)) return true;
  return false;
}

/** Text that may be written down: printable, with no `<private>` spans, and with its secrets masked. */
export function redact(raw: string): string {
  let text = withoutPrivate(printable(raw));
  const lowered = text.toLowerCase();
  for (const rule of SECRET_RULES) {
    if (isHinted(rule, lowered)) text = mask(text, rule);
  }
  return text;
}

/**
 * Redacts the two ends of a text that may be huge. Callers go on to keep far less than `keptChars` of each, and a
 * word that the cut divides is dropped, so half a secret never outlives the pattern that would have found it.
 */
export function redactEnds(raw: string, keptChars: number): string {
  if (raw.length <= keptChars * 2) return redact(raw);
  const text = withoutPrivate(raw);
  if (text.length <= keptChars * 2) return redact(text);
  let headEnd = keptChars;
  let tailStart = text.length - keptChars;
  const inWord = (index: number): boolean => text.charCodeAt(index) > 0x20 && text.charCodeAt(index) < 0x7f;
  while (headEnd > keptChars / 2 && inWord(headEnd)) headEnd--;
  while (tailStart < text.length - keptChars / 2 && inWord(tailStart)) tailStart++;
  return `${redact(text.slice(0, headEnd))}\n${redact(text.slice(tailStart))}`;
}
