import { integer, text } from "../../host/fields.ts";
import type { Agent } from "../agent.ts";
import { claudeDialect, stopReasonOf } from "../dialect.ts";

export const antigravityCli: Agent = {
  id: "antigravity-cli",
  title: "Antigravity",
  aliases: ["antigravity", "agy"],
  setup: () => import("./setup.ts"),
  hooks: claudeDialect({
    renames: {
      session_id: "conversationId",
      cwd: "workspacePaths.0",
      tool_name: "toolCall.name",
      tool_input: "toolCall.args",
    },
    injectsAt: ["user-prompt-submit"],
    answer: (_, { context }) => JSON.stringify(context ? { injectSteps: [{ ephemeralMessage: context }] } : {}),
    events(moment, { invocationNum, initialNumSteps, lastUserInput, prompt, error, parentConversationId }) {
      if (parentConversationId) return [];
      if (moment === "stop" && error) return [{ kind: "stop", reason: stopReasonOf(text(error)) }];
      if (moment !== "user-prompt-submit") return undefined;
      // The hook runs before every model call. It stands in for a start, and some builds leave the prompt out.
      if (invocationNum) return [];
      const said = { kind: "prompt", text: text(lastUserInput, prompt) } as const;
      const isFirst = invocationNum === 0 && (integer(initialNumSteps) ?? 0) <= 1;
      return isFirst ? [{ kind: "start", source: "startup" }, said] : [said];
    },
  }),
};
