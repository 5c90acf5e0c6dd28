// Records name their author. A user of a team server is `@name`; the data directory's owner goes by their login.
import type { Store } from "./store.ts";

export const authorOf = (user: string): string => `@${user}`;

export const isUser = (author: string): boolean => author.startsWith("@");

/** Whose record this is, when it is not that of the person whom the store acts for. */
export function teammateOf(store: Pick<Store, "author" | "user">, author: string): string | undefined {
  if (author === store.author) return undefined;
  return isUser(author) ? author.slice(1) : store.user && "owner";
}
