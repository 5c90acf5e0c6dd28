// Claude Code's hook dialect, which most agents copy. An agent states only where it differs.
import type { Event, StartSource, StopReason } from "../events/event.ts";
import { contentText, decoded, type Fields, fields, integer, text } from "../host/fields.ts";
import type { Environment } from "../host/host.ts";
import type { HookAdapter, HookReport, Injection } from "./agent.ts";
import { type Moment, pascalCase } from "./moments.ts";
import { type ToolResult, toolEvents } from "./tools.ts";

export interface Dialect {
  /** Where the agent puts each of Claude Code's fields, as a dotted path. */
  renames?: Record<string, string>;
  /** The events of a call that the common reading would get wrong. */
  events?(moment: Moment, payload: Fields): Event[] | undefined;
  /** Pairs an event with the transcript's record of it, where `tool_use_id` does not. */
  callId?(event: Event): string | undefined;
  injectsAt?: readonly Moment[];
  isUnattended?: HookAdapter["isUnattended"];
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

function renamed(payload: Fields, renames: Record<string, string> = {}): Fields {
  const common = { ...payload };
  for (const [name, path] of Object.entries(renames)) {
    const steps = path.split(".");
    common[name] = steps.reduce<unknown>((value, step) => Object(value)[step], payload) ?? payload[name];
  }
  return common;
}

function commonResult(moment: Moment, payload: Fields): ToolResult {
  const details = decoded(payload.tool_response);
  const failed = moment === "post-tool-use-failure" || Boolean(payload.error);
  const streams = [text(details.stdout, details.output), text(details.stderr)].filter(Boolean).join("\n");
  const output = text(payload.error, fields(payload.error).message, contentText(payload.tool_response), streams);
  return { output, failed, details, exit: integer(details.exit_code, details.exitCode) ?? (failed ? 1 : null) };
}

/** Some agents send a patch bare, where others have an object of arguments. */
export const toolInput = (input: unknown): Fields =>
  typeof input === "string" && !input.startsWith("{") ? { input } : decoded(input);

function eventsOf(moment: Moment, payload: Fields, dialect: Dialect): Event[] {
  const lastWords = text(payload.last_assistant_message);
  switch (moment) {
    case "session-start":
      return [{ kind: "start", source: SOURCES.find((source) => source === payload.source) ?? "startup" }];
    case "user-prompt-submit":
      return dialect.prompt?.(contentText(payload.prompt)) ?? [{ kind: "prompt", text: contentText(payload.prompt) }];
    case "pre-tool-use":
      return toolEvents({ name: text(payload.tool_name), input: toolInput(payload.tool_input) });
    case "post-tool-use":
    case "post-tool-use-failure": {
      const result = commonResult(moment, payload);
      const call = { name: text(payload.tool_name), input: toolInput(payload.tool_input) };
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
export const commonAnswer = (moment: Moment, { context, notice }: Injection, event = pascalCase(moment)): string =>
  JSON.stringify({
    hookSpecificOutput: context ? { hookEventName: event, additionalContext: context } : undefined,
    systemMessage: notice || undefined,
  });

/** For agents that hand the model whatever a hook prints. */
export const plainAnswer = (_: Moment, { context = "" }: Injection): string => context;

export const claudeDialect = (dialect: Dialect): HookAdapter => ({
  injectsAt: dialect.injectsAt ?? ["session-start", "user-prompt-submit", "post-tool-use-failure"],
  isUnattended: dialect.isUnattended,
  answer: dialect.answer ?? commonAnswer,
  read(moment, sent, env) {
    const payload = renamed(sent, dialect.renames);
    const events = dialect.events?.(moment, payload) ?? eventsOf(moment, payload, dialect);
    const delegated = Boolean(payload.agent_id);
    const callId = text(payload.tool_use_id) || undefined;
    return {
      sessionId: text(payload.session_id, integer(payload.session_id)?.toString()) || undefined,
      cwd: text(payload.cwd) || undefined,
      // A subagent's hooks may name the subagent's own transcript.
      transcript: (!delegated && text(payload.transcript_path)) || undefined,
      delegated,
      sightings: events.map((event) => ({ event, callId: dialect.callId ? dialect.callId(event) : callId })),
      ...dialect.session?.(payload, env),
    };
  },
});
