// `[[links]]`, found and followed as Obsidian does: by path, or by name when that is enough.
import { posix } from "node:path";
import { keyOf } from "../store/pages.ts";
import { withoutCode } from "./content.ts";
import { stemOf, withoutExtension } from "./paths.ts";

export const linkTo = (path: string, label: string): string =>
  `[[${withoutExtension(path)}|${label.replace(/[[\]|]/g, " ")}]]`;

/** The targets of a body's links, without their headings and labels. Embedded files and code are passed over. */
export function linksIn(body: string): string[] {
  const links = withoutCode(body)
    .replace(/`[^`\n]*`/g, "")
    .matchAll(/(?<!!)\[\[([^[\]|#\n]+?)\\?(?:[#|][^[\]\n]*)?\]\]/g);
  return [...new Set(links.map(([, target = ""]) => target.trim()))];
}

/** Finds the page that a link on the page at `from` means. */
export function linkResolver<Target extends { path: string }>(pages: Target[]) {
  const byPath = new Map(pages.map((page) => [keyOf(withoutExtension(page.path)), page]));
  const byName = Map.groupBy(pages, ({ path }) => keyOf(stemOf(path)));
  return (link: string, from: string): Target | undefined => {
    const key = keyOf(withoutExtension(link)).replace(/^\//, "");
    return byPath.get(key) ?? byPath.get(posix.join(posix.dirname(keyOf(from)), key)) ?? byName.get(key)?.[0];
  };
}
