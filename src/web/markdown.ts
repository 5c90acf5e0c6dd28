// Stored Markdown as HTML. Raw HTML stays text, no image is loaded, and a link leads to a page, to the web or nowhere.
import markdownIt, { type StateInline, type Token } from "markdown-it";
import { slugOf } from "../wiki/paths.ts";

export interface Rendering {
  /** The address of the wiki page that a link names. */
  resolve?(target: string): { href: string; exists: boolean } | undefined;
  /** How many levels to lower headings by, to fit below those of the page around them. */
  demote?: number;
}

const EXTERNAL = /^(?:https?:\/\/|mailto:)/i;
const WIKI_LINK = /\[\[([^[\]|\n]+?)\\?(?:\|([^[\]\n]*))?\]\]/y;

const markdown = markdownIt({ html: false, linkify: true });
const { escapeHtml } = markdown.utils;
// Otherwise README.md and main.rs become links to Moldova and Serbia.
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

markdown.inline.ruler.before("link", "wiki_link", (state: StateInline, silent: boolean): boolean => {
  WIKI_LINK.lastIndex = state.pos;
  const [whole, target = "", label] = WIKI_LINK.exec(state.src) ?? [];
  if (!whole || state.pos + whole.length > state.posMax) return false;
  if (!silent) {
    state.push("link_open", "a", 1).attrSet("href", encodeURI(target.trim().toWellFormed()));
    state.push("text", "", 0).content = label?.trim() || target;
    state.push("link_close", "a", -1);
  }
  state.pos += whole.length;
  return true;
});

markdown.renderer.rules.image = (tokens, index): string => {
  const { content, attrs } = tokens[index] as Token;
  const source = String(new Map(attrs).get("src"));
  return `<span class="image">Image not loaded: ${escapeHtml(content || source)}</span>`;
};

const anchorOf = (heading: string): string => `h-${slugOf(heading)}`;

function linkAttributes(href: string, { resolve }: Rendering): [string, string][] {
  if (EXTERNAL.test(href)) return Object.entries({ href, rel: "noreferrer nofollow" });
  const [target = "", heading] = href.split("#").map((part) => markdown.utils.lib.mdurl.decode(part, ""));
  const fragment = heading ? `#${anchorOf(heading)}` : "";
  const page = target ? resolve?.(target) : { href: "", exists: true };
  if (!page) return [];
  const missing = { href: page.href, class: "missing", title: "No such page yet" };
  return Object.entries(page.exists ? { href: page.href + fragment } : missing);
}

export function renderMarkdown(text: string, rendering: Rendering = {}): string {
  const tokens = markdown.parse(text, {});
  for (const [index, token] of tokens.entries()) {
    if (token.type === "heading_open" && rendering.resolve)
      token.attrSet("id", anchorOf(tokens[index + 1]?.content ?? ""));
    if (token.type.startsWith("heading_")) {
      token.tag = `h${Math.min(6, Math.max(2, Number(token.tag[1]) + (rendering.demote ?? 0)))}`;
    }
    // A column's alignment comes as an inline style, which the content security policy forbids.
    const alignment = String(token.attrGet("style") ?? "").split(":")[1];
    if (alignment) token.attrs = [["class", alignment]];
    for (const child of token.children ?? []) {
      if (child.type === "link_open") child.attrs = linkAttributes(String(child.attrGet("href")), rendering);
    }
  }
  return markdown.renderer.render(tokens, markdown.options, {});
}
