#!/usr/bin/env node
// The npm entry point: compiles the executable on first use, then hands over to it.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { accessSync, constants, statSync } from "node:fs";
import { homedir, constants as system } from "node:os";
import { join } from "node:path";
import { compile, executableName, isCurrent, packageRoot } from "./build.js";

/** A package that root installed cannot hold the executable, so each user keeps one per installation. */
function buildFolder() {
  try {
    accessSync(packageRoot, constants.W_OK);
    return join(packageRoot, "dist");
  } catch {
    const cache = process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || join(homedir(), ".cache");
    const installation = `${packageRoot}:${statSync(join(packageRoot, "package.json")).ctimeMs}`;
    return join(cache, "ai-memory-ts-builds", createHash("sha256").update(installation).digest("hex").slice(0, 12));
  }
}

try {
  const executable = join(buildFolder(), executableName);
  if (!isCurrent(executable)) {
    console.error("ai-memory: building the executable. This happens once, and can take half a minute.");
    compile(executable);
  }
  const child = spawn(executable, process.argv.slice(2), { stdio: "inherit" });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    // On Windows the console has already told the child, and `kill` would end it at once.
    process.on(signal, () => process.platform !== "win32" && child.kill(signal));
  }
  await once(child, "spawn");
  child.on("exit", (code, signal) => process.exit(signal ? 128 + system.signals[signal] : code));
} catch (error) {
  console.error(`ai-memory: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
