import { clip } from "../events/clip.ts";
import { ofKind, type Recorded, type Todo } from "../events/event.ts";
import { plural } from "../events/wording.ts";
import { type Candidate, ESSENTIAL } from "./line.ts";
import { isOpen, isProposal } from "./statements.ts";
import { changedFiles, commits, type Turn } from "./turns.ts";

const ABANDONING_TURNS = 3;
const OPEN_SHOWN = 12;
const OPEN_ESSENTIAL = 4;
/** Keeps the finished items after the files and before the results. */
const DONE_ORDER = 500;
const DONE_MAX_BYTES = 500;

/** The to-do list as it last stood. */
export function todosOf(events: readonly Recorded[]): Todo[] {
  let todos: Todo[] = [];
  for (const { items, partial } of ofKind(events, "todos")) {
    if (!partial) todos = items.map((item) => ({ ...item }));
    for (const item of partial ? items : []) {
      const known = todos.find(({ id }) => id && id === item.id);
      if (known) Object.assign(known, { status: item.status, text: item.text || known.text });
      else if (item.text) todos.push({ ...item });
    }
  }
  return todos;
}

/** Its turn closed with an item still in progress. `changed` counts the files changed since the list last was. */
function isUntended(todos: Todo[], own: Turn | undefined, since: Turn[], changed: number): boolean {
  if (own?.ending !== "done" || !todos.some(({ status }) => status === "active")) return false;
  // A closing reply that follows more work says for itself whether any is left.
  if (changed > 0) return since.length > 0 || !own.statements.some((said) => isOpen(said) || isProposal(said.text));
  // The last item is often to sum up, which the closing reply did.
  return todos.every(({ status }) => status !== "pending") && (since.length > 0 || own.didWork === true);
}

/** A list that went untouched through later work has been abandoned, not left undone. */
export function todoLines(events: readonly Recorded[], turns: Turn[]): Candidate[] {
  const since = turns.slice(turns.findLastIndex((turn) => ofKind(turn.events, "todos").length > 0) + 1);
  const finished = since.filter(({ ending }) => ending === "done");
  const isOvertaken = finished.some((turn) => turn.request?.isSubstantive && changedFiles(turn.events).length > 0);
  const todos = todosOf(events);
  const later = events.slice(events.findLastIndex(({ kind }) => kind === "todos"));
  const changed = changedFiles(later).length;
  if (
    isOvertaken ||
    isUntended(todos, turns.at(-since.length - 1), since, changed) ||
    finished.length > ABANDONING_TURNS
  )
    return [];
  const open = todos.filter(({ status }) => status === "pending" || status === "active").slice(0, OPEN_SHOWN);
  const done = todos.filter(({ status }) => status === "done");
  const committed = later.filter(commits).length;
  if (committed > 0 && turns.at(-1)?.ending === "done" && changed > 0) return [];
  const wasUpdating = ofKind(later, "tool").some(({ name }) => /todo|task_?update|update_?plan/i.test(name));
  const behind = [
    committed > 0 && plural(committed, "commit"),
    changed > 1 && `${changed} files changed`,
    since.some(({ didWork }) => didWork) && "later work",
    wasUpdating && "an update that is not on record",
  ].find(Boolean);
  const isOver = since.length > 0 || turns.at(-1)?.ending === "done";
  const lead = behind
    ? `To do, as listed before ${behind}, so some may be done:`
    : isOver
      ? "Not ticked off on its to-do list:"
      : "To do:";
  const ticked: Candidate = {
    section: "state",
    order: DONE_ORDER,
    text: `Ticked off: ${clip(done.map(({ text }) => text).join("; "), DONE_MAX_BYTES)}`,
    weight: open.length > 0 ? 2.5 : 0.9,
  };
  return [
    ...open.map(
      ({ text, status }, order): Candidate => ({
        section: "next",
        group: -2,
        under: [lead],
        isItem: true,
        order,
        text: status === "active" && !behind && !isOver ? `${text} (in progress)` : text,
        weight: order < OPEN_ESSENTIAL ? ESSENTIAL : 4,
      }),
    ),
    ...(done.length > 0 ? [ticked] : []),
  ];
}
