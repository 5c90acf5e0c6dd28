import { fields, list, text } from "../../host/fields.ts";
import type { Agent } from "../agent.ts";
import { claudeDialect, plainAnswer } from "../dialect.ts";

export const kiroCli: Agent = {
  id: "kiro-cli",
  title: "Kiro CLI",
  aliases: ["kiro", "kiro-cli-v3"],
  setup: () => import("./setup.ts"),
  hooks: claudeDialect({
    renames: { last_assistant_message: "assistant_response" },
    injectsAt: ["session-start", "user-prompt-submit"],
    answer: plainAnswer,
    toolResult(result) {
      const { exit_status, stdout, stderr } = fields(list(result.details?.result)[0]);
      const stated = /\d+$/.exec(String(exit_status));
      return {
        output: [text(stdout), text(stderr)].filter(Boolean).join("\n") || result.output,
        failed: result.failed || result.details?.success === false,
        exit: stated ? Number(stated[0]) : result.exit,
      };
    },
  }),
};
