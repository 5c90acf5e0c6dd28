import type { Agent } from "../agent.ts";

export const zed: Agent = {
  id: "zed",
  title: "Zed",
  aliases: [],
  setup: () => import("./setup.ts"),
};
