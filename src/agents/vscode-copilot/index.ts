import type { Agent } from "../agent.ts";
import { claudeDialect } from "../dialect.ts";

export const vscodeCopilot: Agent = {
  id: "vscode-copilot",
  title: "VS Code Copilot",
  aliases: ["vscode", "vs-code", "code"],
  setup: () => import("./setup.ts"),
  guest: {
    of: ["claude-code", "copilot-cli"],
    recognises: (payload, env) =>
      typeof payload.timestamp === "string" &&
      ("hookEventName" in payload || ("hook_event_name" in payload && Boolean(env.VSCODE_PID) && !env.CLAUDECODE)),
  },
  hooks: claudeDialect({ renames: { session_id: "sessionId" }, injectsAt: ["session-start"] }),
};
