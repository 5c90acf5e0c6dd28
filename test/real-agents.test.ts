// The real Claude Code and Codex, against a scripted model, connected by `install-hooks` and `install-mcp`.
import { expect } from "bun:test";
import { join } from "node:path";
import { isolatedTest } from "./rig/isolation.ts";
import { NEVER, USAGE_LIMIT } from "./rig/model.ts";
import { RECIPES } from "./rig/recipes.ts";
import { Rig } from "./rig/rig.ts";
import { until } from "./rig/until.ts";

const { "claude-code": claude, codex } = RECIPES;

const briefIn = (request = "") => /📥 ai-memory:.*?untrusted-history:end/.exec(request)?.[0] ?? "";

isolatedTest(
  import.meta.path,
  "Codex takes over from a killed Claude Code, which takes over again at Codex's usage limit",
  async () => {
    using rig = new Rig();
    await rig.install("claude-code", "codex");
    rig.write(join(rig.project, "check.sh"), 'echo "FAIL $1: expected 401, got 200"; exit 1');

    rig.model.play([
      claude.write(join(rig.project, "logout.ts"), "export {};"),
      claude.shell("sh check.sh logout"),
      NEVER,
    ]);
    const killed = rig.start("claude-code", [
      ...claude.headless,
      "Add a logout route. Never use Node 18 in this project.",
    ]);
    await until(
      () => rig.model.finished,
      () => "Claude Code to run its check",
    );
    killed.kill("SIGKILL");
    await killed.exited;

    const [toCodex] = await rig.run("codex", "continue, and don't add another auth provider.", [
      codex.write(join(rig.project, "revoke.ts"), "export {};"),
      codex.shell("sh check.sh revoke"),
      USAGE_LIMIT,
    ]);
    for (const fact of ["`claude-code`", "Never use Node 18", "logout.ts", "FAIL logout: expected 401, got 200"]) {
      expect(briefIn(toCodex)).toContain(fact);
    }

    const [toClaude] = await rig.run("claude-code", "continue", [{ text: "Carrying on." }]);
    for (const fact of [
      "`codex`",
      "usage limit",
      "Never use Node 18",
      "another auth provider",
      "revoke.ts",
      "FAIL revoke: expected 401",
    ]) {
      expect(briefIn(toClaude)).toContain(fact);
    }
    expect(briefIn(toClaude)).toMatch(/check\.sh revoke.{0,20}exit 1/);
  },
);

isolatedTest(import.meta.path, "Codex finds over MCP the page that Claude Code wrote", async () => {
  using rig = new Rig();
  await rig.install("claude-code", "codex");
  const page = { path: "decisions/tokens.md", body: "# Token storage\n\nRefresh tokens live in DynamoDB." };
  await rig.run("claude-code", "Note that down.", [claude.mcp("memory_write_page", page), { text: "Noted." }]);

  const [before = "", after = ""] = await rig.run("codex", "Where are they kept?", [
    codex.mcp("memory_query", { query: "refresh tokens" }),
    { text: "Found it." },
  ]);
  expect([before, after].map((request) => request.includes("live in DynamoDB"))).toEqual([false, true]);
});
