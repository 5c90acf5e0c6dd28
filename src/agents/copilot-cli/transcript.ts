import { join } from "node:path";
import { type Fields, fields, list, text } from "../../host/fields.ts";
import { stopReasonOf, toolInput } from "../dialect.ts";
import { abandonCalls, type Entry, finishCall, keyedBy, type Reading, type TranscriptFormat } from "../transcript.ts";
import { copilotFolder, resultOf } from "./shapes.ts";

function readAssistant({ content, toolRequests }: Fields, reading: Reading): Entry[] {
  const requests = list(toolRequests).map(fields);
  for (const { toolCallId, name, arguments: input } of requests) {
    reading.calls.set(text(toolCallId), { name: text(name), input: toolInput(input), anonymous: true });
  }
  return [{ event: { kind: "reply", text: text(content), interim: requests.length > 0 || undefined } }];
}

function readRow(type: unknown, data: Fields, reading: Reading): Entry[] {
  switch (type) {
    case "session.start":
      Object.assign(reading.header, { sessionId: text(data.sessionId), cwd: text(fields(data.context).cwd) });
      return [];
    case "user.message":
      // A source marks what an agent or a skill wrote.
      return data.source ? [] : [{ event: { kind: "prompt", text: text(data.content) } }];
    case "assistant.message":
      return readAssistant(data, reading);
    case "tool.execution_complete": {
      const printed = text(fields(data.error).message, fields(data.result).content);
      return finishCall(reading, text(data.toolCallId), resultOf(printed, data.success === false));
    }
    case "session.compaction_complete":
      return data.success === false ? [] : [{ event: { kind: "compaction", text: text(data.summaryContent) } }];
    case "session.error":
      return [{ event: { kind: "stop", reason: stopReasonOf(`${text(data.errorType)} ${text(data.message)}`) } }];
    case "abort":
      return [...abandonCalls(reading), { event: { kind: "stop", reason: "interrupted" } }];
    case "session.resume":
      return abandonCalls(reading);
    default:
      return [];
  }
}

export const format: TranscriptFormat = {
  folders: (host) => [join(copilotFolder(host), "session-state")],
  glob: "*/events.jsonl",
  recognises: (row) => row.type === "session.start",
  read(row, reading) {
    const entries = readRow(row.type, fields(row.data), reading).filter(
      ({ event }) => !row.agentId || event.kind === "command" || event.kind === "edit",
    );
    return keyedBy(text(row.id), entries);
  },
};
