import { fields } from "../../host/fields.ts";
import type { Agent } from "../agent.ts";
import { claudeDialect } from "../dialect.ts";
import { pluginSession } from "../plugin-session.ts";
import { assistantEvents, promptEvents, resultOf } from "./shapes.ts";

export const pi: Agent = {
  id: "pi",
  title: "Pi",
  aliases: [],
  setup: () => import("./setup.ts"),
  transcripts: async () => (await import("./transcript.ts")).format,
  hooks: claudeDialect({
    renames: { tool_name: "toolName", tool_use_id: "toolCallId", tool_input: "input" },
    injectsAt: ["session-start", "user-prompt-submit"],
    events: (moment, { message }) => (moment === "stop" && message ? assistantEvents(fields(message)) : undefined),
    prompt: promptEvents,
    toolResult: (result, payload) => (payload.content ? resultOf(payload) : result),
    session: pluginSession,
  }),
};
