import type { Command } from "commander";
import { plural } from "../../events/wording.ts";
import { type Deleted, purgeProject, purgeSession } from "../../operations/privacy/delete.ts";
import { type Capture, pause, resume } from "../../operations/privacy/pause.ts";
import { addCommand } from "../command.ts";

function showDeleted({ sessions, events, notes, pages, copies, left_on_servers }: Deleted): string {
  const counts = Object.entries({ session: sessions, event: events, note: notes, page: pages })
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => plural(count, noun));
  return [
    counts.length > 0 ? `Erased for good: ${counts.join(", ")}.` : "Nothing that is stored held it.",
    ...copies.map((path) => `A copy may remain in ${path}.`),
    ...left_on_servers,
  ].join("\n");
}

const where = ({ project }: Capture): string => (project === null ? "everywhere" : `in ${project}`);

export function addPrivacyCommands(program: Command): void {
  addCommand(program, pause, {
    show: (capture) =>
      `Capture is paused ${where(capture)}. \`ai-memory resume${capture.project ? "" : " --all"}\` ends the pause.`,
  });
  addCommand(program, resume, {
    show: (capture) =>
      capture.paused
        ? "Capture is still paused everywhere. `ai-memory resume --all` ends that."
        : `Capture is on ${where(capture)}.`,
    failed: ({ paused }) => paused,
  });
  addCommand(program, purgeSession, { positional: ["session"], show: showDeleted });
  addCommand(program, purgeProject, { show: showDeleted });
}
