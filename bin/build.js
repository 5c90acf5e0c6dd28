// Runs on Node, before there is an executable: finds the Bun that npm installed and compiles with it.
// This folder is JavaScript because Node runs no TypeScript from inside node_modules.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

export const packageRoot = dirname(import.meta.dirname);
export const executableName = process.platform === "win32" ? "ai-memory.exe" : "ai-memory";

/** Bun's install script moves the binary into the `bun` package. Without scripts it stays in a platform package. */
export function findBun() {
  const bunPackage = dirname(createRequire(import.meta.url).resolve("bun/package.json"));
  const candidates = [join(bunPackage, "bin", "bun.exe")];
  for (const scope of [join(bunPackage, "node_modules", "@oven"), join(bunPackage, "..", "@oven")]) {
    for (const name of existsSync(scope) ? readdirSync(scope) : []) {
      candidates.push(join(scope, name, "bin", process.platform === "win32" ? "bun.exe" : "bun"));
    }
  }
  const bun = candidates.find((path) => spawnSync(path, ["--version"], { cwd: packageRoot }).status === 0);
  if (!bun) throw new Error("npm installed no Bun for this platform. Install again, without --omit=optional.");
  return bun;
}

/** @param {string} executable */
export function isCurrent(executable) {
  if (!existsSync(executable)) return false;
  const sources = readdirSync(join(packageRoot, "src"), { recursive: true }).map((name) => join("src", String(name)));
  const builtAt = statSync(executable).mtimeMs;
  return ["package.json", "scripts/compile.ts", ...sources].every(
    (name) => statSync(join(packageRoot, name)).mtimeMs <= builtAt,
  );
}

/**
 * Bun runs in the package's own folder, so the user's `bunfig.toml` and `.env` are never loaded.
 * @param {string} executable
 * @param {string[]} [flags] for `bun build`
 */
export function compile(executable, flags = []) {
  const { status } = spawnSync(findBun(), ["scripts/compile.ts", executable, ...flags], {
    cwd: packageRoot,
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) throw new Error(`Could not compile ${executable}.`);
}
