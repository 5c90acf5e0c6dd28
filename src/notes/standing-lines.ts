import { isoDay } from "../events/wording.ts";
import { teammateOf } from "../store/authors.ts";
import { pinnedRules } from "../store/pages.ts";
import type { Store } from "../store/store.ts";
import type { Note } from "../store/tables.ts";

const dated = (text: string, at: number, ...remarks: (string | false)[]) => ({
  at,
  line: `${text} (${[isoDay(at), ...remarks].filter(Boolean).join(", ")})`,
});

/** What comes with every new session, newest first: the notes, and the wiki's pinned rules. */
export async function standingLines(store: Store, projectId: string | undefined, notes: Note[]): Promise<string[]> {
  const rules = await pinnedRules(store, projectId ?? "");
  const from = (author: string) => {
    const teammate = teammateOf(store, author);
    return teammate !== undefined && `from teammate ${teammate}`;
  };
  return [
    ...notes.map(({ text, at, project_id, author }) =>
      dated(text, at, project_id === null && "all projects", from(author)),
    ),
    ...rules.map(({ text, at, writer, author }) =>
      dated(text, at, writer === "person" ? "a pinned rule" : "pinned by an agent", from(author)),
    ),
  ]
    .sort((a, b) => b.at - a.at)
    .map(({ line }) => line);
}
