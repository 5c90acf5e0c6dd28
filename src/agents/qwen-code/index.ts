import { contentText, fields, text } from "../../host/fields.ts";
import type { Agent } from "../agent.ts";
import { claudeDialect } from "../dialect.ts";
import { promptEvents, shellResult } from "../gemini-cli/shapes.ts";
import { isOneShot } from "./one-shot.ts";

/**
 * Qwen's own memory keeper works after a turn has ended, and its calls look like the session's. It reads the project
 * and writes to Qwen's folder. What the session itself read is in the transcript.
 */
const READS = /^(?:read_file|read_many_files|grep_search|glob|list_directory)$/;
const OWN_MEMORY = /[\\/]\.qwen[\\/](?:projects[\\/][^\\/]+[\\/])?memor(?:y|ies)[\\/]/;

export const qwenCode: Agent = {
  id: "qwen-code",
  title: "Qwen Code",
  aliases: ["qwen"],
  setup: () => import("./setup.ts"),
  transcripts: async () => (await import("./transcript.ts")).format,
  hooks: claudeDialect({
    isUnattended: isOneShot,
    renames: { tool_use_id: "tool_call_id", prompt: "submitted_prompt" },
    injectsAt: ["session-start", "user-prompt-submit"],
    events: (_, { tool_name, tool_input }) =>
      READS.test(text(tool_name)) || OWN_MEMORY.test(text(fields(tool_input).file_path)) ? [] : undefined,
    prompt: promptEvents,
    toolResult: ({ output, failed, details }) => shellResult(output || contentText(details?.llmContent), failed),
  }),
};
