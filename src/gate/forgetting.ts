import type { Event } from "../events/event.ts";
import type { PageVersion } from "../store/page-tables.ts";
import type { Deletion } from "./deletion.ts";
import { type Fingerprint, withoutStatements } from "./statement.ts";

/** The statements that were forgotten at or after `at`, and so cannot have been said afresh by then. */
export const forgottenSince = (deletions: readonly Deletion[], at: number): Fingerprint[] =>
  deletions.flatMap((deletion) => (deletion.kind === "text" && deletion.at >= at ? [deletion.statement] : []));

function edited(event: Event, edit: (text: string) => string): Event | undefined {
  switch (event.kind) {
    case "prompt":
    case "reply":
    case "plan":
    case "handover":
    case "report": {
      const text = edit(event.text);
      return text ? { ...event, text } : undefined;
    }
    case "compaction":
      return { ...event, text: edit(event.text) };
    case "answer":
      return { ...event, question: edit(event.question), text: edit(event.text) };
    case "command": {
      const command = edit(event.command);
      return command ? { ...event, command, output: edit(event.output) } : undefined;
    }
    case "edit":
      return { ...event, paths: event.paths.map(edit).filter(Boolean) };
    case "tool":
      return { ...event, target: edit(event.target) };
    case "todos":
      return { ...event, items: event.items.map((item) => ({ ...item, text: edit(item.text) })) };
    case "start":
    case "stop":
    case "end":
      return event;
  }
}

/**
 * An event's JSON without what has been forgotten, or nothing when that was all of it. The user may say it again
 * afterwards. An agent whose session began earlier still has it in mind, and what it says may not bring it back.
 */
export function bodyAfterForgetting(
  { kind, at, body }: { kind: Event["kind"]; at: number; body: string },
  sessionStart: number,
  deletions: readonly Deletion[],
): string | undefined {
  const statements = forgottenSince(
    deletions,
    kind === "prompt" || kind === "answer" ? at : Math.min(at, sessionStart),
  );
  if (statements.length === 0) return body;
  const event = edited(JSON.parse(body), (text) => withoutStatements(text, statements));
  return event && JSON.stringify(event);
}

/** A page's text after `edit`, or nothing when its path holds what is to go. */
export function editedPage(
  { path, frontmatter, body }: Pick<PageVersion, "path" | "frontmatter" | "body">,
  edit: (text: string) => string,
): Pick<PageVersion, "frontmatter" | "body"> | undefined {
  if (edit(path) !== path) return undefined;
  const fields: unknown = JSON.parse(frontmatter, (_, value) => (typeof value === "string" ? edit(value) : value));
  return { frontmatter: JSON.stringify(fields), body: edit(body) };
}
