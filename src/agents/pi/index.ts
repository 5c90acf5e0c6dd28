import type { Agent } from "../agent.ts";

export const pi: Agent = {
  id: "pi",
  title: "Pi",
  aliases: [],
  transcripts: async () => (await import("./transcript.ts")).format,
};
