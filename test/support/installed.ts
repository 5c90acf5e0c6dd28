// A home as the installer meets it, and the installed hooks as an agent runs them.
import { lstatSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { World } from "./world.ts";

export const CLAUDE_SETTINGS = "../.claude/settings.json";
export const CODEX_HOOKS = "../.codex/hooks.json";

const worlds: World[] = [];

/** Each installation is a copy of the executable, and a run's worth of those would fill a small disk. */
export function removeExecutables() {
  for (const { dataDir } of worlds.splice(0))
    rmSync(join(dataDir, "bin"), { recursive: true, force: true, maxRetries: 10 });
}

/** Its PATH has git, but no Node and none of the developer's own agents. */
export function bareWorld(user?: string) {
  const world = new World(user);
  worlds.push(world);
  const tools = world.folder("tools");
  const git = Bun.which("git") as string;
  if (process.platform !== "win32") symlinkSync(git, join(tools, "git"));
  world.env.PATH = process.platform === "win32" ? [tools, dirname(git)].join(delimiter) : tools;
  return world;
}

export const read = (world: World, path: string) => readFileSync(join(world.project, path), "utf8");

export const readJson = (world: World, path: string) => Bun.JSONC.parse(read(world, path).replace(/^\ufeff/, ""));

/** Every file and folder under `root`, with each file's text, apart from backups and the data directory's tree. */
export function snapshot(world: World, root = world.home) {
  const dataTree = relative(world.home, world.dataDir).split(/[/\\]/)[0] as string;
  const names = readdirSync(root, { recursive: true, encoding: "utf8" }).filter(
    (name) => !name.startsWith(dataTree) && !/\.bak-\d+$/.test(name),
  );
  return Object.fromEntries(
    names.map((name) => [name, lstatSync(join(root, name)).isFile() ? readFileSync(join(root, name), "latin1") : null]),
  );
}

/** Runs the last hook that `file` has for `event`, exactly as it is written there. */
export function fire(world: World, file: string, event: string, fields: object) {
  const { command, args } = readJson(world, file).hooks[event].at(-1).hooks[0];
  const shell = process.platform === "win32" ? [Bun.which("powershell"), "-NoProfile", "-Command"] : ["/bin/sh", "-c"];
  const stdin = Buffer.from(JSON.stringify({ cwd: world.project, hook_event_name: event, ...fields }));
  const { success, stdout, stderr } = Bun.spawnSync(args ? [command, ...args] : [...shell, command], {
    cwd: world.project,
    env: world.env,
    stdin,
  });
  if (!success) throw new Error(`${command} failed: ${stderr}`);
  return JSON.parse(stdout.toString());
}
