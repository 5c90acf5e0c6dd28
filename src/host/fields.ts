// Reading JSON from outside. Formats change without notice, so a field of the wrong type reads as empty and never throws.

export type Fields = Readonly<Record<string, unknown>>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const fields = (value: unknown): Fields => (isFields(value) ? value : {});

export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The first of `values` that is a string with something in it. */
export const text = (...values: unknown[]): string =>
  values.find((value): value is string => typeof value === "string" && value !== "") ?? "";

/** The first of `values` that is a whole number. */
export const integer = (...values: unknown[]): number | undefined =>
  values.find((value): value is number => Number.isSafeInteger(value));

/** A message's content: a string, or a list of parts of which some have text. */
export const contentText = (content: unknown): string =>
  text(content) ||
  list(content)
    .map((part) => text(part, fields(part).text))
    .filter(Boolean)
    .join("\n");

/** An object, which some agents send as JSON inside a string. */
export function decoded(value: unknown): Fields {
  if (typeof value !== "string" || !value.startsWith("{")) return fields(value);
  try {
    return fields(JSON.parse(value));
  } catch {
    return {};
  }
}
