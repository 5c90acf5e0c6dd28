// Usage: bun scripts/compile.ts <executable> [--bytecode] [flags for `bun build`]
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

const MAIN = join(import.meta.dir, "../src/main.ts");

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

const MACHINE_CODE_FLAGS = ["--aot"];

/** A hook that only records is over before a compiler at run time could pay. Anything else calls `allowCompiling`. */
const BYTECODE_FLAGS = ["--bytecode", "--compile-jit-policy=1000"];

/**
 * Code that a hook shares with other commands would be split into dozens of chunks, and each costs it time to link.
 * So all that `main.ts` imports statically becomes one module first. The rest keeps its own copy of what it shares.
 */
async function bundleHook(outdir: string): Promise<string> {
  const keepApart: Bun.BunPlugin = {
    name: "keep-apart",
    setup(build) {
      // The umask is the one piece of state that both sides must see.
      build.onResolve({ filter: /^\./ }, ({ kind, path, importer }) =>
        kind === "dynamic-import" || path.endsWith("/umask.ts")
          ? { path: resolve(dirname(importer), path), external: true }
          : undefined,
      );
    },
  };
  await Bun.build({ entrypoints: [MAIN], outdir, target: "bun", plugins: [keepApart] });
  return join(outdir, "main.js");
}

/** Runs one tool hook, so that the next build can put the bytecode that hooks use on as few pages as possible. */
function recordOrder(draft: string, home: string): string[] {
  const order = join(home, "order");
  mkdirSync(join(home, ".git"));
  const call = { tool_name: "Bash", tool_input: { command: "npm test" }, tool_response: { stdout: "✓ 1 passed\n" } };
  Bun.spawnSync([draft, "hook", "--event", "post-tool-use", "--agent", "claude-code"], {
    cwd: home,
    env: {
      AI_MEMORY_DATA_DIR: join(home, "data"),
      HOME: home,
      USERPROFILE: home,
      SystemRoot: process.env.SystemRoot,
      BUN_BYTECODE_ORDER_OUT: order,
    },
    stdin: Buffer.from(JSON.stringify({ session_id: "order", cwd: home, ...call })),
  });
  return existsSync(order) ? [`--bytecode-order=${order}`] : [];
}

const [outfile = "dist/ai-memory", ...extraFlags] = process.argv.slice(2);
const isForAnotherPlatform = extraFlags.some((flag) => flag.startsWith("--target"));
/** Bun's compiler to machine code is experimental, so it is used only where the tests have passed on its output. */
const isMachineCode =
  process.platform === "linux" && process.arch === "x64" && !isForAnotherPlatform && !extraFlags.includes("--bytecode");

// Built aside and renamed, so that nobody ever starts half an executable.
const executable = resolve(outfile);
mkdirSync(dirname(executable), { recursive: true });
const workshop = mkdtempSync(join(dirname(executable), ".compile-"));
const draft = join(workshop, basename(executable));

/** The compiler's warnings are advice on speed, which only someone who passes `--explain` is after. */
function build(entry: string, flags: string[], output = draft): boolean {
  const command = [process.execPath, "build", ...FLAGS, ...flags, ...extraFlags, entry, "--outfile", output];
  const { success, stdout, stderr } = Bun.spawnSync(command, { cwd: workshop });
  if (!success || extraFlags.some((flag) => flag.startsWith("--explain"))) console.error(`${stderr}${stdout}`);
  return success;
}

function buildMachineCode(): boolean {
  const output = join(workshop, "machine-code", basename(executable));
  const success = build(MAIN, MACHINE_CODE_FLAGS, output);
  // As the compiler writes it, Linux caches the file in small pieces, and each run is slower to map them than a copy's.
  if (success) copyFileSync(output, draft);
  else console.error("Bun could not compile to machine code. Building with bytecode, which runs more slowly.");
  return success;
}

async function buildBytecode(): Promise<boolean> {
  const entry = await bundleHook(workshop);
  if (!build(entry, BYTECODE_FLAGS)) return false;
  return isForAnotherPlatform || build(entry, [...BYTECODE_FLAGS, ...recordOrder(draft, workshop)]);
}

try {
  if ((isMachineCode && buildMachineCode()) || (await buildBytecode())) renameSync(draft, executable);
  else process.exitCode = 1;
} finally {
  rmSync(workshop, { recursive: true, force: true });
}
