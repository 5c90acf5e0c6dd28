// The task, as the agents that cannot be run here would report it. These payloads follow their documentation.
import { TASK } from "./task.ts";

const { prompt, command, failure, reply } = TASK;
const cwd = "/home/user/project";
const path = `${cwd}/${TASK.file}`;

const calls = (common: object, moments: [string, object][], env = {}) =>
  moments.map(([hook, fields]) => ({ hook, payload: { ...common, ...fields }, env }));

/** `exit` and `reply` are what the agent's hooks tell of the failing command and of the last words. */
export const DOCUMENTED = {
  cursor: {
    exit: 3,
    reply,
    calls: calls({ conversation_id: "c1", cursor_version: "3.20.0", workspace_roots: [cwd], transcript_path: null }, [
      ["session-start", { hook_event_name: "sessionStart", session_id: "c1", is_background_agent: false }],
      ["user-prompt-submit", { hook_event_name: "beforeSubmitPrompt", prompt, attachments: [] }],
      ["post-tool-use", { tool_name: "Write", tool_input: { file_path: path }, tool_output: "{}", tool_use_id: "t1" }],
      [
        "post-tool-use",
        {
          tool_name: "Shell",
          tool_input: { command },
          tool_output: JSON.stringify({ exitCode: 3, stdout: failure }),
          tool_use_id: "t2",
        },
      ],
      ["stop", { hook_event_name: "afterAgentResponse", text: reply }],
      ["stop", { hook_event_name: "stop", status: "completed" }],
    ]),
  },
  "vscode-copilot": {
    calls: calls({ sessionId: "v1", timestamp: "2027-01-02T09:14:00.000Z", cwd }, [
      ["session-start", { hookEventName: "SessionStart", source: "new" }],
      ["user-prompt-submit", { hookEventName: "UserPromptSubmit", prompt }],
      [
        "post-tool-use",
        { hookEventName: "PostToolUse", tool_name: "editFiles", tool_input: { files: [path] }, tool_use_id: "t1" },
      ],
      [
        "post-tool-use",
        {
          hookEventName: "PostToolUse",
          tool_name: "run_in_terminal",
          tool_input: { command },
          tool_response: failure,
          tool_use_id: "t2",
        },
      ],
      ["stop", { hookEventName: "Stop", stop_hook_active: false }],
    ]),
  },
  "kimi-code": {
    exit: 1,
    calls: calls({ session_id: "k1", client_type: "kimi_code_cli", cwd }, [
      ["session-start", { source: "startup" }],
      ["user-prompt-submit", { prompt: [{ type: "text", text: prompt }] }],
      [
        "post-tool-use",
        { tool_name: "Write", tool_input: { path }, tool_call_id: "t1", tool_output: "Wrote 10 bytes" },
      ],
      ["post-tool-use-failure", { tool_name: "Bash", tool_input: { command }, tool_call_id: "t2", error: failure }],
      ["stop", {}],
    ]),
  },
  "kiro-cli": {
    exit: 3,
    reply,
    calls: calls({ session_id: "r1", cwd }, [
      ["session-start", { hook_event_name: "agentSpawn" }],
      ["user-prompt-submit", { hook_event_name: "userPromptSubmit", prompt }],
      [
        "post-tool-use",
        {
          tool_name: "fs_write",
          tool_input: { command: "create", path },
          tool_response: { success: true, result: [""] },
        },
      ],
      [
        "post-tool-use",
        {
          tool_name: "execute_bash",
          tool_input: { command },
          tool_response: { success: true, result: [{ exit_status: "3", stdout: "", stderr: failure }] },
        },
      ],
      ["stop", { assistant_response: reply }],
    ]),
  },
  droid: {
    calls: calls({ session_id: "f1", permission_mode: "off", cwd }, [
      ["session-start", { source: "startup" }],
      ["user-prompt-submit", { prompt }],
      ["post-tool-use", { tool_name: "Create", tool_input: { file_path: path }, tool_response: { success: true } }],
      ["post-tool-use", { tool_name: "Execute", tool_input: { command }, tool_response: failure }],
      ["stop", { stop_hook_active: false }],
    ]),
  },
  "antigravity-cli": {
    exit: 1,
    calls: calls({ conversationId: "a1", workspacePaths: [cwd], lastUserInput: prompt }, [
      ["user-prompt-submit", { invocationNum: 0, initialNumSteps: 1 }],
      ["post-tool-use", { stepIdx: 2, toolCall: { name: "write_to_file", args: { TargetFile: path } }, error: "" }],
      ["user-prompt-submit", { invocationNum: 1, initialNumSteps: 3 }],
      [
        "post-tool-use",
        { stepIdx: 4, toolCall: { name: "run_command", args: { CommandLine: command } }, error: failure },
      ],
      ["stop", { terminationReason: "NO_TOOL_CALL", error: "" }],
    ]),
  },
  devin: {
    exit: 1,
    calls: calls(
      { session_id: "d1" },
      [
        ["session-start", { source: "startup" }],
        ["user-prompt-submit", { prompt }],
        [
          "post-tool-use",
          {
            tool_name: "edit",
            tool_input: { file_path: path },
            tool_response: { success: true, output: "", error: null },
          },
        ],
        [
          "post-tool-use",
          {
            tool_name: "exec",
            tool_input: { command, shell_id: "main" },
            tool_response: { success: false, output: failure, error: null },
          },
        ],
        ["stop", { stop_hook_active: false }],
      ],
      { DEVIN_PROJECT_DIR: cwd },
    ),
  },
};
