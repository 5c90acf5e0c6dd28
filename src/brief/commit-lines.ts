// A commit's subject says what came of a request, in few words and on the record.
import { clip } from "../events/clip.ts";
import { COMMITS_SHOWN, commitsIn, type GitRecord } from "./git-state.ts";
import { type Candidate, groupAt } from "./line.ts";
import { recency } from "./placement.ts";
import type { Turn } from "./turns.ts";

const SUBJECT_MAX_BYTES = 160;

/** The commits that are too old for State to name, each under its request. */
export function commitLines(turns: Turn[], { commits }: GitRecord): Candidate[] {
  const older = new Set(commits.slice(0, -COMMITS_SHOWN).map(({ hash }) => hash));
  return turns.flatMap(({ events, age }, index) =>
    events
      .flatMap((event) => (event.kind === "command" ? commitsIn(event.output) : []))
      .filter(({ hash, subject }) => older.has(hash) && !subject.startsWith("Merge "))
      .map(({ subject }, order) => ({
        section: "earlier",
        source: "Committed:",
        group: groupAt(index, events.length + 1),
        order,
        isItem: true,
        weight: 0.5 + recency(age),
        text: clip(subject, SUBJECT_MAX_BYTES),
      })),
  );
}
