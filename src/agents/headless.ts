import type { Host } from "../host/host.ts";

/** How to put one question to an agent, with its hooks, tools and transcript off. It signs in by itself. */
export interface Headless {
  program: string;
  /** What the agent adds to every request. */
  overheadTokens: number;
  /** `input` goes to its stdin, where other users of the machine cannot see it. */
  start(run: { host: Host; model: string; instructionsFile: string; text: string; maxOutputTokens: number }): {
    args: string[];
    env?: Record<string, string | undefined>;
    input: string;
  };
  read(stdout: string): { text?: string; tokens: number; error?: string };
}
