import type { Agent } from "../agent.ts";
import { claudeDialect } from "../dialect.ts";

export const droid: Agent = {
  id: "droid",
  title: "Factory Droid",
  aliases: ["factory", "factory-droid"],
  setup: () => import("./setup.ts"),
  hooks: claudeDialect({ injectsAt: ["session-start", "user-prompt-submit"] }),
};
