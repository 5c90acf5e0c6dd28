const ID_HEX_DIGITS = 20;

/** The same 80-bit id for the same parts, on any machine. It reveals nothing of them. */
export const idOf = (...parts: (string | number)[]): string =>
  Bun.SHA256.hash(parts.join("\0"), "hex").slice(0, ID_HEX_DIGITS);

export const randomId = (): string => idOf(Bun.randomUUIDv7());

/** Enough of an id for a person to type. Commands accept any unambiguous prefix. */
export const shortId = (id: string): string => id.slice(0, 8);
