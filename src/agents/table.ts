import type { Agent } from "./agent.ts";
import { claudeCode } from "./claude-code/index.ts";
import { codex } from "./codex/index.ts";
import { pi } from "./pi/index.ts";

export const AGENTS: readonly Agent[] = [claudeCode, codex, pi];

export function agentNamed(name: string): Agent | undefined {
  const wanted = name.toLowerCase().replaceAll("_", "-");
  return AGENTS.find(({ id, aliases }) => id === wanted || aliases.includes(wanted));
}
