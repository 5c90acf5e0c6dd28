import type { Agent } from "../agent.ts";
import { claudeDialect } from "../dialect.ts";

export const codex: Agent = {
  id: "codex",
  title: "Codex",
  aliases: ["codex-cli"],
  transcripts: async () => (await import("./transcript.ts")).format,
  setup: () => import("./setup.ts"),
  // Its hooks give no exit codes and do not say whether a person is there. The transcript has both.
  hooks: claudeDialect({ injectsAt: ["session-start", "user-prompt-submit"] }),
};
