import { getNodeValue, type Node } from "jsonc-parser";
import type { Edit, Json } from "../agents/setup.ts";
import { Failure } from "../host/failure.ts";
import { appendBlock, cutBlock } from "./blocks.ts";
import {
  appendChild,
  endOf,
  insideOf,
  nodeAt,
  parseJson,
  removeChild,
  replaceInside,
  replaceValue,
} from "./json-text.ts";
import { eventOf, isOurHook, isOurs, isUpToDate, nameTaken } from "./ownership.ts";

export type PlacedEdit = Extract<Edit, { path: string[] }>;

/** The white space inside each container that was there, but empty, before we filled it. By JSON path. */
export type Blanks = Record<string, string>;

/** A user may have put a hook of their own into our group, so a group is ours only handler by handler. */
function ourHandlers(list: Node | undefined): Node[] {
  const items = list?.type === "array" ? (list.children ?? []) : [];
  return items
    .flatMap((item) => nodeAt(item, ["hooks"])?.children ?? [item])
    .filter((node) => isOurHook(getNodeValue(node)));
}

function handlerOf({ value }: PlacedEdit): Json {
  const group = typeof value === "object" && !Array.isArray(value) ? value.hooks : undefined;
  return (Array.isArray(group) ? group[0] : undefined) ?? value;
}

function insert(text: string, root: Node, edit: PlacedEdit, blanks: Blanks): string {
  const missing = edit.path.findIndex((_, index) => !nodeAt(root, edit.path.slice(0, index + 1)));
  const depth = missing === -1 ? edit.path.length : missing;
  const [present, [key, ...deeper]] = [edit.path.slice(0, depth), edit.path.slice(depth)];
  const container = nodeAt(root, present);
  const expected = key === undefined ? "array" : "object";
  if (container?.type !== expected) {
    throw new Failure(
      "invalid",
      `${present.length ? `"${present.join(".")}"` : "its top level"} is not an ${expected}`,
    );
  }
  const inside = insideOf(text, container);
  if (inside.trim() === "") blanks[JSON.stringify(present)] = inside;
  const leaf = edit.kind === "item" && key !== undefined ? [edit.value] : edit.value;
  const value = deeper.reduceRight<Json>((inner, name) => ({ [name]: inner }), leaf);
  return appendChild(text, container, value, key);
}

export function addJson(text: string, edit: PlacedEdit, blanks: Blanks): string {
  const root = parseJson(text);
  if (!root) return addJson(appendBlock(text, "{}"), edit, {});
  const present = nodeAt(root, edit.path);
  const isSameHook = (node: Node) => eventOf(getNodeValue(node)) === eventOf(edit.value);
  const found = edit.kind === "item" ? ourHandlers(present).find(isSameHook) : present;
  if (!found) return insert(text, root, edit, blanks);
  if (edit.kind === "default") return text;
  if (!isOurs(getNodeValue(found))) throw nameTaken(edit.path);
  const wanted = handlerOf(edit);
  return isUpToDate(getNodeValue(found), wanted) ? text : replaceValue(text, found, wanted);
}

/** A container that we emptied goes too, unless the user had it there empty. */
function prune(text: string, path: string[], blanks: Blanks): string {
  const container = nodeAt(parseJson(text), path);
  if (!container || insideOf(text, container).trim() !== "") return text;
  const blank = blanks[JSON.stringify(path)];
  if (blank !== undefined) return replaceInside(text, container, blank);
  if (path.length === 0) return cutBlock(text, { start: container.offset, end: endOf(container) });
  return prune(removeChild(text, container), path.slice(0, -1), blanks);
}

export function removeJson(text: string, edit: PlacedEdit, blanks: Blanks): string {
  const present = nodeAt(parseJson(text), edit.path);
  if (edit.kind !== "item") {
    if (!present || (edit.kind === "entry" && !isOurs(getNodeValue(present)))) return text;
    return prune(removeChild(text, present), edit.path.slice(0, -1), blanks);
  }
  const [handler] = ourHandlers(present);
  if (!handler) return text;
  const aloneInGroup = handler.parent !== present && handler.parent?.children?.length === 1;
  const item = aloneInGroup ? handler.parent?.parent?.parent : handler;
  return removeJson(prune(removeChild(text, item ?? handler), edit.path, blanks), edit, blanks);
}
