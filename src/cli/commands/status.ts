import type { Command } from "commander";
import { plural } from "../../events/wording.ts";
import { status } from "../../operations/status.ts";
import { addCommand } from "../command.ts";
import { columns, megabytes, when } from "../format.ts";
import { describeProvider } from "./models.ts";

export function addStatusCommand(program: Command): void {
  addCommand(program, status, {
    show: ({
      version,
      data_dir,
      database_bytes,
      project,
      sharing,
      capture,
      counts,
      agents,
      providers,
      ignored_settings,
      problems,
    }) =>
      columns([
        ["ai-memory", version],
        ["Data", `${data_dir} (${megabytes(database_bytes)})`],
        ["Project", project ?? "nothing recorded in this directory yet"],
        ...(sharing
          ? [
              [
                "Shared with",
                sharing.server + (sharing.waiting ? `, ${plural(sharing.waiting, "change")} waiting` : ""),
              ],
            ]
          : []),
        ...(capture === "paused" ? [["Capture", "paused. `ai-memory resume` ends that"]] : []),
        ...(capture === "off" ? [["Capture", "off in this directory"]] : []),
        [
          "Stored",
          [
            plural(counts.projects, "project"),
            plural(counts.sessions, "session"),
            plural(counts.observations, "event"),
            plural(counts.notes, "note"),
          ].join(", "),
        ],
        ...agents.map(({ agent, sessions, last_work_at: at }) => [
          agent,
          plural(sessions, "session") + (at ? `, last worked ${when(at)}` : ""),
        ]),
        ["LLM", describeProvider(providers.llm)],
        ["Embeddings", describeProvider(providers.embedding)],
        ...(ignored_settings.length > 0 ? [["Ignored", `in config.toml: ${ignored_settings.join(", ")}`]] : []),
        ...problems.map(({ at, count, message }) => [
          "Problem",
          `${message} (${plural(count, "time")}, last ${when(at)})`,
        ]),
      ]),
  });
}
