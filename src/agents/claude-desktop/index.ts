import type { Agent } from "../agent.ts";

export const claudeDesktop: Agent = {
  id: "claude-desktop",
  title: "Claude Desktop",
  aliases: [],
  setup: () => import("./setup.ts"),
};
