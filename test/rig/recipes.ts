// How to run each real agent against the scripted model, with no login, and how its model calls its tools.
import { join } from "node:path";
import type { Step } from "./model.ts";

export interface Recipe {
  /** A pattern, since platform packages carry the architecture in their name. */
  executable: string;
  env(url: string): Record<string, string>;
  /** What the user's home holds before ai-memory is installed. */
  files(url: string, project: string): Record<string, object | string>;
  /** Takes the prompt as its next argument. */
  headless: string[];
  shell(command: string): Step;
  write(path: string, content: string): Step;
  mcp(tool: string, input: object): Step;
  /** The same, to carry on with the latest session. */
  resume: string[];
  /** Has a subagent do `prompt`, and waits for it. */
  delegate?(prompt: string): Step[];
}

const KEY = "dummy-key-for-the-scripted-model";
const QUIET = { privacy: { usageStatisticsEnabled: false }, telemetry: { enabled: false } };

const codexCall = (tool: string, input: unknown): Step => ({
  tool: "exec",
  input: `text(await tools.${tool}(${JSON.stringify(input)}))`,
});

export const RECIPES = {
  "claude-code": {
    executable: "node_modules/@anthropic-ai/claude-code-linux-{x64,arm64}/claude",
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      DISABLE_AUTOUPDATER: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    }),
    files: (_, project) => ({
      ".claude/settings.json": {
        permissions: { allow: ["Bash", "Read", "Edit", "Write", "mcp__ai-memory"], defaultMode: "default" },
      },
      ".claude.json": {
        hasCompletedOnboarding: true,
        theme: "dark",
        customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
        projects: { [project]: { hasTrustDialogAccepted: true } },
      },
    }),
    headless: ["-p"],
    resume: ["--continue", "-p"],
    delegate: (prompt) => [
      { tool: "Agent", input: { description: "Count", prompt, subagent_type: "general-purpose" } },
    ],
    shell: (command) => ({ tool: "Bash", input: { command } }),
    write: (file_path, content) => ({ tool: "Write", input: { file_path, content } }),
    mcp: (tool, input) => ({ tool: `mcp__ai-memory__${tool}`, input }),
  },
  codex: {
    executable: "node_modules/@openai/codex-linux-*/vendor/*/bin/codex",
    env: () => ({ MOCK_API_KEY: KEY }),
    files: (url, project) => ({
      ".codex/config.toml": `model_provider = "mock"
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { daemon_updates = false, plugins = false, apps = false }

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"

[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`,
    }),
    headless: ["exec"],
    resume: ["exec", "resume", "--last"],
    delegate: (prompt) => [
      {
        tool: "spawn_agent",
        namespace: "collaboration",
        input: { task_name: "count", message: prompt, fork_turns: "none" },
      },
      { tool: "wait_agent", namespace: "collaboration", input: {} },
    ],
    shell: (cmd) => codexCall("exec_command", { cmd }),
    write: (path, content) =>
      codexCall("apply_patch", `*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch`),
    mcp: (tool, input) => codexCall(`mcp__ai_memory__${tool}`, input),
  },
  "gemini-cli": {
    executable: "more/node_modules/.bin/gemini",
    env: (url) => ({ GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" }),
    files: () => ({
      ".gemini/settings.json": {
        ...QUIET,
        security: { auth: { selectedType: "gemini-api-key" } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      },
    }),
    headless: ["-m", "gemini-2.5-pro", "--yolo", "-p"],
    resume: ["--resume", "latest", "-m", "gemini-2.5-pro", "--yolo", "-p"],
    delegate: (prompt) => [{ tool: "invoke_agent", input: { agent_name: "generalist", prompt } }],
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
    write: (file_path, content) => ({ tool: "write_file", input: { file_path, content } }),
    mcp: (tool, input) => ({ tool: `mcp_ai-memory_${tool}`, input }),
  },
  opencode: {
    executable: "more/node_modules/opencode-linux-x64/bin/opencode",
    env: () => ({
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      npm_config_offline: "true",
    }),
    files: (url) => ({
      ".config/opencode/opencode.json": {
        share: "disabled",
        permission: "allow",
        model: "mock/mock",
        provider: {
          mock: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: KEY },
            models: { mock: { limit: { context: 1_000_000, output: 8000 } } },
          },
        },
      },
    }),
    headless: ["run"],
    resume: ["run", "--continue"],
    delegate: (prompt) => [{ tool: "task", input: { description: "Count", prompt, subagent_type: "general" } }],
    shell: (command) => ({ tool: "bash", input: { command, description: "Run a command" } }),
    write: (filePath, content) => ({ tool: "write", input: { filePath, content } }),
    mcp: (tool, input) => ({ tool: `ai-memory_${tool}`, input }),
  },
  "copilot-cli": {
    executable: "more/node_modules/.bin/copilot",
    env: (url) => ({
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: "mock",
    }),
    files: (_, project) => ({ ".copilot/config.json": { trustedFolders: [project] } }),
    headless: ["--allow-all", "-p"],
    resume: ["--continue", "--allow-all", "-p"],
    delegate: (prompt) => [
      {
        tool: "task",
        input: { name: "count", description: "Count", prompt, agent_type: "general-purpose", mode: "sync" },
      },
    ],
    shell: (command) => ({ tool: "bash", input: { command, description: "Run a command" } }),
    write: (path, file_text) => ({ tool: "create", input: { path, file_text } }),
    mcp: (tool, input) => ({ tool: `ai-memory-${tool}`, input }),
  },
  "qwen-code": {
    executable: "more/node_modules/.bin/qwen",
    env: (url) => ({ OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${url}/v1`, OPENAI_MODEL: "mock" }),
    files: () => ({
      ".qwen/settings.json": {
        ...QUIET,
        security: { auth: { selectedType: "openai" } },
        general: { enableAutoUpdate: false },
      },
    }),
    headless: ["--yolo", "-p"],
    resume: ["--continue", "--yolo", "-p"],
    delegate: (prompt) => [
      {
        tool: "agent",
        input: { description: "Count", prompt, subagent_type: "general-purpose", run_in_background: false },
      },
    ],
    shell: (command) => ({ tool: "run_shell_command", input: { command, is_background: false } }),
    write: (file_path, content) => ({ tool: "write_file", input: { file_path, content } }),
    mcp: (tool, input) => ({ tool: `mcp__ai-memory__${tool}`, input }),
  },
  pi: {
    executable: "more/node_modules/.bin/pi",
    env: () => ({ PI_OFFLINE: "1", PI_TELEMETRY: "0" }),
    files: (url) => ({
      ".pi/agent/models.json": {
        providers: { mock: { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: KEY, models: [{ id: "mock" }] } },
      },
    }),
    headless: ["--provider", "mock", "--model", "mock", "-p"],
    resume: ["--continue", "--provider", "mock", "--model", "mock", "-p"],
    shell: (command) => ({ tool: "bash", input: { command } }),
    write: (path, content) => ({ tool: "write", input: { path, content } }),
    mcp: (tool, input) => ({ tool: `mcp__ai_memory__${tool}`, input }),
  },
} satisfies Record<string, Recipe>;

export type RealAgent = keyof typeof RECIPES;

/** Gemini CLI, Qwen Code and Pi are scripts. `npm run test:agents` copies its own Node here for them. */
export const NODE_FOLDER = join(import.meta.dir, "more/node_modules/.node");

export function executableOf(agent: RealAgent): string {
  const search = { cwd: import.meta.dir, absolute: true, dot: true, onlyFiles: false };
  const [path] = new Bun.Glob(RECIPES[agent].executable).scanSync(search);
  if (!path) throw new Error(`${agent} is not installed. \`npm test\` and \`npm run test:agents\` install the agents.`);
  return path;
}
