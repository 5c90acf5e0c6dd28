// Prints Markdown, as docs/benchmarks.md holds it.
import type { Measured } from "./measure.ts";

export const figure = (value: number): string =>
  value >= 100 || Number.isInteger(value) ? value.toFixed(0) : value.toFixed(value >= 10 ? 1 : 2);

export function printTable(heading: string[], rows: string[][]): void {
  const rule = heading.map((_, column) => (column === 0 ? "---" : "--:"));
  console.log(`${[heading, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`);
}

export function printTimes(title: string, sizes: string[], { nodeMs, emptyMs, results }: Measured): void {
  console.log(`1.00 is ${figure(nodeMs)} ms, after ${figure(emptyMs)} ms for an empty process.\n`);
  printTable(
    [title, ...sizes, `${sizes.at(-1)}, ms`, "Target"],
    results.map(({ row: { name, target }, ms, ratios }) => [
      name,
      ...[...ratios, ms.at(-1) ?? 0].map(figure),
      target ? `${target}${(ratios.at(-1) ?? 0) > target ? ", missed" : ""}` : "",
    ]),
  );
}
