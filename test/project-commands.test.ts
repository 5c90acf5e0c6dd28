import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { World } from "./support/world.ts";

const paths = (world: World, cwd: string) =>
  world.json(["pages"], { cwd }).hits.map(({ path }: { path: string }) => path);

describe("sessions", () => {
  test("are listed newest first, and one can be read", () => {
    const world = new World();
    expect(world.ok(["sessions"])).toContain("ai-memory import");
    world.session().prompt("Add a health check to the server");
    world.session("codex").prompt("ログイン画面を直してください");
    expect(world.ok(["sessions"])).toMatch(/codex.*ログイン画面.*\n.*claude-code.*health check/);
    const [{ id }] = world.json(["sessions", "--agent", "claude-code", "--workspace", "default"]).sessions;
    expect(world.ok(["read-session", id.slice(0, 8)])).toContain("prompt\n  Add a health check");
    expect(world.run(["sessions", "--project", "nowhere"]).stderr).toContain("ai-memory projects");
  });

  test("a page keeps its salience when its project joins another", () => {
    const world = new World();
    const side = { cwd: world.repository("side") };
    world.ok(["remember", "Auth is Cognito"]);
    world.ok(["write-page", "notes/a.md", "--body", "Text"], side);
    const helpful = ["feedback", "notes/a.md", "--signal", "helpful"];
    world.ok(helpful, side);
    world.ok(["join-project", "project", "--confirm"], side);
    expect(world.json(helpful).salience).toBe(1.5);
  });

  test("finalize-session ends the latest open Codex session, and then the rest", () => {
    const world = new World();
    for (const agent of ["codex", "codex", "codex", "claude-code"]) world.session(agent).edit("a.ts");
    const ended = () => world.json(["sessions"]).sessions.map(({ ended_at }: { ended_at: null }) => ended_at !== null);
    world.ok(["finalize-session"]);
    expect(ended()).toEqual([false, true, false, false]);
    expect(world.json(["finalize-session", "--all"]).finalized).toHaveLength(2);
    expect(ended()).toEqual([false, true, true, true]);
  });

  test("move-session takes a session's words, notes and pages out of one project and into the other", () => {
    const world = new World();
    const cwd = world.repository("other");
    world.session("codex", { cwd }).edit("a.ts");
    const session = world.session();
    session.prompt("Fix the zeppelin importer. We always use pnpm in this project.");
    session.edit("importer.ts");
    const move = ["move-session", session.id, "--to", "other"];
    expect(world.ok(move)).toContain("Nothing has changed");
    expect(world.ok(["search", "zeppelin"])).toContain("zeppelin importer");

    world.ok([...move, "--confirm"]);
    expect(world.json(["search", "zeppelin pnpm"])).toEqual({ project: "project", hits: [] });
    expect(world.filesHolding("zeppelin").filter((file) => file.includes(join("wiki", "project")))).toEqual([]);
    expect(world.session().start().context).toBe("");
    expect(world.ok(["search", "zeppelin"], { cwd })).toContain("zeppelin importer");
    expect(world.session("codex", { cwd }).start().context).toContain("always use pnpm");

    const onward = ["move-session", session.id, "--from-project", "other", "--to", "third", "--confirm"];
    expect(world.run(onward).stderr).toContain("--create");
    expect(world.json([...onward, "--create"]).to).toBe("third");
  });
});

describe("projects", () => {
  test("rename-project moves the wiki folder, and refuses a name that is taken or reserved", () => {
    const world = new World();
    for (const cwd of [world.project, world.repository("other")]) {
      world.ok(["write-page", "--path", "a.md", "--body", "Text"], { cwd });
    }
    for (const name of ["OTHER", "_global", " "]) expect(world.run(["rename-project", "--to", name]).code).toBe(1);
    world.ok(["rename-project", "--from", "project", "--to", "請求"]);
    expect(["project", "請求"].map((name) => existsSync(join(world.dataDir, "wiki", name, "a.md")))).toEqual([
      false,
      true,
    ]);
    expect(world.json(["sessions"]).project).toBe("請求");
  });

  test("join-project keeps both pages at one path, and a hand edit that was not yet read", async () => {
    const world = new World();
    const cwd = world.repository("other");
    world.ok(["write-page", "--path", "plan.md", "--body", "Ours"]);
    world.ok(["write-page", "--path", "plan.md", "--body", "Theirs"], { cwd });
    await Bun.write(join(world.dataDir, "wiki/other/typed.md"), "By hand");
    world.ok(["join-project", "project", "--confirm"], { cwd });
    expect(paths(world, cwd).sort()).toEqual([expect.stringMatching(/^plan\.conflict-/), "plan.md", "typed.md"]);
    expect(world.json(["search", "theirs ours"]).hits).toHaveLength(2);
    expect(existsSync(join(world.dataDir, "wiki/other"))).toBe(false);
  });
});

test("init writes a config that changes nothing, and replaces one only when forced", async () => {
  const world = new World();
  const { config } = world.json(["init"]);
  const template = readFileSync(config, "utf8");
  expect(template).toContain("# handoff.max_bytes = 8000");
  await Bun.write(config, template.replace(/^# (?=[\w.]+ = )/gm, ""));
  world.ok(["status"]);
  await Bun.write(config, "broken = [");
  expect(world.json(["init"]).config_written).toBe(false);
  expect(readFileSync(world.json(["init", "--force"]).backup, "utf8")).toBe("broken = [");
  expect(readFileSync(config, "utf8")).toBe(template);
});

describe("completions", () => {
  /** For each shell, a script that loads `file` and prints what is offered at the end of `line`. */
  const SHELLS: Record<string, (file: string, line: string) => string[]> = {
    bash: (file, line) => [
      "bash",
      "-c",
      `. ${file}; COMP_WORDS=(${line}""); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
       _ai_memory ai-memory "\${COMP_WORDS[COMP_CWORD]}" "\${COMP_WORDS[COMP_CWORD-1]}"; printf '%s\\n' "\${COMPREPLY[@]}"`,
    ],
    zsh: (file, line) => [
      "zsh",
      "-fc",
      `compdef() {}; _describe() { print -l -- \${(M)\${\${(P)2}%%:*}:#$words[CURRENT]*} }
       . ${file}; words=(${line}""); CURRENT=$#words; _ai-memory`,
    ],
    fish: (file, line) => ["fish", "-Nc", `source ${file}; complete -C '${line}' | cut -f1`],
    powershell: (file, line) => [
      "pwsh",
      "-NoProfile",
      "-Command",
      `. ${file}; (TabExpansion2 '${line}' ${line.length}).CompletionMatches.CompletionText`,
    ],
  };

  for (const [shell, command] of Object.entries(SHELLS)) {
    test.skipIf(!Bun.which(command("", "")[0] ?? ""))(
      `${shell} offers commands, subcommands, flags and choices`,
      () => {
        const world = new World();
        const file = world.write("completions.ps1", world.ok(["completions", shell]));
        const env = { ...world.env, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
        const offered = (typed: string) =>
          Bun.spawnSync(command(file, `ai-memory ${typed}`), { env })
            .stdout.toString()
            .trim()
            .split(/\r?\n/);
        expect(offered("rename-p")).toEqual(["rename-project"]);
        expect(offered("--data-dir x pending-writes appr")).toEqual(["approve"]);
        expect(offered("move-session --from-p")).toEqual(["--from-project"]);
        expect(offered("move-session --pages ")).toEqual(["move", "regenerate"]);
      },
    );
  }
});

test("sessions are found by any of their agent's names", () => {
  const world = new World();
  world.session("claude-code").prompt("Add refresh tokens to the login API.");
  expect(world.json(["sessions", "--agent", "claude"]).sessions).toHaveLength(1);
  expect(world.json(["finalize-session", "--agent", "claude"]).finalized).toHaveLength(1);
});
