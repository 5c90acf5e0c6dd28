import type { Command } from "commander";
import { backup, restore } from "../../operations/backup.ts";
import { addCommand } from "../command.ts";
import { megabytes } from "../format.ts";

export function addBackupCommands(program: Command): void {
  addCommand(program, backup, {
    short: { to: "o" },
    show: ({ path, bytes }) => `Saved ${path} (${megabytes(bytes)}).`,
  });
  addCommand(program, restore, {
    short: { from: "i" },
    show: ({ made_at, replaced }) =>
      `Restored the backup of ${made_at}.${replaced ? `\nWhat it replaced is in ${replaced}.` : ""}`,
  });
}
