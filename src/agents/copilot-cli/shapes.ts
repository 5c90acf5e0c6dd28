// What Copilot CLI's hooks and transcripts have in common.
import { join, resolve } from "node:path";
import { text } from "../../host/fields.ts";
import type { Environment, Host } from "../../host/host.ts";
import type { ToolResult } from "../tools.ts";

export const copilotFolder = ({ env, home }: Pick<Host, "env" | "home">): string =>
  resolve(env.COPILOT_HOME || join(home, ".copilot"));

/** Only the end of a turn names the transcript, and a session that is killed never gets there. */
export function transcriptOf(sessionId: string, env: Environment): string | undefined {
  const folder = copilotFolder({ env, home: text(env.USERPROFILE, env.HOME) });
  return /^[\w-]+$/.test(sessionId) ? join(folder, "session-state", sessionId, "events.jsonl") : undefined;
}

/** A command that fails is reported as a success. Only the last line of its output tells. */
export function resultOf(printed: string, failed: boolean): ToolResult {
  const stated = /<[^<>\n]{0,60} exit code (-?\d+)>\s{0,2}$/.exec(printed);
  return { output: printed.slice(0, stated?.index), failed, exit: stated ? Number(stated[1]) : null };
}
