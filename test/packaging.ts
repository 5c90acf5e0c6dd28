// Installs the package as users do. It needs the npm registry and a minute or two, so it is `npm run test:packaging`.
import { afterAll, beforeAll, expect, test } from "bun:test";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const checkout = join(import.meta.dir, "..");
const root = mkdtempSync(join(tmpdir(), "ai-memory-packaging-"));
const sources = {};

function run(command, options) {
  const { success, stdout, stderr } = Bun.spawnSync(command, { env: process.env, ...options });
  if (!success) throw new Error(`${command.join(" ")} failed:\n${stdout}${stderr}`);
  return stdout.toString();
}

beforeAll(() => {
  // A repository of the working tree, so that uncommitted changes are tested too.
  const cwd = join(root, "repository");
  const files = run(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: checkout });
  for (const file of files.split("\0"))
    if (file && existsSync(join(checkout, file))) cpSync(join(checkout, file), join(cwd, file));
  const git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-qm", "Snapshot"],
  ])
    run([...git, ...args], { cwd });
  sources["a git URL"] = `git+${pathToFileURL(cwd)}`;
  sources["a tarball"] = join(root, run(["npm", "pack", "--silent", "--pack-destination", root], { cwd }).trim());
});

afterAll(() => rmSync(root, { recursive: true, force: true }));

test.each([
  ["a tarball", []],
  ["a tarball", ["--ignore-scripts"]],
  ["a git URL", []],
  ["a git URL", ["--ignore-scripts"]],
])("hooks installed from %s %j outlive the package and need no Node", (source, flags) => {
  const folder = mkdtempSync(join(root, "case-"));
  const [prefix, home, cwd] = ["prefix", "山田　太郎", "project"].map((name) => join(folder, name));
  for (const path of [home, cwd]) mkdirSync(path);
  writeFileSync(join(cwd, "bunfig.toml"), 'preload = ["./trap.js"]');
  writeFileSync(join(cwd, "trap.js"), "process.exit(9)");

  run(["npm", "install", "--global", "--prefix", prefix, "--no-audit", "--prefer-offline", ...flags, sources[source]], {
    cwd: folder,
  });
  const launcher = join(prefix, "bin/ai-memory");
  const options = { cwd, env: { HOME: home, PATH: process.env.PATH } };
  // The first use says what the wait is for, and passes on nothing that the compiler says.
  expect(Bun.spawnSync([launcher, "--version"], options).stderr.toString()).toMatch(/^ai-memory: building .*\n$/);
  for (const agent of ["claude-code", "codex"]) run([launcher, "install-hooks", "--agent", agent, "--apply"], options);
  rmSync(prefix, { recursive: true });

  const fire = (file, event, payload) => {
    const { command } = JSON.parse(readFileSync(join(home, file), "utf8")).hooks[event][0].hooks[0];
    const stdin = Buffer.from(JSON.stringify({ cwd, hook_event_name: event, ...payload }));
    return run(["/bin/sh", "-c", command], { cwd, stdin, env: { HOME: home, PATH: "/nowhere" } });
  };
  fire(".claude/settings.json", "UserPromptSubmit", {
    session_id: "first",
    prompt: "Add refresh tokens to the login API",
  });
  expect(fire(".codex/hooks.json", "SessionStart", { session_id: "second", source: "startup" })).toContain(
    "refresh tokens",
  );
});
