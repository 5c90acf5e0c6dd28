// Usage: npm run release [-- platform ...]. Writes the executables and their SHA256SUMS to dist/release.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { crossCompile, type Platform, RUNTIMES, suffixOf } from "./cross-compile.ts";

const folder = join(import.meta.dir, "../dist/release");
const asked = process.argv.slice(2);
const platforms = (asked.length > 0 ? asked : Object.keys(RUNTIMES)).map((name) => {
  if (name in RUNTIMES) return name as Platform;
  throw new Error(`Unknown platform "${name}". There are: ${Object.keys(RUNTIMES).join(", ")}.`);
});

rmSync(folder, { recursive: true, force: true });
let sums = "";
for (const platform of platforms) {
  const name = `ai-memory-${platform}${suffixOf(platform)}`;
  await crossCompile(platform, join(folder, name));
  const line = `${Bun.SHA256.hash(await Bun.file(join(folder, name)).bytes(), "hex")}  ${name}`;
  console.log(line);
  sums += `${line}\n`;
}
await Bun.write(join(folder, "SHA256SUMS"), sums);
