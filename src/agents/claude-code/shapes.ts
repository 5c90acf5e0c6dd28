// What Claude Code's hooks and transcripts have in common.
import type { Event } from "../../events/event.ts";
import type { ToolResult } from "../tools.ts";

/** Commands that drive the terminal interface and ask nothing of the model. */
const LOCAL_COMMAND =
  /^\/(?:add-dir|agents|clear|compact|config|context|copy|cost|doctor|effort|exit|export|fast|help|hooks|ide|login|logout|mcp|memory|model|permissions|plugins?|quit|rename|resume|rewind|skills|stats|status|tasks|theme|usage|vim)(?:\s|$)/;

/** Opens a fresh session after plan mode. The user approved what follows, but the agent wrote it. */
const APPROVED_PLAN = "Implement the following plan:";

function element(markup: string, name: string): string {
  const start = markup.indexOf(`<${name}>`);
  const end = markup.lastIndexOf(`</${name}>`);
  return start >= 0 && end > start ? markup.slice(start + name.length + 2, end).trim() : "";
}

/** Much of what arrives in the user's name was written by the harness. */
export function promptEvents(submitted: string): Event[] {
  const opening = submitted.trimStart();
  if (opening.startsWith("[Request interrupted by user")) return [{ kind: "stop", reason: "interrupted" }];
  if (opening.startsWith("<task-notification>")) return [{ kind: "report", text: element(opening, "result") }];
  if (opening.startsWith("<bash-input>")) {
    return [
      { kind: "command", command: element(opening, "bash-input"), exit: null, output: "" },
      // The user ran it, so it opens no turn.
      { kind: "stop", reason: "done" },
    ];
  }
  if (opening.startsWith(APPROVED_PLAN)) {
    const [plan = ""] = opening
      .slice(APPROVED_PLAN.length)
      .split("If you need specific details from before exiting plan");
    return [
      { kind: "prompt", text: APPROVED_PLAN },
      { kind: "plan", text: plan },
    ];
  }
  const typed = opening.startsWith("<command-")
    ? `${element(opening, "command-name")} ${element(opening, "command-args")}`
    : opening;
  return LOCAL_COMMAND.test(typed) ? [] : [{ kind: "prompt", text: typed }];
}

/** Only a failure states its code. Success means 0, unless the command was left running or cut short. */
export function withExitCode(result: ToolResult): ToolResult {
  const stated = result.failed ? /^(?:Error: )?Exit code (\d+)\n?/.exec(result.output) : null;
  if (stated) return { ...result, exit: Number(stated[1]), output: result.output.slice(stated[0].length) };
  const isOpenEnded = result.details?.backgroundTaskId || result.details?.interrupted;
  return { ...result, exit: result.exit ?? (result.failed || isOpenEnded ? null : 0) };
}
