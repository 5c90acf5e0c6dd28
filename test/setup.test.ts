import { afterEach, describe, expect, test } from "bun:test";
import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { AGENTS } from "../src/agents/table.ts";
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
import { EXECUTABLE } from "./support/world.ts";

afterEach(removeExecutables);

const onPosix = test.skipIf(process.platform === "win32");
const plantProgram = (world, name, script) =>
  chmodSync(world.write(`../tools/${name}`, `#!/bin/sh\n${script}\n`), 0o755);

function connectedWorld() {
  const world = bareWorld();
  world.folder(".claude");
  world.ok(["setup", "--apply"]);
  return world;
}

function plantTranscript(world, id) {
  const row = {
    type: "user",
    uuid: id,
    sessionId: id,
    cwd: world.project,
    timestamp: new Date().toISOString(),
    message: { role: "user", content: "Rename the billing module" },
  };
  return world.write(`../.claude/projects/p/${id}.jsonl`, `${JSON.stringify(row)}\n`);
}

describe("setup", () => {
  onPosix("finds agents on PATH and by their folder, and with no terminal only previews", () => {
    const world = bareWorld();
    expect(world.run(["setup"]).stderr).toContain("Found no coding agent");
    world.folder(".claude");
    plantProgram(world, "codex", "");
    const before = snapshot(world);
    expect(world.ok(["setup"], { input: "y\n" })).toMatch(/^Found Claude Code and Codex\..*mcp_servers.*--apply/s);
    expect(snapshot(world)).toEqual(before);
  });

  test("connects every agent there is, twice over, and uninstall leaves the home as it was", () => {
    const world = bareWorld();
    const before = snapshot(world);
    const command = ["setup", "--apply", ...AGENTS.filter(({ setup }) => setup).flatMap(({ id }) => ["--agent", id])];
    expect(world.json(command).changes.map(({ action }) => action)).not.toContain("none");
    expect(new Set(world.json(command).changes.map(({ action }) => action))).toEqual(new Set(["none"]));
    world.ok(["uninstall", "--apply"]);
    expect(snapshot(world)).toEqual(before);
  });

  test("a folder that was made for one agent is no sign of another", () => {
    const world = bareWorld();
    world.ok(["setup", "--agent", "vscode-copilot", "--apply"]);
    expect(world.json(["setup"]).agents).toHaveLength(1);
  });

  test.each(['{"version":1}', '{"hooks":{"stop":[{"command":"mine"}]}}'])(
    "a key that the file needs is taken back only if we added it: %s",
    (text) => {
      const world = bareWorld();
      world.write("../.cursor/hooks.json", text);
      world.ok(["setup", "--apply"]);
      expect(readJson(world, "../.cursor/hooks.json").version).toBe(1);
      world.ok(["uninstall", "--apply"]);
      expect(read(world, "../.cursor/hooks.json")).toBe(text);
    },
  );

  test("one agent's broken file does not hold up the others", () => {
    const world = bareWorld();
    world.write(CLAUDE_SETTINGS, "{");
    world.folder(".codex");
    expect(world.run(["setup", "--apply"]).code).toBe(1);
    expect(readJson(world, CODEX_HOOKS).hooks.Stop).toHaveLength(1);
  });

  test("a read-only file is left alone, by root too", () => {
    const world = bareWorld();
    chmodSync(world.write(CLAUDE_SETTINGS, "{}"), 0o444);
    expect(world.run(["setup", "--apply"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("it is read-only"),
    });
    expect(read(world, CLAUDE_SETTINGS)).toBe("{}");
  });

  onPosix("in a terminal it asks, installs, and offers to import past sessions", async () => {
    const world = bareWorld();
    plantTranscript(world, "past");
    const answers = [
      ["Make these changes?", "\r"],
      ["Read your past sessions", "y"],
    ];
    let screen = "";
    const data = (terminal, bytes) => {
      screen += Buffer.from(bytes);
      if (answers[0] && screen.includes(answers[0][0])) terminal.write(answers.shift()[1]);
    };
    const child = Bun.spawn([EXECUTABLE, "setup"], {
      cwd: world.project,
      env: world.env,
      terminal: { cols: 200, data },
    });
    expect(await child.exited).toBe(0);
    expect(readJson(world, "../.claude.json").mcpServers["ai-memory"].type).toBe("stdio");
    expect(world.json(["status"]).counts.sessions).toBe(1);
  });

  test("a session leaves the repository's files and status alone, so a push carries none of our data", () => {
    const world = bareWorld();
    world.write("src/login.ts", "export {};\n");
    world.git(["add", "."]);
    world.git(["commit", "-qm", "Start"]);
    const before = snapshot(world, world.project);
    world.ok(["setup", "--agent", "claude-code", "--apply"]);
    const events = {
      SessionStart: { source: "startup" },
      UserPromptSubmit: { prompt: "Add refresh tokens" },
      Stop: { last_assistant_message: "Done." },
      SessionEnd: {},
    };
    for (const [event, fields] of Object.entries(events))
      fire(world, CLAUDE_SETTINGS, event, { session_id: "a", ...fields });
    world.ok(["fold"]);
    expect(world.json(["status"]).counts.sessions).toBe(1);
    expect(snapshot(world, world.project)).toEqual(before);
    expect(world.git(["status", "--porcelain", "--ignored"])).toBe("");

    const remote = world.folder("remote.git");
    world.git(["init", "-q", "--bare"], remote);
    world.env.PATH = process.env.PATH;
    world.git(["push", "-q", "--mirror", remote]);
    expect(world.git(["for-each-ref", "--format=%(refname)"], remote)).toBe("refs/heads/main");
    expect(world.git(["log", "--all", "--format=", "--name-only"], remote)).toBe("src/login.ts");
  });
});

describe("doctor", () => {
  function problemsIn(world) {
    const { code, stdout } = world.run(["doctor", "--json"]);
    const problems = JSON.parse(stdout).findings.filter(({ level }) => level === "problem");
    expect(code).toBe(problems.length > 0 ? 1 : 0);
    return problems.map(({ subject, message, fix }) => `${subject}: ${message} → ${fix}`);
  }
  const only = (pattern) => [expect.stringMatching(pattern)];

  test("tells hooks that have not fired yet from those that do, and from those that never run", async () => {
    const world = connectedWorld();
    expect(world.ok(["doctor"])).toContain("No hook has fired yet");
    await Bun.sleep(20);
    const transcript = plantTranscript(world, "unheard");
    world.ok(["import"]);
    expect(problemsIn(world)).toEqual(only(/not firing: 1 session/));
    world.session("claude-code", { id: "unheard", transcript }).start("resume");
    expect(world.ok(["doctor"])).toContain("A hook last fired just now");
  });

  test("a session in a directory with capture off is not a missed one", async () => {
    const world = connectedWorld();
    world.write(".ai-memory.toml", "[capture]\nenabled = false\n");
    await Bun.sleep(20);
    plantTranscript(world, "private");
    expect(problemsIn(world)).toEqual([]);
  });

  test("when capture is broken, the next session start and doctor both say so", () => {
    const world = connectedWorld();
    const spool = world.write(join(world.dataDir, "spool"), "in the way");
    const start = fire(world, CLAUDE_SETTINGS, "SessionStart", { session_id: "a", source: "startup" });
    expect(start.systemMessage).toContain("ai-memory doctor");
    expect(problemsIn(world)).toContainEqual(expect.stringMatching(/^Spool: Nothing can be written/));
    rmSync(spool);
    expect(problemsIn(world)).toEqual(only(/^Log: .*--clear-log/));
    world.ok(["doctor", "--clear-log"]);
  });

  test.each([
    ["hooks that were removed", (world) => world.write(CLAUDE_SETTINGS, "{}"), /^Claude Code: The hooks were removed/],
    ["a server that was removed", (world) => rmSync(join(world.home, ".claude.json")), /The MCP server was removed/],
    ["a missing executable", (world) => rmSync(join(world.dataDir, "bin"), { recursive: true }), /^Executable/],
  ])("finds %s, and the command that it gives fixes that", (_, damage, finding) => {
    const world = connectedWorld();
    damage(world);
    const problems = problemsIn(world);
    expect(problems).toEqual(only(finding));
    world.ok(problems[0].split("→ ai-memory ")[1].split(" "));
    expect(problemsIn(world)).toEqual([]);
  });

  test.each([
    ["claude-code", CLAUDE_SETTINGS, { disableAllHooks: true }],
    ["claude-code", ".claude/settings.local.json", { disableAllHooks: true }],
    ["qwen-code", "../.qwen/settings.json", { disableAllHooks: true }],
    ["gemini-cli", "../.gemini/settings.json", { hooksConfig: { enabled: false } }],
  ])("finds that %s has hooks turned off in %s", (agent, file, setting) => {
    const world = bareWorld();
    const path = world.write(file, `\ufeff// Mine\r\n${JSON.stringify(setting)}`);
    world.ok(["install-hooks", "--agent", agent, "--apply"]);
    expect(problemsIn(world)).toEqual([expect.stringContaining(`hook off. → Remove that setting from ${path}`)]);
  });

  test("a fix names the data directory that was examined, and a file that has to be corrected first", () => {
    const world = connectedWorld();
    const { findings } = JSON.parse(world.run(["--data-dir", world.folder("other"), "doctor", "--json"]).stdout);
    expect(findings.find(({ subject }) => subject === "Executable").fix).toMatch(
      /^ai-memory --data-dir .*other'? setup/,
    );
    world.write(CLAUDE_SETTINGS, "{");
    expect(problemsIn(world)).toEqual(only(/not valid JSON.*→ Correct that file, then: ai-memory install-hooks/));
  });

  test("reports a damaged store and a broken setting together", () => {
    const world = connectedWorld();
    world.write(join(world.dataDir, "memory.db"), "not a database".repeat(500));
    world.write(join(world.dataDir, "config.toml"), "handoff.max_bytes = 1");
    expect(problemsIn(world).map((line) => line.split(":")[0])).toEqual(["Settings", "Store"]);
  });

  test("reports a wiki that cannot be written, and pages that belong to no project", () => {
    const world = connectedWorld();
    const wiki = world.write(join(world.dataDir, "wiki"), "in the way");
    expect(problemsIn(world)).toEqual(only(/^Wiki: Nothing can be written/));
    rmSync(wiki);
    world.write(join(wiki, "copied/notes/auth.md"), "# Auth");
    expect(world.ok(["doctor"])).toMatch(/copied belong to no project.*ai-memory reindex/s);
    world.ok(["reindex"]);
    expect(world.ok(["doctor"])).toContain("wiki is up to date");
  });

  test("reports a transcript in an unknown format", () => {
    const world = connectedWorld();
    const transcript = world.write("../next.jsonl", '{"format":"of the future"}\n'.repeat(500));
    world.session("claude-code", { transcript }).prompt("Add refresh tokens");
    expect(problemsIn(world)).toEqual(only(/format of 1 transcript is unknown/));
  });

  test("says that Codex's hooks are untrusted until its settings say otherwise", () => {
    const world = bareWorld();
    world.ok(["install-hooks", "--agent", "codex", "--apply"]);
    expect(problemsIn(world)).toEqual(only(/^Codex: .*until you trust them/));
    const key = JSON.stringify(`${join(world.home, ".codex/hooks.json")}:stop:0:0`);
    world.write("../.codex/config.toml", `[hooks.state.${key}]\ntrusted_hash = "sha256:0"\n`);
    expect(problemsIn(world)).toEqual([]);
  });
});

describe("run", () => {
  function worldWithWork() {
    const world = bareWorld();
    world.session("codex").prompt("Add refresh tokens to the login API");
    const script = `PATH=/usr/bin:/bin; umask; printf '%s\\n' "$@"; [ -f "$2" ] && cat "$2"; exit 7`;
    plantProgram(world, "claude", script);
    return world;
  }

  onPosix("starts the agent with the brief, the user's arguments and umask, and passes on its status", () => {
    const world = worldWithWork();
    const { code, stdout } = world.run(["run", "claude", "--version", "--data-dir", "a b"]);
    const [umask, flag, briefFile, ...rest] = stdout.split("\n");
    expect([code, Number.parseInt(umask, 8), flag]).toEqual([7, process.umask(), "--append-system-prompt-file"]);
    expect(rest.join("\n")).toMatch(/^--version\n--data-dir\na b\n.*refresh tokens/s);
    expect(existsSync(briefFile)).toBe(false);
  });

  onPosix("leaves the brief to the hooks where they are installed", () => {
    const world = worldWithWork();
    world.ok(["install-hooks", "--apply"]);
    expect(world.run(["run", "claude", "-c"]).stdout).toMatch(/^\d+\n-c\n$/);
  });

  onPosix("brings the brief itself where the installed hooks are turned off", () => {
    const world = worldWithWork();
    world.write(CLAUDE_SETTINGS, '{"disableAllHooks":true}');
    world.ok(["install-hooks", "--apply"]);
    expect(world.run(["run", "claude"]).stdout).toContain("refresh tokens");
  });

  onPosix.each([
    ["claude", "--append-system-prompt mine", "--append-system-prompt BRIEF+mine"],
    ["qwen", "--append-system-prompt=mine", "--append-system-prompt=BRIEF+mine"],
    ["codex", "exec -c developer_instructions=mine", 'exec -c developer_instructions="BRIEF+mine"'],
    ["codex", "--config=developer_instructions='mine'", '--config=developer_instructions="BRIEF+mine"'],
    ["gemini", "--prompt=mine", "--prompt=BRIEF+mine"],
    ["gemini", "-m pro --yolo mine", "-m pro --yolo BRIEF+mine"],
    ["gemini", "-e one two", "-i BRIEF -e one two"],
    ["gemini", "mcp list", "mcp list"],
    ["copilot", "-i mine", "-i BRIEF+mine"],
    ["copilot", "login", "login"],
  ])("loses neither the brief nor the user's own words: %s %s", (program, given, passed) => {
    const world = worldWithWork();
    plantProgram(world, program, `printf '%s ' "$@"`);
    const printed = world.ok(["run", program, ...given.split(" ")]);
    expect(
      printed.replace(/📥.*refresh tokens.*`\.(\n\n|\\n\\n)?/s, (_, gap) => (gap ? "BRIEF+" : "BRIEF")).trim(),
    ).toBe(passed);
  });

  onPosix("Claude Code's one file holds the brief and the user's own file", () => {
    const world = worldWithWork();
    world.write("rules.md", "Answer in French.");
    const { stdout } = world.run(["run", "claude", "--append-system-prompt-file", "rules.md"]);
    expect(stdout).toMatch(/refresh tokens.*Answer in French\.$/s);
    expect(read(world, "rules.md")).toBe("Answer in French.");
  });

  test("names an agent that is unknown or not on PATH", () => {
    const world = bareWorld();
    expect(world.run(["run", "clod"]).stderr).toMatch(/no agent "clod".*claude-code/);
    expect(world.run(["run", "codex"]).stderr).toContain("not on PATH");
    expect(world.run(["run", "--executable", "nowhere", "codex"]).stderr).toContain("nowhere is not a program");
  });
});
