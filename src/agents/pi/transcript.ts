import { join } from "node:path";
import { contentText, type Fields, fields, integer, list, text } from "../../host/fields.ts";
import {
  abandonCalls,
  type Entry,
  entriesOf,
  finishCall,
  keyedBy,
  type Reading,
  type TranscriptFormat,
} from "../transcript.ts";
import { assistantEvents, piFolder, promptEvents, resultOf } from "./shapes.ts";

function readAssistant(message: Fields, reading: Reading): Entry[] {
  const events = assistantEvents(message);
  const wasCutShort = events.some(({ kind }) => kind === "stop");
  for (const part of wasCutShort ? [] : list(message.content).map(fields)) {
    if (part.type === "toolCall")
      reading.calls.set(text(part.id), { name: text(part.name), input: fields(part.arguments) });
  }
  return entriesOf(events);
}

function readMessage(message: Fields, reading: Reading): Entry[] {
  switch (message.role) {
    case "user":
      return [...abandonCalls(reading), ...entriesOf(promptEvents(contentText(message.content)))];
    case "assistant":
      return readAssistant(message, reading);
    case "toolResult":
      return finishCall(reading, text(message.toolCallId), resultOf(message));
    case "bashExecution": {
      const exit = integer(message.exitCode) ?? null;
      return [
        { event: { kind: "command", command: text(message.command), exit, output: text(message.output) } },
        // The user ran it, so it opens no turn.
        { event: { kind: "stop", reason: "done" } },
      ];
    }
    default:
      return [];
  }
}

export const format: TranscriptFormat = {
  folders: (host) => [join(piFolder(host), "sessions")],
  glob: "*/*.jsonl",
  recognises: (row) => row.type === "session" && "cwd" in row,
  read(row, reading) {
    if (row.type === "session") Object.assign(reading.header, { sessionId: text(row.id), cwd: text(row.cwd) });
    const entries: Entry[] =
      row.type === "compaction"
        ? [{ event: { kind: "compaction", text: text(row.summary) } }]
        : readMessage(fields(row.message), reading);
    // Row ids are short, but with their time they are unique, and a fork keeps both.
    const key = text(row.id) && `${text(row.timestamp)}:${text(row.id)}`;
    return keyedBy(key, entries);
  },
};
