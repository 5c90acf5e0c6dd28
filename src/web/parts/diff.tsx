import { diffWordsWithSpace, type StructuredPatchHunk, structuredPatch } from "diff";
import type { Content } from "../../wiki/content.ts";
import { langOf } from "./text.tsx";

const CONTEXT_LINES = 3;
/** Comparing takes time in proportion to the square of this. */
const CHANGED_LINES_MAX = 2000;
const CHANGED_WORDS_MAX = 60;

function asText(content: Content | null): string {
  if (!content) return "";
  const fields = Object.entries(content.frontmatter).map(([name, value]) => `${name}: ${JSON.stringify(value)}\n`);
  return [fields.sort().join(""), content.body && `${content.body}\n`].filter(Boolean).join("\n");
}

/** The line that replaced this one, or that it replaced, where as many came as went. */
function counterparts(lines: string[]): Map<number, number> {
  const pairs = new Map<number, number>();
  const signs = lines.map((line) => line.charAt(0)).join("");
  for (const { index, 1: gone = "", 2: come } of signs.matchAll(/(-+)(\+*)/g)) {
    if (gone.length !== come?.length) continue;
    for (let line = index; line < index + gone.length; line++)
      pairs.set(line, line + gone.length).set(line + gone.length, line);
  }
  return pairs;
}

/** A paragraph is one long line, so the words that differ are marked within it. */
function Line({ line, other }: { line: string; other?: string }) {
  const Tag = line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "span";
  const text = line.slice(1);
  const words = other && diffWordsWithSpace(other.slice(1), text, { maxEditLength: CHANGED_WORDS_MAX });
  return (
    <Tag lang={langOf(line)} data-sign={line.charAt(0)}>
      {words ? words.map(({ value, added, removed }) => (added ? <mark>{value}</mark> : !removed && value)) : text}
    </Tag>
  );
}

function Hunk({ newStart, lines }: StructuredPatchHunk) {
  const pairs = counterparts(lines);
  return (
    <>
      <span class="hunk">From line {Math.max(1, newStart)}</span>
      {lines.map((line, index) => (
        <Line line={line} other={lines[pairs.get(index) ?? -1]} />
      ))}
    </>
  );
}

export function Diff({ before, after }: { before: Content | null; after: Content }) {
  const options = { context: CONTEXT_LINES, maxEditLength: CHANGED_LINES_MAX };
  const patch = structuredPatch("", "", asText(before), asText(after), "", "", options);
  if (!patch) {
    return (
      <>
        <p class="muted">Over {CHANGED_LINES_MAX} lines changed, so this is the whole version.</p>
        <pre>{asText(after)}</pre>
      </>
    );
  }
  if (patch.hunks.length === 0) return <p class="muted">The text is the same.</p>;
  return (
    <div class="diff">
      {patch.hunks.map((hunk) => (
        <Hunk {...hunk} />
      ))}
    </div>
  );
}
