import { clip, oneLine } from "../events/clip.ts";
import { ago } from "../events/wording.ts";

/** Rows as aligned columns. Wide characters count double, as a terminal shows them. */
export function columns(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => Bun.stringWidth(row[column] ?? ""))));
  const pad = (cell: string, column: number): string =>
    cell + " ".repeat((widths[column] ?? 0) - Bun.stringWidth(cell));
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

export const megabytes = (bytes: number): string => `${(Math.ceil(bytes / 1e5) / 10).toFixed(1)} MB`;

export const when = (time: string | null): string => (time ? ago(Date.parse(time), Date.now()) : "never");

const CELL_MAX_BYTES = 70;

/** Stored text, short enough for the last column of a table. */
export const glimpse = (text: string): string => clip(oneLine(text), CELL_MAX_BYTES);
