import { describe, expect, test } from "bun:test";
import { loadConfig } from "../src/host/config.ts";
import { currentHost } from "../src/host/host.ts";
import { ClaudeTranscript } from "./support/claude-transcript.ts";
import { connect } from "./support/mcp.ts";
import { SECRETS } from "./support/secrets.ts";
import { World } from "./support/world.ts";

test("planted secrets reach no file and no output, from hooks, transcripts, MCP or the command line", async () => {
  const world = new World();
  const all = SECRETS.map(({ text }) => text).join("\n\n");
  const leaked = (text: string) => SECRETS.filter(({ secret }) => text.includes(secret)).map(({ text }) => text);
  const onDisk = async () =>
    (
      await Promise.all(
        world.filesHolding("").map((path) =>
          Bun.file(path)
            .text()
            .catch(() => ""),
        ),
      )
    ).join();

  const session = world.session();
  session.prompt(all);
  session.shell(all, all, 1);
  session.tool("WebFetch", { url: all });
  session.tool("TodoWrite", { todos: SECRETS.map(({ text }) => ({ content: text, status: "pending" })) });
  const outputs = [world.run(["hook", "--event", "stop"], { input: `{"last_assistant_message": "${all}` }).stderr];
  expect(leaked(await onDisk())).toEqual([]);

  const transcript = new ClaudeTranscript(world).prompt(all).summary(all);
  for (const { text } of SECRETS) transcript.shell(text, `Error: ${text}`).reply(text);
  outputs.push(world.ok(["import"]), world.ok(["write-page", "--path", "notes/a.md", "--body", all]));
  outputs.push(world.ok(["remember", SECRETS[0]?.text ?? ""]));
  await using mcp = await connect(world);
  outputs.push(await mcp.text("memory_write_page", { path: "notes/b.md", body: all, title: SECRETS[1]?.text }));
  outputs.push(await mcp.text("memory_feedback", { path: "notes/b.md", signal: "wrong", reason: SECRETS[2]?.text }));
  outputs.push(await mcp.text("memory_handoff_begin", { summary: all.slice(0, all.indexOf("\n\n", 2500)) }));
  session.reply(all);
  outputs.push(world.session("codex").start().context, world.ok(["search", "password"]), world.ok(["status"]));
  expect(outputs.join()).toContain("[REDACTED]");
  expect(leaked(outputs.join() + (await onDisk()))).toEqual([]);
});

test("escapes and control characters never reach a terminal", () => {
  const world = new World();
  const hostile = "Fix the \x1b[2J\x1b]0;title\x07\x9b31m\u202eparser\0 module";
  const cwd = world.repository(process.platform === "win32" ? "plain" : "pro\x1b[31mject");
  const session = world.session("claude-code", { cwd });
  session.prompt(hostile);
  session.shell(hostile, hostile, 1);
  for (const args of [
    ["handoff"],
    ["search", "module"],
    ["sessions"],
    ["projects"],
    ["status"],
    ["search", "\x1b[2J"],
  ]) {
    const { stdout, stderr } = world.run(args, { cwd });
    expect(stdout + stderr).toMatch(/\w/);
    expect(stdout + stderr).not.toMatch(/(?![\t\n])\p{Cc}|\u202e/u);
  }
});

test("config.toml is read as people save it, and an empty value is not zero", async () => {
  const world = new World();
  const host = { ...currentHost(world.dataDir), env: {} };
  world.write(`${world.dataDir}/config.toml`, '\ufeff[Handoff]\r\n\u00a0max-bytes\u00a0=\u3000"4,000" # less\r\n');
  expect((await loadConfig(host))["handoff.max_bytes"]).toBe(4000);
  world.write(`${world.dataDir}/config.toml`, '[retention]\nevent_days = ""');
  await expect(loadConfig(host)).rejects.toThrow("must be a whole number");
});

describe(".ai-memory.toml", () => {
  test.each([
    "[capture]\nenabled = false",
    "capture = false",
    "[capture]\renabled\u00a0=\u3000false",
    "[capture]\nenable = false",
    '\ufeff# Not here.\r\n[Capture]\r\nEnabled = "Off"\r\n',
    "[capture\nenabled = false",
  ])("turns capture off, below it too, when it says %p", (marker) => {
    const world = new World();
    world.write(".ai-memory.toml", marker);
    world.write("inner/.ai-memory.toml", "[capture]\nenabled = true");
    const transcript = new ClaudeTranscript(world, world.folder("project/inner")).prompt("About zanzibar");
    const input = transcript.hooks().payload({ prompt: "About zanzibar" });
    expect(world.run(["hook", "--event", "user-prompt-submit"], { input })).toMatchObject({ code: 0, stdout: "{}\n" });
    world.run(["import", "--all"]);
    expect(world.filesHolding("zanzibar")).toEqual([]);
  });

  test("keeps ignored paths out, in hooks and transcripts", () => {
    const world = new World();
    world.write(".ai-memory.toml", `[capture]\nignore_paths = ["*.zanzibar", "Private/", 'docs\\hidden\\**']`);
    const ignored = ["a/b.zanzibar", "src/private/zanzibar.ts", `${world.project}/docs/hidden/zanzibar.md`];
    const [session, transcript] = [world.session(), new ClaudeTranscript(world)];
    for (const file_path of [...ignored, "docs/wombat.md"]) {
      session.edit(file_path);
      session.shell(`cat <'${file_path}' | wc -l`);
      transcript.tool("Read", { file_path }).tool("Write", { file_path }).shell(`sort --output=${file_path} list`);
    }
    expect(world.filesHolding("zanzibar")).toEqual([]);
    world.ok(["import"]);
    expect(world.filesHolding("zanzibar")).toEqual([]);
    expect(world.sql("select 1 from events where body like '%wombat%'")).toHaveLength(5);
  });
});

test("status says when nothing is being captured", () => {
  const world = new World();
  expect(world.ok(["status"])).not.toContain("Capture");
  world.ok(["pause"]);
  expect(world.ok(["status"])).toMatch(/Capture +paused/);
  world.write(".ai-memory.toml", "[capture]\nenabled = false\n");
  expect(world.json(["status"]).capture).toBe("off");
});
