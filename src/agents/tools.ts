// Agents give the same few tools different names and argument spellings. This turns any of them into events.
import type { Event, Todo } from "../events/event.ts";
import { type Fields, fields, list, text } from "../host/fields.ts";

export interface ToolCall {
  name: string;
  input: Fields;
  /** The agent's hooks give calls no id, so the two records of one are paired by what they say. */
  anonymous?: true;
}

export interface ToolResult {
  output: string;
  failed: boolean;
  /** Of a shell command, when the agent reports it. */
  exit: number | null;
  /** The structured form of the result. */
  details?: Fields;
}

type ToolReader = (input: Fields, result: ToolResult) => Event[];

/** What agents tell their model when a command printed nothing. */
const SILENCE = /^\((?:empty|no output|Bash completed with no output)\)\s*$/;

const shell: ToolReader = (input, { exit, output: printed }) => {
  const output = SILENCE.test(printed) ? "" : printed;
  const argv = list(input.command).map((word) => text(word));
  const script = /^(?:-l?c|-Command)$/i.test(argv.at(-2) ?? "") ? argv.at(-1) : argv.join(" ");
  return [{ kind: "command", command: text(input.command, input.cmd, input.CommandLine, script), exit, output }];
};

const pathOf = (input: Fields): string =>
  text(input.file_path, input.filePath, input.path, input.notebook_path, input.TargetFile, input.AbsolutePath);

const edit: ToolReader = (input) => {
  const files = [input, ...list(input.files ?? input.replacements)].map((file) => text(file, pathOf(fields(file))));
  return [{ kind: "edit", paths: [...new Set(files)].filter(Boolean) }];
};

interface Change {
  path: string;
  isRemoved: boolean;
}

/** One event for the files that were written, and one for those that were removed. */
export function changeEvents(changes: Change[]): Event[] {
  const named = changes.filter(({ path }) => path !== "");
  const written = named.filter(({ isRemoved }) => !isRemoved).map(({ path }) => path);
  const removed = named.filter(({ isRemoved }) => isRemoved).map(({ path }) => path);
  const events: Event[] = [];
  if (written.length > 0) events.push({ kind: "edit", paths: written });
  if (removed.length > 0) events.push({ kind: "edit", paths: removed, removed: true });
  return events;
}

const patch: ToolReader = (input) => {
  const body = text(input.command, input.input, input.patch, input.patchText);
  const headers = [...body.matchAll(/^\*\*\* (?:(Add|Update|Delete) File|Move to): (.+)/gm)];
  return changeEvents(headers.map(([, action, path = ""]) => ({ path: path.trim(), isRemoved: action === "Delete" })));
};

const STATUSES = new Map<unknown, Todo["status"]>([
  ["in_progress", "active"],
  ["completed", "done"],
  ["done", "done"],
  ["cancelled", "dropped"],
  ["deleted", "dropped"],
]);

const todo = (item: Fields): Todo => ({
  text: text(item.content, item.step, item.subject, item.description),
  status: STATUSES.get(item.status) ?? "pending",
});

const todoList: ToolReader = (input) => [
  {
    kind: "todos",
    items: list(input.todos ?? input.plan)
      .map(fields)
      .map(todo),
  },
];

const todoChange: ToolReader = ({ taskId, subject, status }, { details }) => {
  if (!subject && !status) return [];
  const id = text(taskId, fields(details?.task).id);
  return [{ kind: "todos", partial: true, items: [{ id, ...todo({ subject, status }) }] }];
};

const plan: ToolReader = (input, { details }) => [{ kind: "plan", text: text(details?.plan, input.plan) }];

/** Answers are keyed by the question's id or its text. A chosen option means what its description says. */
const answers: ToolReader = (input, { details }) =>
  list(input.questions ?? details?.questions)
    .map(fields)
    .flatMap(({ id, question, options }): Event[] => {
      const given = fields(details?.answers)[text(id, question)];
      const chosen = text(
        given,
        list(fields(given).answers)
          .map((answer) => text(answer))
          .join(", "),
      );
      const meaning = text(
        list(options)
          .map(fields)
          .find(({ label }) => label === chosen)?.description,
      );
      return chosen
        ? [{ kind: "answer", question: text(question), text: meaning ? `${chosen} (${meaning})` : chosen }]
        : [];
    });

/** By name, in lower case and without underscores. */
const READERS = new Map<string, ToolReader>(
  (
    [
      [shell, "bash shell powershell execcommand shellcommand runshellcommand"],
      [shell, "exec execute executebash executecmd runcommand runinterminal runterminalcommand"],
      [edit, "write edit multiedit notebookedit writefile replace create delete fswrite strreplace strreplacefile"],
      [edit, "createfile editfiles inserteditintofile replacestringinfile multireplacestringinfile"],
      [edit, "writetofile replacefilecontent multireplacefilecontent"],
      [patch, "applypatch"],
      [todoList, "todowrite writetodos updateplan"],
      [todoChange, "taskcreate taskupdate"],
      [plan, "exitplanmode"],
      [answers, "askuserquestion requestuserinput"],
    ] as const
  ).flatMap(([reader, names]) => names.split(" ").map((name) => [name, reader] as const)),
);

const readerOf = (name: string): ToolReader | undefined => READERS.get(name.toLowerCase().replaceAll("_", ""));

export const isShell = (name: string): boolean => readerOf(name) === shell;

/** The events of a call. With no result it was cut short: a command may have run, and nothing else is assumed. */
export function toolEvents({ name, input }: ToolCall, result?: ToolResult): Event[] {
  const reader = readerOf(name);
  if (reader === shell) return shell(input, result ?? { output: "", failed: false, exit: null });
  if (reader && result && !result.failed) return reader(input, result);
  const target = pathOf(input) || text(input.pattern, input.url, input.description);
  return name ? [{ kind: "tool", name, target }] : [];
}
