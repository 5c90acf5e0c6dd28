// Stored text and times, as they appear on every page.
import { raw } from "hono/html";
import { agentNamed } from "../../agents/table.ts";
import { ago } from "../../events/wording.ts";
import type { Snippet } from "../../search/snippet.ts";
import type { Writer } from "../../store/page-tables.ts";
import { type Rendering, renderMarkdown } from "../markdown.ts";

/** Han characters are drawn differently in Japanese and Chinese, and a browser goes by `lang`. */
export const langOf = (text: string): "ja" | undefined =>
  /[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(text) ? "ja" : undefined;

export const Text = ({ of }: { of: string }) => <bdi lang={langOf(of)}>{of}</bdi>;

export const Prose = ({ of, ...rendering }: { of: string } & Rendering) => (
  <div class="prose" lang={langOf(of)}>
    {raw(renderMarkdown(of, rendering))}
  </div>
);

export const Highlighted = ({ snippet, matches }: Snippet) => (
  <p class="snippet" lang={langOf(snippet)}>
    {matches.map(([start, end], index) => (
      <>
        {snippet.slice(matches[index - 1]?.[1] ?? 0, start)}
        <mark>{snippet.slice(start, end)}</mark>
      </>
    ))}
    {snippet.slice(matches.at(-1)?.[1] ?? 0)}
  </p>
);

const CLOCK = { hour: "2-digit", minute: "2-digit" } as const;
const clock = new Intl.DateTimeFormat("en-GB", CLOCK);
const full = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  year: "numeric",
  ...CLOCK,
  timeZoneName: "short",
});

export function Time({ at, as = "ago" }: { at: string | number; as?: "ago" | "clock" | "full" }) {
  const date = new Date(at);
  return (
    <time datetime={date.toISOString()} title={full.format(date)}>
      {as === "ago" ? ago(date.getTime(), Date.now()) : { clock, full }[as].format(date)}
    </time>
  );
}

export const agentTitle = (id: string): string => agentNamed(id)?.title ?? id;

export const Agent = ({ id }: { id: string }) => (
  <span class="agent" data-agent={id}>
    {agentTitle(id)}
  </span>
);

export const byline = (writer: Writer, author: string): string =>
  ({
    person: `Written by ${author}`,
    agent: `Written by an agent of ${author}`,
    model: "Written by a model",
    sweep: "Swept away",
    extraction: "Drawn from the record",
  })[writer];

/** A failure's message, in which commands stand between backticks. */
export const Reason = ({ of }: { of: string }) => (
  <p lang={langOf(of)}>{of.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code>{part}</code> : part))}</p>
);
