import type { Command } from "commander";
import { shortId } from "../../events/ids.ts";
import { plural } from "../../events/wording.ts";
import { auditContamination, type Finding } from "../../operations/projects/audit.ts";
import { readObservations } from "../../operations/projects/observations.ts";
import { joinProject, listProjects, rename } from "../../operations/projects/projects.ts";
import { finalizeSession, listSessions, move } from "../../operations/projects/sessions.ts";
import { addCommand } from "../command.ts";
import { columns, glimpse, when } from "../format.ts";

const CONFIRM = "Nothing has changed. Add --confirm to do it.";

function explain(finding: Finding): string {
  const project = finding.landed_project;
  switch (finding.check) {
    case "session_wrong_bucket": {
      const belongs = finding.expected_project ? `belongs to ${finding.expected_project}` : "is not part of it";
      return `Session ${shortId(finding.entity_id)} is in ${project}, but ${finding.cwd} ${belongs}. \`ai-memory move-session\` files it again.`;
    }
    case "project_spans_directories":
      return `${project} covers unrelated directories: ${finding.directories.join(", ")}.`;
    case "handoff_crossed_projects":
      return `Session ${shortId(finding.from)} of ${finding.expected_project} was handed to ${shortId(finding.to)} of ${project}.`;
  }
}

const wouldShare = (audience: string | null): string[] => (audience ? [`It would be shared with ${audience}.`] : []);

export function addProjectCommands(program: Command): void {
  addCommand(program, listProjects, {
    show: ({ projects, offer }) =>
      projects.length === 0
        ? "Nothing has been recorded yet. `ai-memory setup` connects your agents."
        : columns([
            ["  PROJECT", "SESSIONS", "PAGES", "LAST WORK", "DIRECTORY"],
            ...projects.map(({ name, current, sessions, pages, last_work_at, directories }) => [
              `${current ? "*" : " "} ${name}`,
              String(sessions),
              String(pages),
              when(last_work_at),
              directories.join(", "),
            ]),
          ]) + (offer ? `\n\n${offer}` : ""),
  });

  addCommand(program, listSessions, {
    short: { limit: "n" },
    show: ({ project, sessions }) =>
      sessions.length === 0
        ? `No sessions in ${project}. \`ai-memory import\` reads past ones from the agents' transcripts.`
        : columns([
            ["SESSION", "AGENT", "LAST WORK", "FILES", "ABOUT"],
            ...sessions.map(({ id, agent, last_work_at, files, title }) => [
              shortId(id),
              agent,
              when(last_work_at),
              String(files.length),
              glimpse(title),
            ]),
          ]),
  });

  addCommand(program, readObservations, {
    positional: ["session_id"],
    short: { limit: "n" },
    show: ({ observations, offset, total }) =>
      [
        ...observations.map(({ created_at, kind, body }) =>
          `${created_at.slice(0, 19)}Z  ${kind}\n${body.replace(/^(?=.)/gm, "  ")}`.trimEnd(),
        ),
        offset + observations.length < total
          ? `${total - offset - observations.length} more: add --offset ${offset + observations.length}.`
          : `${plural(total, "event")} in all.`,
      ].join("\n"),
  });

  addCommand(program, rename, { show: ({ from, to }) => `${from} is now ${to}.` });

  addCommand(program, joinProject, {
    positional: ["name"],
    show: ({ project, directory, directories, merges, joined, shared_with }) =>
      joined
        ? `${directory} is part of ${project}.`
        : [
            `Agents in ${directory} would read and write the pages and notes of ${project} (${directories.join(", ")}).`,
            ...(merges ? [`All that ${merges} holds would move there. This cannot be undone.`] : []),
            ...wouldShare(shared_with),
            CONFIRM,
          ].join("\n"),
  });

  addCommand(program, move, {
    positional: ["id"],
    show({ session, from, to, moved, shared_with }) {
      const what = `${shortId(session.id)} ("${glimpse(session.title)}") from ${from} to ${to}.`;
      return moved ? `Moved ${what}` : [`Would move ${what}`, ...wouldShare(shared_with), CONFIRM].join("\n");
    },
  });

  addCommand(program, finalizeSession, {
    show: ({ project, finalized }) =>
      finalized.length === 0
        ? `No such session is open in ${project}. \`--agent\` or \`--session-id\` chooses another.`
        : `Ended ${plural(finalized.length, "session")}: ${finalized.map(shortId).join(", ")}.`,
  });

  addCommand(program, auditContamination, {
    show: ({ findings }) =>
      findings.map(explain).join("\n") || "No session, directory or handoff is in the wrong project.",
  });
}
