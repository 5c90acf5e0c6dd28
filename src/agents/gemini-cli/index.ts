import { contentText, fields, text } from "../../host/fields.ts";
import type { Agent } from "../agent.ts";
import { hasPromptFlag } from "../arguments.ts";
import { claudeDialect, commonAnswer } from "../dialect.ts";
import { promptEvents, replyId, shellResult } from "./shapes.ts";

export const geminiCli: Agent = {
  id: "gemini-cli",
  title: "Gemini CLI",
  aliases: ["gemini"],
  setup: () => import("./setup.ts"),
  transcripts: async () => (await import("./transcript.ts")).format,
  hooks: claudeDialect({
    isUnattended: hasPromptFlag,
    renames: { last_assistant_message: "prompt_response" },
    // Text from a start hook is dropped after /clear, and costs a headless run its prompt when it is resumed.
    injectsAt: ["user-prompt-submit"],
    answer: (moment, injection) => commonAnswer(moment, injection, "BeforeAgent"),
    events: (_, payload) =>
      payload.prompt_response === "[no response text]" ? [{ kind: "stop", reason: "error" }] : undefined,
    prompt: promptEvents,
    callId: replyId,
    toolResult(_, { tool_response }) {
      const { llmContent, error } = fields(tool_response);
      return shellResult(text(fields(error).message, contentText(llmContent)), Boolean(error));
    },
  }),
};
