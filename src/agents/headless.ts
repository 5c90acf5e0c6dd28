import type { Host } from "../host/host.ts";

/** How to put one question to an agent, with its hooks, tools and transcript off. It signs in by itself. */
export interface Headless {
  program: string;
  /** What the agent adds to every request. */
  overheadTokens: number;
  /** `instructionsFile` is in the agent's empty working directory. The question goes to its stdin. */
  start(run: { host: Host; model: string; instructionsFile: string; text: string; maxOutputTokens: number }): {
    args: string[];
    env?: Record<string, string | undefined>;
    input: string;
  };
  read(stdout: string): { text?: string; tokens: number; error?: string };
}
