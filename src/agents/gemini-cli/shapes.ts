// What Gemini CLI's hooks and transcripts have in common. Qwen Code, a fork of it, words results the same way.
import { join, resolve } from "node:path";
import type { Event } from "../../events/event.ts";
import type { Host } from "../../host/host.ts";
import type { ToolResult } from "../tools.ts";

export const geminiFolder = ({ env, home }: Host): string => resolve(join(env.GEMINI_CLI_HOME || home, ".gemini"));

/** The files that a prompt names with an @ are appended to it. */
export const promptEvents = (submitted: string): Event[] => [
  { kind: "prompt", text: submitted.split("--- Content from referenced files ---", 1)[0] ?? "" },
];

const TRAILER_LINE = /^(?:Execution )?(Error|Exit Code|Signal|Background PIDs|Process Group PGID): (.*)/;

/** A command's output stands between labelled lines. Gemini leaves out an exit code of 0. */
export function shellResult(printed: string, failed: boolean): ToolResult {
  const start = /^Output(?: \([\w ]{1,40}\))?: /m.exec(printed);
  if (!start) return { output: printed, failed, exit: null };
  const lines = printed
    .slice(start.index + start[0].length)
    .trimEnd()
    .split("\n");
  // Qwen goes on to give its model advice.
  const last = lines.findLastIndex((line) => line.startsWith("Process Group PGID: "));
  if (last >= 0) lines.length = last + 1;
  if (lines.at(-1) === "</untrusted_context>") lines.pop();
  const trailer = new Map<string, string>();
  for (;;) {
    const [, label, value = ""] = TRAILER_LINE.exec(lines.at(-1) ?? "") ?? [];
    // Any other line that starts with "Error:" may be the last that the command printed.
    if (!label || trailer.has(label) || (label === "Error" && value !== "(none)")) break;
    trailer.set(label, value);
    lines.pop();
  }
  const wasKilled = (trailer.get("Signal") ?? "(none)") !== "(none)";
  const code = Number(trailer.get("Exit Code") ?? (failed || wasKilled ? Number.NaN : 0));
  return { output: lines.join("\n"), failed, exit: Number.isInteger(code) ? code : null };
}

/** The hook joins all the replies of a turn, so it pairs off with the one that opens with the same line. */
export const replyId = (event: Event): string | undefined =>
  event.kind === "reply" ? event.text.trim().split("\n", 1)[0]?.trim() : undefined;
