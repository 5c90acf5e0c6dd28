import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import { dependencies } from "../package.json";

/** Each platform that is released, and the npm package that holds Bun for it. */
export const RUNTIMES = {
  "linux-x64": "bun-linux-x64",
  "linux-arm64": "bun-linux-aarch64",
  "darwin-x64": "bun-darwin-x64",
  "darwin-arm64": "bun-darwin-aarch64",
  "windows-x64": "bun-windows-x64",
} as const;

export type Platform = keyof typeof RUNTIMES;

export const suffixOf = (platform: Platform): string => (platform.startsWith("windows") ? ".exe" : "");

/** From npm and not through Bun's own download, so that a registry mirror is all that a build needs. */
export async function fetchRuntime(platform: Platform): Promise<string> {
  const folder = join(import.meta.dir, "../node_modules/.cache/runtimes", `${platform}-${dependencies.bun}`);
  const runtime = join(folder, "package/bin", `bun${suffixOf(platform)}`);
  if (existsSync(runtime)) return runtime;
  mkdirSync(folder, { recursive: true });
  const tarball = await $`npm pack --silent @oven/${RUNTIMES[platform]}@${dependencies.bun}`.cwd(folder).text();
  await new Bun.Archive(await Bun.file(join(folder, tarball.trim())).bytes()).extract(folder);
  return runtime;
}

export async function crossCompile(platform: Platform, executable: string): Promise<void> {
  // Only a build for this very platform can be machine code.
  const isOwn = platform === `${process.platform}-${process.arch}`;
  const flags = isOwn ? [] : [`--target=bun-${platform}`, `--compile-executable-path=${await fetchRuntime(platform)}`];
  await $`${process.execPath} ${join(import.meta.dir, "compile.ts")} ${executable} ${flags}`;
}
