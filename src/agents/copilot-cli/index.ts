import { fields, text } from "../../host/fields.ts";
import type { Agent } from "../agent.ts";
import { hasPromptFlag } from "../arguments.ts";
import { claudeDialect } from "../dialect.ts";
import { resultOf, transcriptOf } from "./shapes.ts";

export const copilotCli: Agent = {
  id: "copilot-cli",
  title: "Copilot CLI",
  aliases: ["copilot", "github-copilot"],
  setup: () => import("./setup.ts"),
  transcripts: async () => (await import("./transcript.ts")).format,
  guest: {
    of: ["claude-code", "vscode-copilot"],
    // Its variables are inherited by agents that it starts, but Claude Code sends no timestamp.
    recognises: (payload, env) => env.COPILOT_CLI === "1" && "timestamp" in payload && !("hookEventName" in payload),
  },
  hooks: claudeDialect({
    isUnattended: hasPromptFlag,
    // Hooks under Claude Code's event names get its spelling of most fields.
    renames: { session_id: "sessionId", tool_name: "toolName", tool_input: "toolArgs", tool_result: "toolResult" },
    injectsAt: ["session-start", "user-prompt-submit"],
    answer: (_, { context }) => JSON.stringify({ additionalContext: context || undefined }),
    // A subagent has a session id of its own and a prompt like a person's. Its work is in its parent's transcript.
    events: (_, payload) => (payload.agentId || payload.agent_id ? [] : undefined),
    toolResult({ output, failed }, { tool_result }) {
      const { textResultForLlm, text_result_for_llm } = fields(tool_result);
      return resultOf(text(textResultForLlm, text_result_for_llm, output), failed);
    },
    session: ({ session_id }, env) => ({ transcript: transcriptOf(text(session_id), env) }),
  }),
};
