// Claude Code's hook dialect, which most agents copy. An agent states only where it differs.
import type { Event, StartSource, StopReason } from "../events/event.ts";
import type { Environment } from "../host/host.ts";
import type { HookAdapter, HookReport, Injection } from "./agent.ts";
import { contentText, decoded, type Fields, fields, integer, text } from "./fields.ts";
import { type Moment, pascalCase } from "./moments.ts";
import { type ToolResult, toolEvents } from "./tools.ts";

export interface Dialect {
  injectsAt?: readonly Moment[];
  answer?: HookAdapter["answer"];
  /** Corrects the result of a tool call as the common fields give it. */
  toolResult?(result: ToolResult, payload: Fields): ToolResult;
  /** The events in a submitted prompt, where that can be something other than the user's words. */
  prompt?(submitted: string): Event[];
  /** What the agent says about the session outside the common fields. */
  session?(payload: Fields, env: Environment): Partial<HookReport>;
}

const SOURCES: readonly StartSource[] = ["resume", "fork", "clear", "compact"];

export const stopReasonOf = (error: string): StopReason =>
  /limit|quota|billing|\b429\b/i.test(error) ? "limit" : "error";

function commonResult(moment: Moment, payload: Fields): ToolResult {
  const details = decoded(payload.tool_response);
  const failed = moment === "post-tool-use-failure" || Boolean(payload.error);
  const streams = [text(details.stdout, details.output), text(details.stderr)].filter(Boolean).join("\n");
  const output = text(payload.error, contentText(payload.tool_response), streams);
  return { output, failed, details, exit: integer(details.exit_code, details.exitCode) ?? (failed ? 1 : null) };
}

function eventsOf(moment: Moment, payload: Fields, dialect: Dialect): Event[] {
  const lastWords = text(payload.last_assistant_message);
  switch (moment) {
    case "session-start":
      return [{ kind: "start", source: SOURCES.find((source) => source === payload.source) ?? "startup" }];
    case "user-prompt-submit":
      return dialect.prompt?.(contentText(payload.prompt)) ?? [{ kind: "prompt", text: contentText(payload.prompt) }];
    case "pre-tool-use":
      return toolEvents({ name: text(payload.tool_name), input: decoded(payload.tool_input) });
    case "post-tool-use":
    case "post-tool-use-failure": {
      const result = commonResult(moment, payload);
      const call = { name: text(payload.tool_name), input: decoded(payload.tool_input) };
      return toolEvents(call, dialect.toolResult?.(result, payload) ?? result);
    }
    case "post-compact":
      return [{ kind: "compaction", text: text(payload.compact_summary) }];
    case "stop":
      return [lastWords ? { kind: "reply", text: lastWords } : { kind: "stop", reason: "done" }];
    case "stop-failure":
      return [{ kind: "stop", reason: stopReasonOf(text(payload.error, fields(payload.error).message)) }];
    case "interrupt":
      return [{ kind: "stop", reason: "interrupted" }];
    case "subagent-stop":
      // With an empty type it is the compactor, whose summary comes with its own event.
      return payload.agent_type === "" ? [] : [{ kind: "report", text: lastWords }];
    case "session-end":
      return [{ kind: "end" }];
    case "pre-compact":
    case "subagent-start":
    case "other":
      return [];
  }
}

/** Codex rejects any other top-level key. */
export const commonAnswer = (moment: Moment, { context, notice }: Injection): string =>
  JSON.stringify({
    hookSpecificOutput: context ? { hookEventName: pascalCase(moment), additionalContext: context } : undefined,
    systemMessage: notice || undefined,
  });

export const claudeDialect = (dialect: Dialect): HookAdapter => ({
  injectsAt: dialect.injectsAt ?? ["session-start", "user-prompt-submit", "post-tool-use-failure"],
  answer: dialect.answer ?? commonAnswer,
  read(moment, payload, env) {
    const delegated = Boolean(payload.agent_id);
    const callId = text(payload.tool_use_id) || undefined;
    return {
      sessionId: text(payload.session_id, integer(payload.session_id)?.toString()) || undefined,
      cwd: text(payload.cwd) || undefined,
      // A subagent's hooks may name the subagent's own transcript.
      transcript: (!delegated && text(payload.transcript_path)) || undefined,
      delegated,
      sightings: eventsOf(moment, payload, dialect).map((event) => ({ event, callId })),
      ...dialect.session?.(payload, env),
    };
  },
});
