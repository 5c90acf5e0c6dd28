// OpenCode's plugins and its database both deal in messages and their parts.
import type { Event } from "../../events/event.ts";
import { contentText, type Fields, fields, integer, text } from "../../host/fields.ts";
import { stopReasonOf } from "../dialect.ts";
import { toolEvents } from "../tools.ts";

export function promptOf(parts: unknown[]): Event {
  const typed = contentText(parts.map(fields).filter((part) => part.type === "text" && !part.synthetic));
  // `opencode run` puts quotes around an argument with a space in it.
  const isQuoted = typed.startsWith('"') && typed.endsWith('"') && !/[^\\]"/.test(typed.slice(0, -1));
  return { kind: "prompt", text: isQuoted ? typed.slice(1, -1).replaceAll('\\"', '"') : typed };
}

/** The events in a finished part of an assistant's message. */
export function partEvents(part: Fields, message: Fields): Event[] {
  if (part.type === "text") {
    if (part.synthetic) return [];
    if (message.summary === true) return [{ kind: "compaction", text: text(part.text) }];
    return [{ kind: "reply", text: text(part.text), interim: message.finish === "tool-calls" || undefined }];
  }
  if (part.type !== "tool") return [];
  const { status, input, output, error, metadata } = fields(part.state);
  const result = {
    output: text(error, output),
    failed: status === "error",
    exit: integer(fields(metadata).exit) ?? null,
  };
  return toolEvents({ name: text(part.tool), input: fields(input) }, result);
}

export function stopOf(error: unknown): Event {
  const { name, data } = fields(error);
  const { statusCode, message } = fields(data);
  return {
    kind: "stop",
    reason: name === "MessageAbortedError" ? "interrupted" : stopReasonOf(`${statusCode} ${message}`),
  };
}
