import { list, text } from "../../host/fields.ts";
import type { Agent } from "../agent.ts";
import { claudeDialect } from "../dialect.ts";

export const cursor: Agent = {
  id: "cursor",
  title: "Cursor",
  aliases: ["cursor-agent"],
  setup: () => import("./setup.ts"),
  guest: { of: ["claude-code"], recognises: (payload) => "cursor_version" in payload },
  hooks: claudeDialect({
    renames: {
      session_id: "conversation_id",
      tool_response: "tool_output",
      error: "error_message",
      last_assistant_message: "text",
    },
    injectsAt: ["session-start"],
    answer: (moment, { context }) =>
      JSON.stringify(
        moment === "user-prompt-submit" ? { continue: true } : { additional_context: context || undefined },
      ),
    events(moment, { status }) {
      if (moment !== "stop" || (status !== "aborted" && status !== "error")) return undefined;
      return [{ kind: "stop", reason: status === "aborted" ? "interrupted" : "error" }];
    },
    // The output is JSON in a string.
    toolResult: ({ details = {}, ...result }) =>
      "exitCode" in details ? { ...result, output: `${text(details.stdout)}\n${text(details.stderr)}` } : result,
    session: (payload, env) => ({
      // Hooks run in Cursor's own folder. On Windows a root is spelled /c:/like/this.
      cwd:
        text(list(payload.workspace_roots)[0], env.CURSOR_PROJECT_DIR, payload.cwd).replace(/^\/(?=\w:)/, "") ||
        undefined,
      attended: payload.is_background_agent === true ? false : undefined,
    }),
  }),
};
