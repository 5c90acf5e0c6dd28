// One user's whole time with the Windows executable. It runs on Windows or, through wine.ts, under Wine.
import { afterAll, expect, test } from "bun:test";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const built = join(import.meta.dir, "../../dist/ai-memory.exe");
const root = mkdtempSync(join(tmpdir(), "journey-"));
const home = join(root, "Users", "山田　太郎");
const project = join(home, "My Projects", "認証");
const bin = join(home, "AppData/Local/ai-memory-ts/bin");
const settings = join(home, ".claude/settings.json");
const SETTINGS = '\ufeff{\r\n\t"theme": "dark"\r\n}\r\n';
const { SystemRoot, ComSpec } = process.env;
const env = {
  SystemRoot,
  ComSpec,
  TEMP: root,
  USERPROFILE: home,
  LOCALAPPDATA: join(home, "AppData/Local"),
  APPDATA: join(home, "AppData/Roaming"),
};
const powershell = join(SystemRoot, "System32/WindowsPowerShell/v1.0/powershell.exe");
const underWine = existsSync(join(SystemRoot, "System32/winecfg.exe"));

function run(command, payload, options) {
  const stdin = Buffer.from(payload ? `\ufeff${JSON.stringify(payload)}\r\n` : "\r\n");
  const { success, stdout, stderr } = Bun.spawnSync(command, { cwd: project, env, stdin, ...options });
  if (!success) throw new Error(`${command.join(" ")} failed:\n${stdout}${stderr}`);
  return stdout.toString();
}

const readJson = (path) => JSON.parse(readFileSync(join(home, path), "utf8").replace(/^\ufeff/, ""));
const handlerOf = (path, event) => readJson(path).hooks[event][0].hooks[0];

function claude(event, payload) {
  const { command, args } = handlerOf(".claude/settings.json", event);
  return run([command, ...args], { hook_event_name: event, cwd: project, ...payload });
}

// Under Wine, Bun cannot remove a tree that has a folder named with a leading dot.
afterAll(() => Bun.spawnSync([ComSpec, "/d", "/c", "rmdir", "/s", "/q", root]));

test("setup connects the agents that it finds", () => {
  for (const folder of [project, join(home, ".claude"), join(home, ".codex"), join(home, ".factory")])
    mkdirSync(folder, { recursive: true });
  writeFileSync(settings, SETTINGS);
  run([built, "setup", "--apply"]);
  expect(handlerOf(".claude/settings.json", "Stop")).toMatchObject({
    command: join(bin, "ai-memory.exe"),
    args: ["hook", "--event", "stop", "--agent", "claude-code"],
  });
  expect(handlerOf(".codex/hooks.json", "Stop").command).toBe(
    `& '${join(bin, "ai-memory.exe")}' hook --event stop --agent codex`,
  );
});

test("the installed commands hand work over, however the project's path is spelled", () => {
  const spellings = [
    project.replace(/^./, (drive) => drive.toLowerCase()),
    project.replaceAll("\\", "/"),
    `\\\\?\\${project}`,
  ];
  claude("UserPromptSubmit", { session_id: "first", prompt: "ログインAPIにリフレッシュトークンを追加して" });
  const tool_input = { file_path: join(project, "src", "refresh.ts"), content: "" };
  claude("PostToolUse", { session_id: "first", tool_name: "Write", tool_use_id: "1", tool_input, tool_response: {} });

  for (const [index, cwd] of spellings.entries()) {
    const session = { session_id: `next-${index}`, cwd };
    const brief = JSON.parse(claude("SessionStart", { ...session, source: "startup" })).hookSpecificOutput
      .additionalContext;
    expect(brief).toContain("リフレッシュトークン");
    expect(brief).toContain("src/refresh.ts");
    claude("SessionEnd", { ...session, reason: "other" });
  }
});

test("Droid's command runs in cmd.exe", () => {
  const { command } = handlerOf(".factory/settings.json", "SessionStart");
  const payload = { session_id: "droid", cwd: project, source: "startup" };
  expect(run([ComSpec, "/d", "/s", "/c", `"${command}"`], payload, { windowsVerbatimArguments: true })).toContain(
    "src/refresh.ts",
  );
  const end = handlerOf(".factory/settings.json", "SessionEnd").command;
  run([ComSpec, "/d", "/s", "/c", `"${end}"`], payload, { windowsVerbatimArguments: true });
});

// Wine's PowerShell is an empty stand-in.
test.skipIf(underWine)("Codex's command runs in PowerShell", () => {
  const { command } = handlerOf(".codex/hooks.json", "SessionStart");
  const reply = run([powershell, "-NoProfile", "-Command", command], {
    session_id: "codex",
    cwd: project,
    source: "startup",
  });
  expect(reply).toContain("src/refresh.ts");
});

test("what was captured can be searched", () => {
  expect(run([built, "search", "リフレッシュ", "--json"])).toContain("ログインAPI");
});

test("run gives the brief to an agent behind an npm shim, and to no other batch file", () => {
  const npm = join(home, "AppData/Roaming/npm");
  mkdirSync(join(npm, "node_modules/qwen"), { recursive: true });
  copyFileSync(process.execPath, join(npm, "node.exe"));
  writeFileSync(join(npm, "node_modules/qwen/cli.js"), "console.log(JSON.stringify(process.argv.slice(2)));");
  const call = '"%_prog%"  "%dp0%\\node_modules\\qwen\\cli.js" %*';
  writeFileSync(join(npm, "qwen.cmd"), `@ECHO off\r\nSET dp0=%~dp0\r\nSET "_prog=node"\r\nendLocal & ${call}\r\n`);
  const words = 'say "50%" & %PATH%';
  const passed = JSON.parse(run([built, "run", "qwen", words], undefined, { env: { ...env, PATH: npm } }));
  expect(passed).toEqual(["--append-system-prompt", expect.stringContaining("リフレッシュトークン"), words]);

  writeFileSync(join(npm, "other.cmd"), "@echo %*");
  expect(() => run([built, "run", "--executable", join(npm, "other.cmd"), "qwen"])).toThrow("cannot take these");
});

test("an upgrade replaces the executable while the MCP server runs from it", async () => {
  const { command, args } = readJson(".claude.json").mcpServers["ai-memory"];
  await using server = Bun.spawn([command, ...args], { cwd: project, env, stdin: "pipe" });
  const replies = server.stdout.pipeThrough(new TextDecoderStream()).getReader();
  async function ask(id, method, params) {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    let reply = "";
    while (!reply.endsWith("\n")) reply += (await replies.read()).value ?? "\n";
    return reply;
  }
  await ask(1, "initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "test", version: "0" },
  });

  const [newer, tomorrow] = [join(root, "ai-memory.exe"), new Date(Date.now() + 86_400_000)];
  copyFileSync(built, newer);
  utimesSync(newer, tomorrow, tomorrow);
  run([newer, "status"]);

  expect(statSync(command).mtimeMs).toBeGreaterThan(Date.now());
  expect(await ask(2, "tools/call", { name: "memory_query", arguments: { query: "リフレッシュ" } })).toContain(
    "ログインAPI",
  );
  expect(claude("Stop", { session_id: "first", last_assistant_message: "Done." }).trim()).toBe("{}");
  await server.stdin.end();
  await server.exited;
});

test("uninstall gives the settings back and keeps the memory", () => {
  run([built, "uninstall", "--apply"]);
  expect(readFileSync(settings, "utf8")).toBe(SETTINGS);
  expect(readdirSync(join(home, ".codex"))).toEqual([]);
  expect(existsSync(join(bin, "ai-memory.exe"))).toBe(false);
  expect(run([built, "search", "リフレッシュ", "--json"])).toContain("ログインAPI");
});

test("--purge-data deletes a wiki that is a git repository", () => {
  const objects = join(bin, "../wiki/.git/objects/ab");
  mkdirSync(objects, { recursive: true });
  writeFileSync(join(objects, "cdef"), "", { mode: 0o444 });
  run([built, "uninstall", "--purge-data", "--apply"]);
  expect(existsSync(join(bin, ".."))).toBe(false);
});
