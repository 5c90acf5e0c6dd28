import type { Command } from "commander";
import {
  cancelHandoff,
  listHandoffs,
  printHandoff,
  shareHandoff,
  showHandoff,
} from "../../operations/handoff/threads.ts";
import { forget, listNotes, remember } from "../../operations/notes.ts";
import { isUser } from "../../store/authors.ts";
import { addCommand, print } from "../command.ts";
import { columns, glimpse, when } from "../format.ts";

const NO_WORK = "There is no work to hand over in this directory.";

export function addHandoffCommands(program: Command): void {
  const handoff = addCommand(program, printHandoff, { show: ({ brief }) => brief ?? NO_WORK });
  addCommand(handoff, listHandoffs, {
    show: ({ handoffs }) =>
      columns(
        handoffs.map(({ id, state = "", outcome, agents, worked_at, title }) => [
          id,
          state,
          outcome,
          when(worked_at),
          agents
            .filter((agent, at) => agent !== agents[at - 1])
            .slice(-3)
            .join(" → "),
          glimpse(title),
        ]),
      ) || NO_WORK,
  });
  addCommand(handoff, showHandoff, { positional: ["id"], show: ({ brief }) => brief });
  addCommand(handoff, shareHandoff, {
    positional: ["id"],
    show: ({ id }) => `Shared ${id}. It goes to whoever starts next, of all who have this project.`,
  });
  addCommand(handoff, cancelHandoff, {
    positional: ["handoff_id"],
    show: ({ handoff_id }) => `Cancelled ${handoff_id}. \`ai-memory handoff show ${handoff_id}\` still prints it.`,
  });

  addCommand(program, remember, {
    positional: ["text"],
    show: ({ note, replaced }) =>
      [
        `Noted as ${note.id}${note.global ? ", for every project" : ""}.`,
        ...replaced.map(({ text }) => `It replaces: ${text}`),
      ].join("\n"),
  });
  addCommand(program, listNotes, {
    show: ({ notes }) =>
      columns(
        notes.map(({ id, created_at, text, global, author }) => [
          id,
          created_at.slice(0, 10),
          `${text}${global ? " (all projects)" : isUser(author) ? ` (${author})` : ""}`,
        ]),
      ) || 'No standing notes yet. Add one with `ai-memory remember "…"`.',
  });
  addCommand(program, forget, {
    positional: ["note"],
    show: ({ note, deleted }) =>
      [
        `Forgot: ${note.text}`,
        ...deleted.copies.map((path) => `A copy may remain in ${path}`),
        ...deleted.left_on_servers,
      ].join("\n"),
  });

  program
    .command("demo")
    .description("Watch a handoff from Claude Code to Codex, in a throwaway directory")
    .action(async () => (await import("../demo.ts")).runDemo(print));
}
