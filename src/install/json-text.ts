// Insertions into JSON text, comments allowed, and their exact inverses. Nothing else is ever reformatted.
import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { Json } from "../agents/setup.ts";
import { Failure } from "../host/failure.ts";
import { lineEndOf } from "./blocks.ts";

/** All that can stand between two values, apart from white space. */
const BETWEEN_VALUES = /\/\/.*|\/\*[\s\S]*?\*\/|,/g;

export function parseJson(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return root;
  const line = text.slice(0, first.offset).split("\n").length;
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  throw new Failure("invalid", `it is not valid JSON (line ${line}: ${cause.toLowerCase()})`);
}

/** Of two equal keys the last counts, as it does for the agent. */
export function nodeAt(root: Node | undefined, path: string[]): Node | undefined {
  const childOf = (node: Node | undefined, key: string) =>
    node?.type === "object"
      ? node.children?.findLast((pair) => pair.children?.[0]?.value === key)?.children?.[1]
      : undefined;
  return path.reduce(childOf, root);
}

export const endOf = (node: Node): number => node.offset + node.length;

export const insideOf = (text: string, container: Node): string =>
  text.slice(container.offset + 1, endOf(container) - 1);

export const replaceInside = (text: string, container: Node, inside: string): string =>
  text.slice(0, container.offset + 1) + inside + text.slice(endOf(container) - 1);

const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";

const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";

function commaBetween(text: string, start: number, end: number): number | undefined {
  const comma = [...text.slice(start, end).matchAll(BETWEEN_VALUES)].find(([token]) => token === ",");
  return comma && start + comma.index;
}

/** An empty container is laid out like the nearest one around it that has something in it. */
function isOnOneLine(text: string, node: Node): boolean {
  if (insideOf(text, node).includes("\n")) return false;
  const around = node.parent?.type === "property" ? node.parent.parent : node.parent;
  return Boolean(node.children?.length) || (around !== undefined && isOnOneLine(text, around));
}

const spread = (text: string, value: Json, indent: string): string =>
  JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", lineEndOf(text) + indent);

/** Adds a last item, or with `key` a last property, after any comment that follows the one before. */
export function appendChild(text: string, container: Node, value: Json, key?: string): string {
  const last = container.children?.at(-1);
  const outer = indentAt(text, container.offset);
  const indent = last ? indentAt(text, last.offset) : outer + indentUnit(text);
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const oneLine = isOnOneLine(text, container);
  const child = oneLine
    ? label + JSON.stringify(value)
    : lineEndOf(text) + indent + label + spread(text, value, indent);

  const inside = insideOf(text, container).trimEnd();
  if (inside === "") return replaceInside(text, container, oneLine ? child : child + lineEndOf(text) + outer);
  const at = container.offset + 1 + inside.length;
  if (!last) return text.slice(0, at) + child + text.slice(at);
  if (commaBetween(text, endOf(last), at) !== undefined) return `${text.slice(0, at)}${child},${text.slice(at)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${child}${text.slice(at)}`;
}

export function replaceValue(text: string, node: Node, value: Json): string {
  const fresh = isOnOneLine(text, node) ? JSON.stringify(value) : spread(text, value, indentAt(text, node.offset));
  return text.slice(0, node.offset) + fresh + text.slice(endOf(node));
}

/** Removes an item, or a value with its key, along with one comma and the white space that leads up to it. */
export function removeChild(text: string, node: Node): string {
  const child = node.parent?.type === "property" ? node.parent : node;
  const container = child.parent ?? child;
  const siblings = container.children ?? [];
  const index = siblings.indexOf(child);
  const [previous, next] = [siblings[index - 1], siblings[index + 1]];
  const gapStart = previous ? endOf(previous) : container.offset + 1;

  const commaAfter = commaBetween(text, endOf(child), next?.offset ?? endOf(container) - 1);
  const comma = commaAfter ?? commaBetween(text, gapStart, child.offset);
  const without = (start: number, end: number) =>
    comma !== undefined && comma >= start && comma < end
      ? text.slice(start, comma) + text.slice(comma + 1, end)
      : text.slice(start, end);

  const gap = text.slice(gapStart, child.offset);
  const after = without(endOf(child), text.length);
  const wouldJoinComment = [...gap.matchAll(BETWEEN_VALUES)].at(-1)?.[0].startsWith("//") && !/^\s*\n/.test(after);
  return without(0, wouldJoinComment ? child.offset : gapStart + gap.trimEnd().length) + after;
}
