import type { Agent } from "./agent.ts";
import { antigravityCli } from "./antigravity-cli/index.ts";
import { claudeCode } from "./claude-code/index.ts";
import { claudeDesktop } from "./claude-desktop/index.ts";
import { codex } from "./codex/index.ts";
import { copilotCli } from "./copilot-cli/index.ts";
import { cursor } from "./cursor/index.ts";
import { devin } from "./devin/index.ts";
import { droid } from "./droid/index.ts";
import { geminiCli } from "./gemini-cli/index.ts";
import { kimiCode } from "./kimi-code/index.ts";
import { kiroCli } from "./kiro-cli/index.ts";
import { opencode } from "./opencode/index.ts";
import { pi } from "./pi/index.ts";
import { qwenCode } from "./qwen-code/index.ts";
import { vscodeCopilot } from "./vscode-copilot/index.ts";
import { zed } from "./zed/index.ts";

export const AGENTS: readonly Agent[] = [
  claudeCode,
  codex,
  geminiCli,
  opencode,
  copilotCli,
  qwenCode,
  pi,
  cursor,
  vscodeCopilot,
  kimiCode,
  kiroCli,
  droid,
  antigravityCli,
  devin,
  claudeDesktop,
  zed,
];

export function agentNamed(name: string): Agent | undefined {
  const wanted = name.toLowerCase().replaceAll("_", "-");
  return AGENTS.find(({ id, aliases }) => id === wanted || aliases.includes(wanted));
}
