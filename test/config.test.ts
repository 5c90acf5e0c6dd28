import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SETTINGS, variableOf } from "../src/host/config.ts";
import { withSetting } from "../src/host/config-edit.ts";
import { World } from "./support/world.ts";

const ROOT = join(import.meta.dir, "..");
const manual = readFileSync(join(ROOT, "docs/configuration.md"), "utf8").replace(/ {2,}/g, " ");

test("docs/configuration.md lists every setting as it is defined", () => {
  const rows = Object.entries(SETTINGS).map(
    ([key, { fallback, expected, about }]) =>
      `| \`${key}\` | \`${JSON.stringify(fallback)}\` | ${expected} | ${about} |`,
  );
  expect(manual.match(/^\| `[a-z_.]+` \| `.*/gm)).toEqual(rows);
});

test("docs/configuration.md lists every variable of ours that the source reads", () => {
  const files = [...new Bun.Glob("src/**/*.{ts,tsx}").scanSync(ROOT)];
  const named = files.flatMap(
    (file) => readFileSync(join(ROOT, file), "utf8").match(/\bAI_MEMORY_\w+|\b[A-Z]+_API_KEY/g) ?? [],
  );
  const ofSettings = Object.keys(SETTINGS).map(variableOf);
  expect(named.filter((name) => !ofSettings.includes(name) && !manual.includes(`\`${name}\``))).toEqual([]);
});

test("set changes one value of a file as Windows saves it, and get says where each value comes from", () => {
  const world = new World();
  const before =
    "\ufeff# mine\r\nLLM-Provider = 'copilot'  # was free\r\n\r\n# briefs\r\n[handoff]\r\nmax_bytes = 4000\r\n";
  const file = world.write(join(world.dataDir, "config.toml"), before);
  expect(world.run(["status"]).stderr).toContain("must be one of off, anthropic");
  world.ok(["config", "set", "llm_provider", "Google"]);
  world.ok(["config", "set", "handoff.max_bytes", "6,000"]);
  expect(readFileSync(file, "utf8")).toBe(before.replace("'copilot'", '"gemini"').replace("4000", "6000"));
  expect(world.ok(["config", "get", "llm_provider"])).toBe("gemini\n");
  const listed = world.ok(["config", "get"], { env: { AI_MEMORY_LLM_MODEL: "small" } });
  expect(listed).toMatch(
    /llm_provider +"gemini" +config.toml\nllm_model +"small" +AI_MEMORY_LLM_MODEL\nllm_base_url +"" +default/,
  );
  world.ok(["config", "unset", "llm_provider"]);
  expect(readFileSync(file, "utf8")).toStartWith("\ufeff# mine\r\n# was free\r\n");
});

test("set works on the file that init writes, and refuses what is no setting or no value of one", () => {
  const world = new World();
  world.ok(["config", "set", "embedding_dim", "256"]);
  world.ok(["init", "--force"]);
  world.ok(["config", "set", "embedding_model", "small"]);
  expect(world.ok(["config", "get", "embedding_model"])).toBe("small\n");
  const refused = (...args: string[]) => world.run(["config", "set", ...args]).stderr;
  expect(refused("llm_api_key", "x")).toContain("environment only");
  expect(refused("llm_daily_tokens", "lots")).toContain("must be a whole number");
  expect(refused("llm_base_url", "https://me:hunter2@example.com")).toContain('not "https://…example.com"');
});

test.each([
  ["", "a.b = 1\n"],
  ["x = 2\r\n[a]\nb = 3\r\n", "x = 2\r\n[a]\nb = 1\r\n"],
  ["x = 2", "x = 2\na.b = 1"],
  ["# About.\n# a.b = 5\n", "# About.\na.b = 1\n"],
  ["# a.b = 5\na.b = 6\n", "# a.b = 5\na.b = 1\n"],
  ["[a] # t\nc = 2\n", "[a] # t\nb = 1\nc = 2\n"],
  ["x = 2\n\n# on z\n[z]\nb = 3\n", "x = 2\na.b = 1\n\n# on z\n[z]\nb = 3\n"],
  ['x = """\na.b = 7\n"""\n', 'x = """\na.b = 7\n"""\na.b = 1\n'],
])("a key is set in %j", (before, after) => {
  expect(withSetting(before, "a.b", 1)).toBe(after);
});

test("a key in an inline table is left for the user to change", () => {
  expect(() => withSetting("a = { b = 2 }\n", "a.b", 1)).toThrow("by hand");
});

test("status names a key that has no effect, and a local server's name leads to its provider", () => {
  const world = new World();
  world.write(join(world.dataDir, "config.toml"), '[handoff]\nmax_bytes = 6000\nllm_model = "small"\n');
  expect(world.ok(["status"])).toMatch(/^Ignored +in config.toml: handoff.llm_model$/m);
  expect(world.run(["config", "set", "llm_provider", "ollama"]).stderr).toContain("A local server is openai-compat");
});
