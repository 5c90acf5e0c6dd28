import type { Agent } from "../agent.ts";
import { claudeDialect, plainAnswer } from "../dialect.ts";

export const kimiCode: Agent = {
  id: "kimi-code",
  title: "Kimi Code",
  aliases: ["kimi"],
  setup: () => import("./setup.ts"),
  hooks: claudeDialect({
    renames: { tool_use_id: "tool_call_id", tool_response: "tool_output" },
    // What a start hook prints is thrown away.
    injectsAt: ["user-prompt-submit"],
    answer: plainAnswer,
  }),
};
