import type { Command } from "commander";
import type { Host } from "../../host/host.ts";
import type { FileChange } from "../../install/change-file.ts";
import { doctor } from "../../operations/doctor/index.ts";
import { importTranscripts } from "../../operations/import/transcripts.ts";
import {
  type Installation,
  installHooks,
  installInstructions,
  installMcp,
  setUp,
} from "../../operations/setup/install.ts";
import { uninstallAll } from "../../operations/setup/uninstall.ts";
import { addCommand, print, withContext } from "../command.ts";
import { columns } from "../format.ts";
import { importSummary } from "./capture.ts";
import { addRunCommand } from "./run.ts";

const PREVIEW = "Nothing has been written. Run this again with --apply to make these changes.";
const DONE = { create: "Created", update: "Updated", delete: "Deleted", none: "Already up to date:" };
const PLANNED = { create: "create", update: "update", delete: "delete", none: "up to date" };
const MARKS = { ok: "✓", note: "·", problem: "✗" };

const lines = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n");
const failed = <Result extends { changes: FileChange[] }>({ changes }: Result): boolean =>
  changes.some(({ error }) => error);
const isPending = ({ action }: FileChange): boolean => action !== "none";
const isInteractive = (): boolean => Boolean(process.stdin.isTTY && process.stdout.isTTY);

function showChange({ file, action, diff, backup, error }: FileChange, applied: boolean): string {
  if (error) return error;
  if (diff && !applied) return diff;
  return `${DONE[action]} ${file}${backup ? ` (backup: ${backup})` : ""}`;
}

const showInstallation = ({ applied, changes, executable, notes }: Installation): string =>
  lines(
    ...changes.map((change) => showChange(change, applied)),
    !applied && executable && changes.some(isPending) && `Agents will call a copy of this program: ${executable}`,
    ...notes,
    !applied && changes.some(isPending) && PREVIEW,
  );

/** The diffs of several agents would scroll the question out of sight, so a terminal gets the list of files. */
function showSetup(result: Installation): string {
  const found = `Found ${new Intl.ListFormat("en").format(result.agents)}.`;
  if (result.applied)
    return lines(
      found,
      showInstallation(result),
      !isInteractive() && "To read your past sessions: ai-memory import --all",
    );
  if (!isInteractive()) return lines(found, showInstallation(result));
  const rows = result.changes.map(({ action, file, error }) => [
    `  ${error ? "skip" : PLANNED[action]}`,
    error ?? file,
  ]);
  return lines(`${found} To give them the hooks and the MCP server:`, columns(rows));
}

async function finishSetup(host: Host, plan: Installation, agent: string[]): Promise<void> {
  if (!isInteractive() || !plan.changes.some(isPending)) return;
  const { confirm, select } = await import("@clack/prompts");
  if (!plan.applied) {
    const message = "Make these changes? Each file is backed up, and `ai-memory uninstall` undoes them.";
    const ask = () => select({ message, options: ["Yes", "Show the diffs", "No"].map((value) => ({ value })) });
    let answer = await ask();
    for (; answer === "Show the diffs"; answer = await ask()) print(lines(...plan.changes.map(({ diff }) => diff)));
    if (answer !== "Yes") return;
    const result = await setUp.runOn(host, { agent, apply: true });
    print(showInstallation(result));
    if (failed(result)) process.exitCode = 1;
  }
  if ((await confirm({ message: "Read your past sessions, so that memory starts full?" })) !== true) return;
  const imported = await withContext(host, false, (context) =>
    importTranscripts.run(context, { files: [], all: true }),
  );
  print(importSummary(imported));
}

export function addInstallCommands(program: Command): void {
  addCommand(program, setUp, {
    show: showSetup,
    failed,
    followUp: (host, plan, { agent }) => finishSetup(host, plan, agent),
  });

  addCommand(program, doctor, {
    show: ({ findings }) =>
      columns(
        findings.flatMap(({ level, subject, message, fix }) => [
          [MARKS[level], subject, message],
          ...(fix ? [["", "", `→ ${fix}`]] : []),
        ]),
      ),
    failed: ({ healthy }) => !healthy,
  });

  addCommand(program, installHooks, { show: showInstallation, failed });
  addCommand(program, installMcp, { show: showInstallation, failed });
  addCommand(program, installInstructions, { show: showInstallation, failed });

  addRunCommand(program);

  addCommand(program, uninstallAll, {
    show: ({ applied, changes, data_dir, purged }) =>
      lines(
        ...changes.map((change) => showChange(change, applied)),
        changes.length === 0 && "No agent has anything of ours to remove.",
        purged
          ? `${applied ? "Deleted" : "This deletes, for good,"} the memory in ${data_dir}.`
          : `The memory stays in ${data_dir}.`,
        !applied && (purged || changes.some(isPending)) && PREVIEW,
      ),
    failed,
  });
}
