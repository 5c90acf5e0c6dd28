import { join, resolve } from "node:path";
import { CORE_EVENTS, hookItems, mcpServerIn, TIMEOUT_SECONDS, versioned } from "../config-shapes.ts";
import type { Edit, HookContext, Setup } from "../setup.ts";

const V2_AGENT = "agents/ai-memory.json";
const V3_HOOKS = "hooks/ai-memory.json";

/** The v2 engine has hooks only inside an agent's definition, so it gets an agent of ours. */
const v2 = (context: HookContext): Edit[] => [
  ...Object.entries({ name: "ai-memory", tools: ["*"], includeMcpJson: true }).map(
    ([key, value]): Edit => ({ kind: "default", file: join(context.folder, V2_AGENT), path: [key], value }),
  ),
  ...hookItems(context, {
    file: V2_AGENT,
    events: {
      agentSpawn: "SessionStart",
      userPromptSubmit: "UserPromptSubmit",
      postToolUse: "PostToolUse",
      stop: "Stop",
    },
    windows: "powershell",
    item: (command) => ({ command, timeout_ms: TIMEOUT_SECONDS * 1000 }),
  }),
];

const v3 = (context: HookContext): Edit[] => [
  versioned(context, V3_HOOKS, "v1"),
  ...hookItems(context, {
    file: V3_HOOKS,
    events: CORE_EVENTS,
    windows: "powershell",
    path: () => ["hooks"],
    item: (command, trigger) => ({ name: `ai-memory ${trigger}`, trigger, action: { type: "command", command } }),
  }),
];

export const setup: Setup = {
  program: "kiro-cli",
  folder: ({ env, home }) => resolve(env.KIRO_HOME || join(home, ".kiro")),
  afterInstall: "Kiro's v2 engine has no global hooks. Start it with `kiro-cli chat --agent ai-memory`, or use `--v3`.",
  hooks: (context) => [...v2(context), ...v3(context)],
  mcp: mcpServerIn("settings/mcp.json"),
};
