// Which of a page's versions stand. The answer depends only on the set of versions, never on the order in which they
// arrived, so every machine that has the same versions has the same pages.
import { type PageVersion, WRITERS } from "../store/page-tables.ts";

export type Link = Pick<PageVersion, "id" | "parent_id" | "deleted" | "digest" | "writer" | "at">;

export interface Standing<Version extends Link> {
  /** What the page is now. It may be a deletion. */
  head?: Version;
  /** The ends of the branches that lost, each of which becomes a page beside it. */
  rivals: Version[];
  /** Generated versions that nothing builds on, and that newer text has replaced. */
  spent: Version[];
}

/** Text before a deletion, then by writer, then the later one. */
const byPrecedence = (a: Link, b: Link): number =>
  a.deleted - b.deleted ||
  WRITERS.indexOf(a.writer) - WRITERS.indexOf(b.writer) ||
  b.at - a.at ||
  (a.id < b.id ? -1 : 1);

/** `offspring` are the children of `versions`, on this page or, for a rival that was edited, on another. */
export function standingOf<Version extends Link>(
  versions: Version[],
  offspring: Pick<Link, "parent_id" | "writer">[],
): Standing<Version> {
  const generated = versions.filter(({ writer }) => writer === "extraction");
  const written = versions.filter(({ writer }) => writer !== "extraction");
  const ids = new Set(written.map(({ id }) => id));
  const children = Map.groupBy(written, ({ parent_id }) => (parent_id && ids.has(parent_id) ? parent_id : ""));

  // Deciding at each fork, and not among the ends, keeps a page on its side of an old conflict as it is edited.
  const line: Version[] = [];
  for (let next = children.get(""); next; next = children.get(line.at(-1)?.id ?? "")) {
    line.push(next.reduce((best, other) => (byPrecedence(best, other) < 0 ? best : other)));
  }
  const head = line.at(-1) ?? generated.toSorted((a, b) => b.at - a.at || byPrecedence(a, b))[0];
  const said = new Set(line.map(({ digest }) => digest));
  const heirs = Map.groupBy(offspring, ({ parent_id }) => parent_id);
  // Generated text is no successor to anybody's own.
  const isLoose = (version: Version): boolean =>
    version !== head &&
    !heirs.get(version.id)?.some(({ writer }) => writer !== "extraction" || version.writer === writer);
  return {
    head,
    rivals: written.filter((version) => isLoose(version) && !version.deleted && !said.has(version.digest)),
    spent: generated.filter(isLoose),
  };
}
