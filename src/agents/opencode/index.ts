import { fields, list } from "../../host/fields.ts";
import type { Agent } from "../agent.ts";
import { claudeDialect } from "../dialect.ts";
import { pluginSession } from "../plugin-session.ts";
import { partEvents, promptOf, stopOf } from "./shapes.ts";

export const opencode: Agent = {
  id: "opencode",
  title: "OpenCode",
  aliases: ["open-code"],
  setup: () => import("./setup.ts"),
  transcripts: async () => (await import("./transcript.ts")).format,
  hooks: claudeDialect({
    renames: { tool_use_id: "part.callID" },
    injectsAt: ["session-start", "user-prompt-submit"],
    events(moment, { part, parts, error }) {
      if (parts) return [promptOf(list(parts))];
      if (part) return partEvents(fields(part), { summary: moment === "post-compact" });
      return moment === "stop-failure" ? [stopOf(error)] : undefined;
    },
    session: pluginSession,
  }),
};
