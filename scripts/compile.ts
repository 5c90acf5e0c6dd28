// Usage: bun scripts/compile.ts <executable> [flags for `bun build`]
import { mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

const FLAGS = [
  "--compile",
  // A hook loads only its own chunk, already as bytecode.
  "--bytecode",
  "--format=esm",
  "--splitting",
  "--minify",
  // Most runs are over before compiling their code to machine code could pay. What stays hot is still compiled.
  "--compile-jit-policy=10",
  // The working directory is the user's repository, and a bunfig.toml there could run code.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  // Nothing is ever installed at run time. And only with some such flag does Bun start in a deleted directory.
  "--compile-exec-argv=--no-install",
];

const [outfile = "dist/ai-memory", ...extraFlags] = process.argv.slice(2);
const executable = resolve(outfile);
mkdirSync(dirname(executable), { recursive: true });

// Built aside and renamed, so that nobody ever starts half an executable.
const workshop = mkdtempSync(join(dirname(executable), ".compile-"));
try {
  const draft = join(workshop, basename(executable));
  const entry = join(import.meta.dir, "../src/main.ts");
  const { success } = Bun.spawnSync([process.execPath, "build", ...FLAGS, ...extraFlags, entry, "--outfile", draft], {
    cwd: workshop,
    stdout: "ignore",
    stderr: "inherit",
  });
  if (success) renameSync(draft, executable);
  else process.exitCode = 1;
} finally {
  rmSync(workshop, { recursive: true, force: true });
}
