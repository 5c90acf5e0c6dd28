import type { Child } from "hono/jsx";
import { type Query, withQuery } from "../urls.ts";

interface Paging {
  of: { page: number; more: boolean; pages?: number };
  url: string;
  query?: Query;
}

export function Pager({ of: { page, more, pages }, url, query }: Paging) {
  if (page === 1 && !more) return null;
  const to = (number: number): string => withQuery(url, { ...query, page: number > 1 ? number : undefined });
  return (
    <nav class="pager" aria-label="Pages">
      {page > 1 && (
        <a class="button" rel="prev" href={to(page - 1)}>
          ← Previous
        </a>
      )}
      <span>{pages ? `Page ${page} of ${pages}` : `Page ${page}`}</span>
      {more && (
        <a class="button" rel="next" href={to(page + 1)}>
          Next →
        </a>
      )}
      {pages !== undefined && pages > page + 1 && (
        <a class="button" href={to(pages)}>
          Last
        </a>
      )}
    </nav>
  );
}

interface Choice {
  label: Child;
  href: string;
  chosen: boolean;
  title?: string;
}

/** Ways of looking at one thing. A single way is no choice. */
export const Choices = ({ label, of }: { label: string; of: Choice[] }) =>
  of.length < 2 ? null : (
    <nav class="choices" aria-label={label}>
      {of.map((choice) => (
        <a href={choice.href} title={choice.title} aria-current={choice.chosen ? "true" : undefined}>
          {choice.label}
        </a>
      ))}
    </nav>
  );
