import { afterEach, describe, expect, test } from "bun:test";
import * as fs from "node:fs";
import { join } from "node:path";
import {
  bareWorld,
  CLAUDE_SETTINGS,
  CODEX_HOOKS,
  fire,
  read,
  readJson,
  removeExecutables,
  snapshot,
} from "./support/installed.ts";
import { serve } from "./support/server.ts";
import { EXECUTABLE, World } from "./support/world.ts";

afterEach(removeExecutables);

const onPosix = test.skipIf(process.platform === "win32");
const THEIRS = { matcher: "Bash", hooks: [{ type: "command", command: "~/bin/notify" }] };
const SETTINGS = `\ufeff{\r\n\t// mine\r\n\t"autoMemoryEnabled": true,\r\n\t"hooks": {\r\n\t\t"Stop": [${JSON.stringify(THEIRS)}],\r\n\t\t"SessionEnd": []\r\n\t} // end\r\n}`;
const backupsIn = (world, folder) => fs.readdirSync(join(world.home, folder)).filter((name) => name.includes(".bak-"));
const installed = (world) => join(world.dataDir, "bin", process.platform === "win32" ? "ai-memory.exe" : "ai-memory");

describe("install-hooks", () => {
  test("--server-url shares through the hooks, holds no token, and outlasts setup until it is left out", async () => {
    await using server = await serve();
    const { token } = server.user("ann");
    const world = bareWorld();
    const env = { AI_MEMORY_AUTH_TOKEN: token };
    const install = (...flags: string[]) => world.run(["install-hooks", "--apply", ...flags], { env });
    expect(install("--server-url", "example").stderr).toContain("https://");
    expect(install("--server-url", server.url.replace("//", `//ann:${token}@`)).stdout).toContain("ai-memory connect");
    world.ok(["setup", "--agent", "claude-code", "--apply"]);
    expect(read(world, CLAUDE_SETTINGS)).toContain(server.url);
    expect(read(world, CLAUDE_SETTINGS)).not.toContain(token);
    expect(world.filesHolding(token)).toEqual([]);
    expect(world.run(["doctor"]).stdout).not.toContain("install-hooks");

    fire(world, CLAUDE_SETTINGS, "UserPromptSubmit", { session_id: "one", prompt: "Fix the cart." });
    world.ok(["sync"], { env });
    expect(server.world.sql("select body from events")).toEqual([{ body: expect.stringContaining("Fix the cart") }]);
    expect(world.ok(["disconnect"])).toContain("will share it again");

    world.write(CLAUDE_SETTINGS, "{}");
    expect(world.run(["doctor"]).stdout).toContain(`--server-url ${server.url}`);
    world.ok(["setup", "--agent", "claude-code", "--apply"]);
    expect(read(world, CLAUDE_SETTINGS)).not.toContain("--server-url");
    install("--server-url", server.url);
    install();
    expect(read(world, CLAUDE_SETTINGS)).not.toContain("--server-url");
  });

  test("prints a diff without the user's keys, and writes nothing until --apply", () => {
    const world = bareWorld();
    const key = `sk-ant-api03-${"aB3x".repeat(20)}`;
    world.write(CLAUDE_SETTINGS, `{\n  "env": { "ANTHROPIC_API_KEY": "${key}" }\n}\n`);
    const before = snapshot(world);
    const preview = world.ok(["install-hooks", "--agent", "claude-code"]);
    expect(preview).toMatch(/^\+.*"SessionStart"/m);
    expect(preview).not.toContain(key);
    expect(snapshot(world)).toEqual(before);
    expect(fs.existsSync(world.dataDir)).toBe(false);
  });

  test("installing twice and uninstalling, over settings with other hooks, gives back the original bytes", () => {
    const world = bareWorld();
    world.write(CLAUDE_SETTINGS, SETTINGS);
    const before = snapshot(world);
    world.ok(["install-hooks", "--apply"]);
    const once = read(world, CLAUDE_SETTINGS);
    expect(readJson(world, CLAUDE_SETTINGS)).toMatchObject({ autoMemoryEnabled: true, hooks: { Stop: [THEIRS, {}] } });
    expect(once).not.toMatch(/[^\r]\n/);

    expect(world.ok(["install-hooks", "--apply"])).toStartWith("Already up to date");
    expect(read(world, CLAUDE_SETTINGS)).toBe(once);
    expect(backupsIn(world, ".claude").map((name) => read(world, `../.claude/${name}`))).toEqual([SETTINGS]);

    world.ok(["uninstall"]);
    expect(read(world, CLAUDE_SETTINGS)).toBe(once);
    world.ok(["uninstall", "--apply"]);
    expect(snapshot(world)).toEqual(before);
    expect(fs.existsSync(installed(world))).toBe(false);
  });

  test.each([undefined, "", "{}", '{"hooks":{}}\n'])("uninstall restores a file that was %j", (text) => {
    const world = bareWorld();
    if (text !== undefined) world.write(CODEX_HOOKS, text);
    const before = snapshot(world);
    expect(world.ok(["install-hooks", "--agent", "codex", "--apply"])).toContain("until you trust it");
    expect(Object.keys(readJson(world, CODEX_HOOKS))).toEqual(["hooks"]);
    expect(fs.existsSync(join(world.home, ".codex/config.toml"))).toBe(false);
    world.ok(["uninstall", "--apply"]);
    expect(snapshot(world)).toEqual(before);
  });

  onPosix("a linked settings file stays a link, and it and its backup keep their mode", () => {
    const world = bareWorld();
    const real = world.write("../dotfiles/claude.json", "{}\n");
    const link = join(world.folder(".claude"), "settings.json");
    fs.chmodSync(real, 0o664);
    fs.symlinkSync("../dotfiles/claude.json", link);
    world.ok(["install-hooks", "--apply"]);
    expect(fs.lstatSync(link).isSymbolicLink()).toBe(true);
    expect(fs.readFileSync(real, "utf8")).toContain("SessionStart");
    const backup = join(world.home, ".claude", backupsIn(world, ".claude")[0]);
    expect([real, backup].map((path) => fs.lstatSync(path).mode)).toEqual([0o100664, 0o100664]);
    expect(fs.readdirSync(join(world.home, "dotfiles"))).toEqual(["claude.json"]);
  });

  test.each([
    ["a missing brace", '{\n"a": 1', "not valid JSON (line 2"],
    ["UTF-16", Buffer.from("\ufeff{}", "utf16le"), "not UTF-8"],
    ["endless nesting", "[".repeat(200_000), "nested too deeply"],
  ])("a file with %s is left alone", (_, contents, cause) => {
    const world = bareWorld();
    const file = world.write(CLAUDE_SETTINGS, contents);
    const before = snapshot(world);
    const { code, stdout, stderr } = world.run(["install-hooks", "--apply"]);
    expect(code).toBe(1);
    expect(stdout + stderr).toContain(`${file} was left alone`);
    expect(stdout + stderr).toContain(cause);
    expect(snapshot(world)).toEqual(before);
    expect(backupsIn(world, ".claude")).toEqual([]);
  });

  test("follows CLAUDE_CONFIG_DIR, CODEX_HOME and --config-file, and uninstall finds them again without", () => {
    const world = bareWorld();
    const env = { CLAUDE_CONFIG_DIR: world.folder("c"), CODEX_HOME: world.folder("x") };
    const before = snapshot(world);
    world.ok(["setup", "--apply"], { env });
    world.ok(["install-hooks", "--config-file", "local.json", "--apply"]);
    const added = Object.keys(snapshot(world)).filter((name) => !(name in before));
    const expected = ["c/.claude.json", "c/settings.json", "project/local.json", "x/config.toml", "x/hooks.json"];
    expect(added.sort()).toEqual(expected.map((name) => join(name)));
    world.ok(["uninstall", "--apply"]);
    expect(snapshot(world)).toEqual(before);
  });

  test("a command that the user extended is kept, and so is their own hook that calls the executable", () => {
    const world = bareWorld();
    world.ok(["install-hooks", "--agent", "qwen-code", "--apply"]);
    const file = "../.qwen/settings.json";
    const settings = JSON.parse(read(world, file));
    const [ours] = settings.hooks.Stop[0].hooks;
    ours.command = `LANG=C ${ours.command}; notify-send done`;
    const theirs = { hooks: [{ type: "command", command: `${installed(world)} sync` }] };
    settings.hooks.SessionEnd.push(theirs);
    world.write(file, JSON.stringify(settings));
    world.ok(["setup", "--agent", "qwen-code", "--apply"]);
    expect(JSON.parse(read(world, file)).hooks).toEqual(settings.hooks);
    world.ok(["uninstall", "--apply"]);
    expect(JSON.parse(read(world, file))).toEqual({ hooks: { SessionEnd: [theirs] } });
  });

  test("the exact installed commands hand work over with no Node on PATH, from paths with spaces, quotes and Japanese", () => {
    const world = bareWorld("山田　O'Neil $x");
    const flags = ["--data-dir", join(world.home, "my memory"), "--apply"];
    for (const agent of ["claude-code", "codex"]) world.ok(["install-hooks", "--agent", agent, ...flags]);
    fire(world, CLAUDE_SETTINGS, "UserPromptSubmit", { session_id: "a", prompt: "ログインAPIにトークンを追加して" });
    const { hookSpecificOutput } = fire(world, CODEX_HOOKS, "SessionStart", { session_id: "b", source: "startup" });
    expect(hookSpecificOutput.additionalContext).toContain("ログインAPIにトークンを追加して");
    expect(fs.existsSync(world.dataDir)).toBe(false);
  });

  onPosix("a hook's command is one process, with no shell preamble", () => {
    const world = bareWorld();
    world.ok(["install-hooks", "--apply"]);
    const command = `${installed(world)} hook --event post-tool-use --agent claude-code`;
    expect(readJson(world, CLAUDE_SETTINGS).hooks.PostToolUse[0].hooks[0].command.replaceAll("'", "")).toBe(command);
    expect(fs.statSync(installed(world)).size).toBe(fs.statSync(EXECUTABLE).size);
  });

  test("a newer program refreshes the copy that hooks call, an older one does not, and the commands stay", () => {
    const world = bareWorld();
    world.ok(["install-hooks", "--apply"]);
    const settings = read(world, CLAUDE_SETTINGS);
    const sizeAfterRunningOver = (version) => {
      fs.writeFileSync(installed(world), "other");
      fs.writeFileSync(join(world.dataDir, "bin/ai-memory.version"), version);
      world.ok(["status"]);
      return fs.statSync(installed(world)).size;
    };
    expect(sizeAfterRunningOver("999.0.0")).toBe("other".length);
    expect(sizeAfterRunningOver("0.0.1")).toBe(fs.statSync(EXECUTABLE).size);
    expect(read(world, CLAUDE_SETTINGS)).toBe(settings);
  });
});

describe("install-mcp and install-instructions", () => {
  test("another program's server of the same name is neither replaced nor removed", () => {
    const world = bareWorld();
    const theirs = '[mcp_servers.ai-memory]\nurl = "http://127.0.0.1:49374/mcp"\n';
    world.write("../.codex/config.toml", theirs);
    expect(world.run(["install-mcp", "--client", "codex", "--apply"]).code).toBe(1);
    world.ok(["install-mcp", "--client", "codex", "--name", "memory", "--apply"]);
    const { memory } = Bun.TOML.parse(read(world, "../.codex/config.toml")).mcp_servers;
    expect(memory).toEqual({ command: installed(world), args: ["serve", "--transport", "stdio"] });
    world.ok(["uninstall", "--apply"]);
    expect(read(world, "../.codex/config.toml")).toBe(theirs);
  });

  test("instructions go into the user-wide files, and into a project's only when it is named", () => {
    const world = bareWorld();
    world.write("../.claude/CLAUDE.md", "Be brief.");
    const [before, project] = [snapshot(world), snapshot(world, world.project)];
    world.ok(["install-instructions", "--apply"]);
    expect(read(world, "../.claude/CLAUDE.md")).toMatch(/^Be brief\.\n\n<!-- ai-memory:start -->\n.*memory_query/s);
    expect(snapshot(world, world.project)).toEqual(project);

    world.ok(["install-instructions", "--target", "AGENTS.md", "--apply"]);
    const modeOf = (path) => fs.statSync(path).mode;
    expect(modeOf(join(world.project, "AGENTS.md"))).toBe(
      modeOf(world.write("../.claude/CLAUDE.md", read(world, "../.claude/CLAUDE.md"))),
    );
    world.ok(["uninstall", "--only", "instructions", "--apply"], { cwd: world.home });
    expect(snapshot(world)).toEqual(before);
  });
});

describe("uninstall", () => {
  test("keeps what the user has changed since, and the Rust program's hooks, even with its own record lost", () => {
    const world = bareWorld();
    world.ok(["install-hooks", "--apply"]);
    const rust = { hooks: [{ type: "command", command: "/usr/bin/ai-memory hook --event stop --agent claude-code" }] };
    const settings = readJson(world, CLAUDE_SETTINGS);
    settings.hooks.Stop = [THEIRS, ...settings.hooks.Stop, rust];
    world.write(CLAUDE_SETTINGS, JSON.stringify({ ...settings, model: "opus" }, null, 4));
    fs.rmSync(world.dataDir, { recursive: true });
    world.ok(["uninstall", "--apply"]);
    expect(read(world, CLAUDE_SETTINGS)).toBe(
      JSON.stringify({ hooks: { Stop: [THEIRS, rust] }, model: "opus" }, null, 4),
    );
  });

  test("takes back one agent or one part, and keeps the executable while a broken file still calls it", () => {
    const world = bareWorld();
    world.ok(["setup", "--agent", "claude", "--agent", "codex", "--apply"]);
    const filesOf = (flags) => world.json(["uninstall", ...flags, "--apply"]).changes.map(({ file }) => file);
    expect(filesOf(["--agent", "codex", "--only", "mcp"])).toEqual([join(world.home, ".codex/config.toml")]);
    world.write(CLAUDE_SETTINGS, `${read(world, CLAUDE_SETTINGS)},`);
    expect(world.run(["uninstall", "--apply", "--purge-data"]).code).toBe(1);
    expect(fs.existsSync(installed(world))).toBe(true);
  });

  test("keeps the memory unless it is told to purge, and then deletes only its own files", () => {
    const world = bareWorld();
    world.session().prompt("Add refresh tokens");
    world.ok(["uninstall", "--apply"]);
    world.ok(["uninstall", "--purge-data"]);
    expect(world.json(["status"]).counts.sessions).toBe(1);
    world.write(join(world.dataDir, "thesis.txt"), "mine");
    world.ok(["uninstall", "--purge-data", "--apply"]);
    expect(fs.readdirSync(world.dataDir)).toEqual(["thesis.txt"]);
  });
});

test("install-instructions --print gives only the passage, with no agent installed", () => {
  const world = new World();
  expect(world.ok(["install-instructions", "--print"])).toMatch(
    /^<!-- ai-memory:start -->\n.*memory_query.*<!-- ai-memory:end -->\n$/s,
  );
  expect(world.run(["install-instructions", "--print", "--apply"]).code).toBe(1);
});
