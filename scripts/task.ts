// Every npm script starts here, on Node, so that each works on a fresh clone.
import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { cpSync, existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { compile, executableName, findBun, isCurrent, packageRoot } from "../bin/build.js";

const executable = join(packageRoot, "dist", executableName);

function run(command: string, args: string[], options?: SpawnSyncOptions): void {
  const { status, error } = spawnSync(command, args, { cwd: packageRoot, stdio: "inherit", ...options });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

/** `folder` holds a package-lock.json. */
function install(folder: string): void {
  const cwd = join(packageRoot, folder);
  const receipt = join(cwd, "node_modules", ".package-lock.json");
  if (existsSync(receipt) && statSync(receipt).mtimeMs >= statSync(join(cwd, "package-lock.json")).mtimeMs) return;
  const npm = "npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error";
  run(npm, [], { cwd, shell: true, stdio: ["ignore", 2, 2] });
}

function build(): void {
  if (!isCurrent(executable)) compile(executable);
}

const runTool = (tool: string, args: string[]): void => run(process.execPath, [join("node_modules", tool), ...args]);

const tasks: Record<string, (args: string[]) => void> = {
  compile: (args) => compile(executable, args),
  start(args) {
    build();
    run(executable, args.length > 0 ? args : ["demo"], { cwd: process.env.INIT_CWD });
  },
  check() {
    runTool("@biomejs/biome/bin/biome", ["ci", "--error-on-warnings"]);
    runTool("typescript/bin/tsc", []);
    run(findBun(), ["scripts/check-imports.ts"]);
    run(findBun(), ["node_modules/knip/bin/knip-bun.js"]);
  },
  format() {
    run(findBun(), ["scripts/cli-reference.ts"]);
    runTool("@biomejs/biome/bin/biome", ["check", "--write"]);
  },
  test(args) {
    build();
    if (process.platform === "linux") install("test/rig");
    run(findBun(), ["test", "--timeout=60000", "--preload=./test/support/preload.ts", ...args]);
  },
  "test:agents"(args) {
    build();
    for (const folder of ["test/rig", "test/rig/more"]) install(folder);
    // A copy, because Node may live in the home directory, which the rig hides from the agents.
    cpSync(process.execPath, join(packageRoot, "test/rig/more/node_modules/.node/node"));
    run(findBun(), ["test", "./test/relay.ts", ...args]);
  },
  "test:packaging": (args) => run(findBun(), ["test", "--timeout=300000", "./test/packaging.ts", ...args]),
  "test:stress"(args) {
    build();
    run(findBun(), ["test", "--timeout=600000", "--preload=./test/support/preload.ts", "./test/stress.ts", ...args]);
  },
  "test:windows"() {
    if (process.platform !== "win32") return run(findBun(), ["test/windows/wine.ts"]);
    build();
    run(findBun(), ["test", "--timeout=120000", "./test/windows/journey.ts"]);
  },
  release: (args) => run(findBun(), ["scripts/release.ts", ...args]),
  bench(args) {
    build();
    run(findBun(), ["bench/main.ts", ...args]);
  },
};

const [name = "", ...args] = process.argv.slice(2);
const task = tasks[name];
if (!task) throw new Error(`Unknown task "${name}". There are: ${Object.keys(tasks).join(", ")}.`);
install(".");
task(args);
