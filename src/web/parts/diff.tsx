import { structuredPatch } from "diff";
import type { Content } from "../../wiki/content.ts";
import { langOf } from "./text.tsx";

const CONTEXT_LINES = 3;
/** Comparing takes time in proportion to the square of this. */
const CHANGED_LINES_MAX = 2000;

function asText(content: Content | null): string {
  if (!content) return "";
  const fields = Object.entries(content.frontmatter).map(([name, value]) => `${name}: ${JSON.stringify(value)}\n`);
  return [fields.sort().join(""), content.body && `${content.body}\n`].filter(Boolean).join("\n");
}

function Line({ line }: { line: string }) {
  const Tag = line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "span";
  return (
    <Tag lang={langOf(line)} data-sign={line.charAt(0)}>
      {line.slice(1)}
    </Tag>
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
      {patch.hunks.map(({ newStart, lines }) => (
        <>
          <span class="hunk">From line {Math.max(1, newStart)}</span>
          {lines.map((line) => (
            <Line line={line} />
          ))}
        </>
      ))}
    </div>
  );
}
