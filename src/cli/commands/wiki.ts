import type { Command } from "commander";
import { shortId } from "../../events/ids.ts";
import { plural } from "../../events/wording.ts";
import { listCheckpoints, restorePage } from "../../operations/pages/history.ts";
import { listRecentPages, readPage } from "../../operations/pages/read.ts";
import { reindex } from "../../operations/pages/reindex.ts";
import { forgetSweep, giveFeedback, lint } from "../../operations/pages/upkeep.ts";
import { deletePage, writePage } from "../../operations/pages/write.ts";
import type { Writer } from "../../store/page-tables.ts";
import type { Finding } from "../../wiki/lint.ts";
import { addCommand } from "../command.ts";
import { columns, when } from "../format.ts";

const who = ({ written_by, author }: { written_by: Writer; author: string }): string =>
  ({ person: author || "a person", agent: "an agent", model: "a model", sweep: "a sweep", extraction: "extraction" })[
    written_by
  ];

const showFinding = ({ severity, pages, message, detail }: Finding): string =>
  `${severity}: ${pages.join(", ")}: ${message}${detail ? ` (${detail})` : ""}`;

export function addWikiCommands(program: Command): void {
  addCommand(program, listRecentPages, {
    short: { limit: "n" },
    show: ({ hits }) =>
      columns(hits.map((hit) => [hit.path, when(hit.updated_at), hit.title])) ||
      "No pages yet. Each session leaves one, and `ai-memory write-page` adds your own.",
  });

  addCommand(program, readPage, {
    positional: ["query"],
    show: (page) =>
      `${page.path} · ${page.title} · by ${who(page)}, ${when(page.updated_at)}${page.expired ? " · expired" : ""}\n\n${page.body}`,
  });

  addCommand(program, writePage, {
    eitherWay: "path",
    short: { tags: "t" },
    spelled: { tags: "tag" },
    piped: "body",
    show: ({ path, conflict }) =>
      `Wrote ${path}.${conflict ? ` The page was changed on two sides, and both are kept: ${conflict.join(", ")}.` : ""}`,
  });

  addCommand(program, deletePage, {
    eitherWay: "path",
    show: ({ path, deleted }) =>
      deleted
        ? `Deleted ${path}. \`ai-memory restore-page\` brings it back.`
        : `There is no page ${path}. \`ai-memory pages\` lists them.`,
    failed: ({ deleted }) => !deleted,
  });

  addCommand(program, restorePage, {
    eitherWay: "path",
    show: ({ path, restored_from }) => `Restored ${path} from ${shortId(restored_from)}.`,
  });

  addCommand(program, listCheckpoints, {
    positional: ["path"],
    short: { limit: "n" },
    show: ({ checkpoints }) =>
      columns(
        checkpoints.map((row) => [
          shortId(row.id),
          when(row.created_at),
          `${row.deleted ? "deleted" : "written"} by ${who(row)}`,
          row.path,
        ]),
      ) || "No versions yet.",
  });

  addCommand(program, giveFeedback, {
    eitherWay: "path",
    show: ({ path, signal, routed_to_lint }) =>
      `Marked ${path} as ${signal.replace("_", " ")}.${routed_to_lint ? " `ai-memory lint` lists it until it changes." : ""}`,
  });

  addCommand(program, lint, {
    show: ({ findings, warnings = [] }) =>
      [findings.map(showFinding).join("\n") || "Nothing to fix.", ...warnings].join("\n"),
  });

  addCommand(program, forgetSweep, {
    show: ({ dry_run, evicted, expired, hard_deleted }) =>
      [
        ...evicted.map(({ path, age_days }) => `cold: ${path} (${plural(age_days, "day")} old)`),
        ...expired.map(({ path }) => `expired: ${path}`),
        `${dry_run ? "Would remove" : "Removed"} ${plural(evicted.length + expired.length, "page")}` +
          (hard_deleted > 0 ? `, and the history of ${plural(hard_deleted, "page")} swept long ago.` : "."),
      ].join("\n"),
  });

  addCommand(program, reindex, {
    show: ({ projects, pages, findings }) =>
      [`Indexed ${plural(pages, "page")} in ${plural(projects, "project")}.`, ...findings.map(showFinding)].join("\n"),
  });
}
