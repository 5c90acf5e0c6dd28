// Holds the source to the table of folders in docs/architecture.md: each imports only from those after it.
import { dirname, join, relative, sep } from "node:path";

const root = join(import.meta.dir, "..");
const manual = await Bun.file(join(root, "docs/architecture.md")).text();
const folders = [...manual.matchAll(/^\| (`.+?) \|/gm)].flatMap(([, cell = ""]) => cell.match(/\w+/g) ?? []);
const layers = ["main.ts", ...folders];
const layerOf = (path: string): string => relative("src", path).split(sep)[0] ?? "";

const faults: string[] = [];
for (const path of new Bun.Glob("src/**/*.{ts,tsx}").scanSync(root)) {
  const own = layers.indexOf(layerOf(path));
  if (own < 0) faults.push(`${path} is in a folder that docs/architecture.md does not list.`);
  // Bun's own scanner passes over imports of types, which tie folders together just as much.
  for (const [, target = ""] of (await Bun.file(join(root, path)).text()).matchAll(/(?:from |import\()"(\.[^"]+)"/g)) {
    const other = layers.indexOf(layerOf(join(dirname(path), target)));
    if (other >= 0 && other < own) faults.push(`${path} imports ${target}, which is above it.`);
  }
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
