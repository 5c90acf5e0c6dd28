// Usage: bun scripts/compile.ts <executable> [flags for `bun build`]
import { mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

const FLAGS = [
  "--compile",
  // A hook loads only its own chunk.
  "--format=esm",
  "--splitting",
  "--minify",
  // Leaves out the parts of Bun that the program never calls, which are nearly half of it.
  "--trim",
  // The working directory is the user's repository, and a bunfig.toml there could run code.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  // Nothing is ever installed at run time. And only with some such flag does Bun start in a deleted directory.
  "--compile-exec-argv=--no-install",
];

/** Most runs are over before turning bytecode into machine code could pay, so that waits ten times as long. */
const BYTECODE_FLAGS = ["--bytecode", "--compile-jit-policy=10"];

const [outfile = "dist/ai-memory", ...extraFlags] = process.argv.slice(2);
// `--aot` is quicker still, and cannot build for another platform. docs/benchmarks.md compares the two.
const flags = [...FLAGS, ...(extraFlags.includes("--aot") ? [] : BYTECODE_FLAGS), ...extraFlags];
const executable = resolve(outfile);
mkdirSync(dirname(executable), { recursive: true });

// Built aside and renamed, so that nobody ever starts half an executable.
const workshop = mkdtempSync(join(dirname(executable), ".compile-"));
try {
  const draft = join(workshop, basename(executable));
  const entry = join(import.meta.dir, "../src/main.ts");
  const { success } = Bun.spawnSync([process.execPath, "build", ...flags, entry, "--outfile", draft], {
    cwd: workshop,
    stdout: "ignore",
    stderr: "inherit",
  });
  if (success) renameSync(draft, executable);
  else process.exitCode = 1;
} finally {
  rmSync(workshop, { recursive: true, force: true });
}
