// Puts a question to the user's own agent, in an empty directory, and leaves nothing of it running.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { headless as claude } from "../agents/claude-code/headless.ts";
import { headless as codex } from "../agents/codex/headless.ts";
import type { Headless } from "../agents/headless.ts";
import { findProgram, type Host } from "../host/host.ts";
import type { Question, Spent } from "./call.ts";
import { ModelFault, saysTooLong } from "./fault.ts";

const OUTPUT_MAX_BYTES = 4 * 1024 * 1024;
const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export const AGENTS = { "claude-cli": claude, "codex-cli": codex };

/** An agent from npm is a launcher with a child of its own. */
function endWithChildren({ platform }: Host, { pid }: Bun.Subprocess): void {
  try {
    if (platform === "win32") Bun.spawnSync(["taskkill", "/pid", String(pid), "/t", "/f"], { windowsHide: true });
    else process.kill(-pid, "SIGKILL");
  } catch {
    // It has just ended by itself.
  }
}

export async function askAgent(
  host: Host,
  agent: Headless,
  model: string,
  { instructions, text, maxOutputTokens }: Question,
  deadline: AbortSignal,
): Promise<Spent<string>> {
  const program = findProgram(host, agent.program);
  if (!program) throw new ModelFault(`\`${agent.program}\` is not on PATH.`, { isFree: true });
  const folder = mkdtempSync(join(tmpdir(), "ai-memory-model-"));
  const removeFolder = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  try {
    const instructionsFile = join(folder, "instructions.md");
    writeFileSync(instructionsFile, instructions);
    const { args, env, input } = agent.start({ host, model, instructionsFile, text, maxOutputTokens });
    const child = Bun.spawn([program, ...args], {
      cwd: folder,
      // Should an administrator's hooks run all the same, the fold that they start asks no model.
      env: { ...host.env, ...env, PWD: folder, AI_MEMORY_LLM_PROVIDER: "off" },
      stdin: Buffer.from(input),
      stderr: "pipe",
      maxBuffer: OUTPUT_MAX_BYTES,
      detached: host.platform !== "win32",
      windowsHide: true,
    });
    const end = (): void => endWithChildren(host, child);
    // In a process group of its own, the agent would not hear the Ctrl-C that ends us.
    const leave = (signal: NodeJS.Signals): void => {
      end();
      removeFolder();
      process.kill(process.pid, signal);
    };
    deadline.addEventListener("abort", end);
    for (const signal of ENDING_SIGNALS) process.once(signal, leave);
    const [stdout, stderr, status] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
    deadline.removeEventListener("abort", end);
    for (const signal of ENDING_SIGNALS) process.off(signal, leave);
    const { text: result, tokens, error } = agent.read(stdout);
    if (status === 0 && result !== undefined && !error) return { result, tokens };
    const detail = error ?? stderr.trim().split("\n").slice(-2).join(" ");
    throw new ModelFault(`\`${agent.program}\` gave no answer (exit ${status}).`, {
      detail,
      isFree: tokens === 0,
      isTooLong: saysTooLong(detail),
    });
  } finally {
    removeFolder();
  }
}
