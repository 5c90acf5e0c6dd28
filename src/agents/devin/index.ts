import { text } from "../../host/fields.ts";
import type { Agent } from "../agent.ts";
import { claudeDialect } from "../dialect.ts";

export const devin: Agent = {
  id: "devin",
  title: "Devin",
  aliases: ["devin-cli"],
  setup: () => import("./setup.ts"),
  guest: {
    of: ["claude-code"],
    // The variable alone could be inherited by a Claude Code that Devin started, which always names a transcript.
    recognises: (payload, env) => Boolean(env.DEVIN_PROJECT_DIR) && !payload.transcript_path,
  },
  hooks: claudeDialect({
    renames: { compact_summary: "summary", error: "tool_response.error" },
    injectsAt: ["session-start", "user-prompt-submit"],
    toolResult(result) {
      const failed = result.failed || result.details?.success === false;
      const output = [...new Set([text(result.details?.output), result.output])].join("\n");
      return { output, failed, exit: result.exit ?? (failed ? 1 : null) };
    },
    session: (payload, env) => ({ cwd: text(env.DEVIN_PROJECT_DIR, payload.cwd) || undefined }),
  }),
};
