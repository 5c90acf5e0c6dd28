import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { shellResult } from "../src/agents/gemini-cli/shapes.ts";
import { agentNamed } from "../src/agents/table.ts";
import { DOCUMENTED } from "./support/documented.ts";
import { recording, sendCalls, writeTranscripts } from "./support/recordings.ts";
import { sessionsOf } from "./support/stored.ts";
import { TASK } from "./support/task.ts";
import { World } from "./support/world.ts";

function worldWithWork() {
  const world = new World();
  const session = world.session("codex");
  session.prompt("Move the session store to DynamoDB.");
  session.edit("store.ts");
  return world;
}

const eventsOf = (world) => sessionsOf(world).flatMap(({ events }) => events);

const copilotAsClaude = [
  ["session-start", { source: "new" }],
  ["user-prompt-submit", { prompt: TASK.prompt }],
  ["post-tool-use", { tool_name: "Bash", tool_input: { command: "true" }, tool_result: { text_result_for_llm: "" } }],
].map(([hook, fields]) => ({
  hook,
  payload: { session_id: "s1", timestamp: "2027-01-02T09:14:00.000Z", cwd: "/home/user/project", ...fields },
  env: { COPILOT_CLI: "1" },
}));

describe.each([
  ["cursor", DOCUMENTED.cursor.calls],
  ["vscode-copilot", DOCUMENTED["vscode-copilot"].calls],
  ["devin", DOCUMENTED.devin.calls],
  ["copilot-cli", copilotAsClaude],
])("%s running Claude Code's hooks", (agent, calls) => {
  test("is recorded and answered as itself", () => {
    const [direct, borrowed] = [agent, "claude-code"].map((named) => {
      const world = worldWithWork();
      const answers = sendCalls(world, named, calls).map((printed) => Object.keys(JSON.parse(printed)));
      return { answers, sessions: sessionsOf(world) };
    });
    expect(borrowed).toEqual(direct);
    expect(borrowed.sessions.at(-1).agent).toBe(agent);
  });

  test("is recorded and briefed once when it has hooks of its own too", () => {
    const world = worldWithWork();
    world.ok(["install-hooks", "--agent", agent, "--apply"]);
    const answers = calls.flatMap((call) => ["claude-code", agent].flatMap((named) => sendCalls(world, named, [call])));
    expect(answers.filter((printed) => printed.includes("DynamoDB"))).toHaveLength(1);
    expect(eventsOf(world).filter((line) => line === `prompt: ${TASK.prompt}`)).toHaveLength(1);
  });
});

test("a Claude Code started from another agent's shell is still Claude Code", () => {
  const world = new World();
  const env = { COPILOT_CLI: "1", DEVIN_PROJECT_DIR: world.project, CURSOR_VERSION: "3", VSCODE_PID: "1" };
  world.session("claude-code", { env, transcript: join(world.home, "t.jsonl") }).prompt("Add a route.");
  expect(sessionsOf(world)).toEqual([{ agent: "claude-code", events: ["prompt: Add a route."] }]);
});

test.each(["gemini-cli", "kimi-code"])(
  "%s, opened and never prompted, leaves the brief for the next agent",
  (agent) => {
    const world = worldWithWork();
    sendCalls(world, agent, [{ hook: "session-start", payload: { session_id: "idle", cwd: world.project } }]);
    expect(world.session().start().context).toContain("DynamoDB");
  },
);

test("Gemini CLI is not briefed after /clear", () => {
  const session = worldWithWork().session("gemini-cli");
  session.start("clear");
  expect(session.prompt("Fix the README's title.").context).not.toContain("store.ts");
});

test("Copilot CLI is briefed once when its first prompt is reported before its start", () => {
  const session = worldWithWork().session("copilot-cli");
  const answers = [session.prompt("continue"), session.start("new")];
  expect(answers.filter(({ output }) => output.additionalContext?.includes("DynamoDB"))).toHaveLength(1);
});

test("a Copilot CLI subagent is no session, and takes no brief", () => {
  const world = worldWithWork();
  const { output } = world
    .session("copilot-cli")
    .hook("user-prompt-submit", { prompt: "List the files", agentId: "sub" });
  expect([output, sessionsOf(world).length]).toEqual([{}, 1]);
});

test("Qwen Code's empty prompts and its memory keeper are not the session's work", () => {
  const world = worldWithWork();
  const session = world.session("qwen-code");
  expect(session.prompt("").output).toEqual({});
  session.tool("read_file", { file_path: join(world.project, "README.md") });
  session.tool("write_file", { file_path: join(world.home, ".qwen/projects/-project/memory/notes.md") });
  expect(sessionsOf(world)).toHaveLength(1);
});

test("Cursor's payload is read behind two byte order marks, from Cursor's own folder", () => {
  const world = new World();
  const payload = {
    conversation_id: "c",
    cursor_version: "3",
    workspace_roots: [world.project],
    prompt: "Add a route.",
  };
  const options = { cwd: world.folder(".cursor"), input: `\uFEFF\uFEFF${JSON.stringify(payload)}` };
  expect(world.ok(["hook", "--event", "beforeSubmitPrompt", "--agent", "cursor"], options)).toBe('{"continue":true}\n');
  expect(world.ok(["handoff"])).toContain("Add a route.");
});

test.each([
  ["cursor", "stop", { status: "aborted" }, "interrupted"],
  ["qwen-code", "stop-failure", { error: "billing_error" }, "limit"],
  ["gemini-cli", "stop", { prompt_response: "[no response text]" }, "error"],
  ["opencode", "stop-failure", { error: { name: "APIError", data: { statusCode: 429 } } }, "limit"],
  ["opencode", "stop-failure", { error: { name: "MessageAbortedError" } }, "interrupted"],
  ["pi", "stop", { message: { content: [], stopReason: "error", errorMessage: "429: slow down" } }, "limit"],
])("%s tells why a turn ended: %s %j", (agent, event, fields, reason) => {
  const world = new World();
  world.session(agent).hook(event, fields);
  expect(eventsOf(world)).toEqual([`stop: ${reason}`]);
});

describe("older and exported transcripts", () => {
  test("Gemini CLI's single document is read on as it grows", () => {
    const world = new World();
    const messages = [{ id: "m1", type: "user", content: "Add a route." }];
    const write = () =>
      world.write("../session.json", JSON.stringify({ sessionId: "g", projectHash: "0", messages }, null, 2));
    world.ok(["import", write()]);
    messages.push({ id: "m2", type: "gemini", content: "It is there." });
    world.ok(["import", write()]);
    expect(sessionsOf(world)).toEqual([
      { agent: "gemini-cli", events: ["prompt: Add a route.", "reply: It is there."] },
    ]);
  });

  test("one that names no directory is not swept into the current project", () => {
    const world = new World();
    const document = { sessionId: "g", projectHash: "0", messages: [{ id: "m1", type: "user", content: "Elsewhere" }] };
    world.write("../.gemini/tmp/0/chats/session-1.json", JSON.stringify(document));
    world.ok(["import", "--all"]);
    expect(sessionsOf(world)).toEqual([]);
  });

  test("an OpenCode message that was still being written is completed by the next import", () => {
    const world = new World();
    const { files } = recording("opencode");
    const last = files.findLastIndex(({ row }) => row?.data?.text === TASK.reply);
    const unfinished = structuredClone(files.slice(0, last + 1));
    Object.assign(unfinished[last].row.data, { text: "The route", time: { start: 1 } });
    unfinished.findLast(({ table }) => table === "message").row.data.time.completed = undefined;
    unfinished.find(({ table }) => table === "session").row.time_updated = 0;
    for (const state of [unfinished, files]) {
      writeTranscripts(world, state);
      world.ok(["import"]);
    }
    expect(eventsOf(world).filter((line) => line.startsWith("reply"))).toEqual([
      `reply: ${TASK.narration}`,
      `reply: ${TASK.reply}`,
    ]);
  });
});

describe("configuration", () => {
  const read = (world, path) => readFileSync(join(world.home, path), "utf8");

  test.each([
    ["gemini-cli", "try { & 'C:\\Users\\山田　太郎\\ai-memory.exe' hook } catch {}; exit 0"],
    ["copilot-cli", "& 'C:\\Users\\山田　太郎\\ai-memory.exe' hook"],
    ["cursor", "& 'C:\\Users\\山田　太郎\\ai-memory.exe' hook"],
    ["kimi-code", '"C:\\Users\\山田　太郎\\ai-memory.exe" hook'],
    ["droid", '"C:\\Users\\山田　太郎\\ai-memory.exe" hook'],
  ])("on Windows, %s gets a command in its own shell", async (agent, line) => {
    const { setup } = await agentNamed(agent).setup();
    const hook = () => ({ command: "C:\\Users\\山田　太郎\\ai-memory.exe", args: ["hook"] });
    const edits = setup.hooks({ host: { platform: "win32", env: {}, home: "" }, folder: "nowhere", hook });
    expect(JSON.stringify(edits.at(-1).value)).toContain(`"command":${JSON.stringify(line)}`);
  });

  test("Droid's hooks join the user's own, in whichever file those are", () => {
    const [without, having] = [new World(), new World()];
    having.write("../.factory/hooks.json", "{}");
    for (const world of [without, having]) world.ok(["install-hooks", "--agent", "droid", "--apply"]);
    expect(existsSync(join(without.home, ".factory/hooks.json"))).toBe(false);
    expect(JSON.parse(read(without, ".factory/settings.json")).hooks.SessionStart).toHaveLength(1);
    expect(JSON.parse(read(having, ".factory/hooks.json")).SessionStart).toHaveLength(1);
  });

  test("Kimi Code's hooks have only the fields that it accepts", () => {
    const world = new World();
    world.write("../.kimi-code/config.toml", '[[hooks]]\nevent = "Stop"\ncommand = "say done"\ntimeout = 1\n');
    world.ok(["install-hooks", "--agent", "kimi", "--apply"]);
    const { hooks } = Bun.TOML.parse(read(world, ".kimi-code/config.toml"));
    expect(new Set(hooks.map((hook) => Object.keys(hook).join()))).toEqual(new Set(["event,command,timeout"]));
    expect(hooks.map(({ event }) => event)).toContain("UserPromptSubmit");
  });

  test.each([
    ["zed", "linux", ".config/zed/settings.json", "context_servers"],
    ["zed", "win32", "AppData/Roaming/Zed/settings.json", "context_servers"],
    ["claude-desktop", "darwin", "Library/Application Support/Claude/claude_desktop_config.json", "mcpServers"],
    [
      "claude-desktop",
      "win32",
      "AppData/Local/Packages/Claude_x1/LocalCache/Roaming/Claude/claude_desktop_config.json",
      "mcpServers",
    ],
    ["vscode-copilot", "darwin", "Library/Application Support/Code/User/mcp.json", "servers"],
  ])("%s on %s finds the server in %s", async (agent, platform, file, key) => {
    const world = new World();
    world.folder("AppData/Local/Packages/Claude_x1");
    const host = { platform, home: world.home, env: { LOCALAPPDATA: join(world.home, "AppData/Local") } };
    const { setup } = await agentNamed(agent).setup();
    const server = { command: "ai-memory", args: ["mcp"] };
    expect(setup.mcp({ host, folder: setup.folder(host), name: "ai-memory", server })).toMatchObject([
      { file: join(world.home, file), path: [key, "ai-memory"], value: server },
    ]);
  });
});

test.each([
  ["Output", "Error", ""],
  ["Output (stdout and stderr combined)", "Execution Error", "\n\nIf this command wrote a file, record it."],
])("a Qwen Code result is read under the labels %s and %s", (output, error, advice) => {
  const printed = `Directory: (root)\n${output}: FAIL logout\n${error}: (none)\nExit Code: 3\nSignal: (none)\nProcess Group PGID: 7`;
  expect(shellResult(printed + advice, true)).toEqual({ output: "FAIL logout", failed: true, exit: 3 });
});
