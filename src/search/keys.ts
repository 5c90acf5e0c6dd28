// A key is a term on a shelf. Each project has its own shelf, so a lookup never passes over another project's rows.
import { idOf } from "../events/ids.ts";

const SHELF_HEX_DIGITS = 6;

/** Short, as every key repeats it. Two projects can share one: what is found there is checked against the records. */
export const shelfOf = (projectId: string): string => idOf(projectId).slice(0, SHELF_HEX_DIGITS);

/** Every page is on this shelf too. */
export const COMMON_SHELF = "";

/** Stands for a term that a page is about, rather than one that it mentions. */
export const prominent = (term: string): string => `^${term}`;

export const keysOf = (terms: readonly string[], shelf: string): string => `${terms.join(`_${shelf} `)}_${shelf}`;
