// A made-up session, sent through this executable's real hooks.

import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Failure } from "../host/failure.ts";
import { decoded, type Fields, fields, text } from "../host/fields.ts";
import { removeTree } from "../host/remove-tree.ts";

type Call = [event: string, payload: object];

const prompt = (words: string): Call => ["user-prompt-submit", { prompt: words }];
const reply = (words: string): Call => ["stop", { last_assistant_message: words }];
const tool = (name: string, input: object, stdout = ""): Call => [
  "post-tool-use",
  { tool_name: name, tool_input: input, tool_response: { stdout } },
];
const edit = (path: string): Call => tool("Edit", { file_path: path });
const failure = (command: string, output: string): Call => [
  "post-tool-use-failure",
  { tool_name: "Bash", tool_input: { command }, error: `Exit code 1\n${output}` },
];

const SESSION: Call[] = [
  ["session-start", { source: "startup" }],
  prompt("Add refresh tokens to the login API."),
  failure("npm install jose@6", "npm error code EBADENGINE\nnpm error engine Unsupported: jose@6 requires Node 22"),
  reply("Before I go on: which Node versions do you support, and who issues the tokens?"),
  prompt("This project doesn't run on Node 18. Auth is Cognito. Don't add another provider."),
  tool("Bash", { command: "npm install jose@5" }, "added 1 package in 2s"),
  edit("src/auth/refresh.ts"),
  edit("test/auth.test.ts"),
  tool("Bash", { command: "npm test" }, "Tests: 14 passed, 14 total"),
  reply(
    "Refresh tokens now rotate on every use. I went with DynamoDB for them, because the Redis instance isn't persistent.",
  ),
  prompt("Also revoke them on logout."),
  tool("TodoWrite", {
    todos: [
      { content: "Write a test for revoking on logout", status: "completed" },
      { content: "Call revokeAll from the logout handler", status: "in_progress" },
      { content: "Run the tests again", status: "pending" },
    ],
  }),
  edit("test/auth.test.ts"),
  edit("src/auth/logout.ts"),
  failure(
    "npm test",
    "● auth › revokes on logout\n\nExpected: 401\nReceived: 200\n\nTests: 1 failed, 14 passed, 15 total",
  ),
];

export function runDemo(print: (text: string) => void): void {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "ai-memory-demo-")));
  const cwd = join(home, "login-api");
  mkdirSync(cwd);
  const hook = (agent: string, [event, payload]: Call): Fields => {
    const { stdout, stderr } = Bun.spawnSync([process.execPath, "hook", "--event", event, "--agent", agent], {
      env: {
        HOME: home,
        USERPROFILE: home,
        SystemRoot: process.env.SystemRoot,
        AI_MEMORY_DATA_DIR: join(home, "data"),
      },
      stdin: Buffer.from(JSON.stringify({ session_id: agent, cwd, ...payload })),
    });
    if (stderr.length > 0) throw new Failure("unavailable", stderr.toString().trim());
    return decoded(stdout.toString());
  };

  try {
    print("1. Claude Code is at work. Its hooks record three prompts, some edits and a failing test.");
    for (const call of SESSION) hook("claude-code", call);
    print("2. It is killed, with no chance to say goodbye.");
    print("3. Codex starts in the same directory, and receives this:\n");
    print(text(fields(hook("codex", ["session-start", { source: "startup" }]).hookSpecificOutput).additionalContext));
    print("\nThat was a throwaway directory, and no model was called. To connect your own agents:");
    print(process.env.npm_lifecycle_event === "start" ? "npm start -- setup" : "ai-memory setup");
  } finally {
    // The folds that the hooks started may still be finishing.
    removeTree(home);
  }
}
