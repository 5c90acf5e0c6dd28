// Tables are found by what they hold and not by marker comments, which the agents' own TOML writers move about.
import { Failure, messageOf } from "../host/failure.ts";
import { appendBlock, cutBlock, replaceBlock, type Span } from "./blocks.ts";
import type { PlacedEdit } from "./json-edits.ts";
import { eventOf, isOurHook, isOurs, isUpToDate, nameTaken } from "./ownership.ts";

interface Section extends Span {
  document: object;
}

function parse(text: string, complaint: string): object {
  try {
    return Bun.TOML.parse(text);
  } catch (error) {
    throw new Failure("invalid", `${complaint} (${messageOf(error).replace("TOML Parse error: ", "")})`);
  }
}

const valueAt = (document: object, path: string[]): unknown =>
  path.reduce<unknown>((table, key) => (table instanceof Object ? Reflect.get(table, key) : undefined), document);

/** Comments and blank lines at the end of a section introduce the next one. */
function contentLength(section: string): number {
  const last = [...section.matchAll(/^[ \t]*[^#\s].*/gm)].at(-1);
  return last ? last.index + last[0].length : 0;
}

/** A line that starts with `[` opens a table only if what came before is complete: it may be within a string. */
function sectionsOf(text: string): Section[] {
  const sections: Section[] = [];
  let start = 0;
  for (const next of [...[...text.matchAll(/^[ \t]*\[/gm)].map(({ index }) => index), text.length]) {
    const body = text.slice(start, next);
    try {
      sections.push({ start, end: start + contentLength(body), document: Bun.TOML.parse(body) });
      start = next;
    } catch {}
  }
  return sections;
}

/** The tables that make up our entry or items: those that hold nothing but `path` and what is under it. */
function ourSections(text: string, { kind, path }: PlacedEdit): Section[] {
  const holdsOnlyPath = ({ document }: Section) =>
    path.every((key, depth) => Object.keys(valueAt(document, path.slice(0, depth)) ?? {}).join() === key);
  if (!isOurs(valueAt(parse(text, "it is not valid TOML"), path))) return [];
  const sections = sectionsOf(text).filter(holdsOnlyPath);
  return kind === "item" ? sections.filter(({ document }) => isOurHook(document)) : sections;
}

function render({ kind, path, value }: PlacedEdit): string {
  const document = path.reduceRight<unknown>((inner, key) => ({ [key]: inner }), kind === "item" ? [value] : value);
  return (Bun.TOML.stringify(document) ?? "").trim();
}

const cutAll = (text: string, sections: Section[]): string => sections.reduceRight(cutBlock, text);

export function addToml(text: string, edit: PlacedEdit): string {
  const ours = ourSections(text, edit).filter(({ document }) => eventOf(document) === eventOf(edit.value));
  const [first, ...rest] = ours;
  if (
    first &&
    isUpToDate(
      ours.map(({ document }) => document),
      edit.value,
    )
  )
    return text;
  if (!first && edit.kind === "entry" && valueAt(Bun.TOML.parse(text), edit.path)) throw nameTaken(edit.path);
  const edited = first ? replaceBlock(cutAll(text, rest), first, render(edit)) : appendBlock(text, render(edit));
  parse(edited, `"${edit.path[0]}" is written inline, where no table can be added to it`);
  return edited;
}

export const removeToml = (text: string, edit: PlacedEdit): string => cutAll(text, ourSections(text, edit));
