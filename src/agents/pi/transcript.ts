import { join } from "node:path";
import { stopReasonOf } from "../dialect.ts";
import { contentText, type Fields, fields, integer, list, text } from "../fields.ts";
import { abandonCalls, type Entry, finishCall, type Reading, type TranscriptFormat } from "../transcript.ts";

function readAssistant(message: Fields, reading: Reading): Entry[] {
  const { content, stopReason } = message;
  const reply: Entry = {
    event: { kind: "reply", text: contentText(content), interim: stopReason !== "stop" || undefined },
  };
  if (stopReason === "aborted") return [reply, { event: { kind: "stop", reason: "interrupted" } }];
  if (stopReason === "error")
    return [reply, { event: { kind: "stop", reason: stopReasonOf(text(message.errorMessage)) } }];
  for (const part of list(content).map(fields)) {
    if (part.type === "toolCall")
      reading.calls.set(text(part.id), { name: text(part.name), input: fields(part.arguments) });
  }
  return [reply];
}

function readResult(message: Fields, reading: Reading): Entry[] {
  const printed = contentText(message.content);
  const stated = /Command exited with code (\d+)\s{0,2}$/.exec(printed);
  const failed = Boolean(message.isError || stated);
  const exit = stated ? Number(stated[1]) : failed ? null : 0;
  return finishCall(reading, text(message.toolCallId), { output: printed.slice(0, stated?.index), failed, exit });
}

function readMessage(message: Fields, reading: Reading): Entry[] {
  switch (message.role) {
    case "user":
      return [...abandonCalls(reading), { event: { kind: "prompt", text: contentText(message.content) } }];
    case "assistant":
      return readAssistant(message, reading);
    case "toolResult":
      return readResult(message, reading);
    case "bashExecution": {
      const exit = integer(message.exitCode) ?? null;
      return [{ event: { kind: "command", command: text(message.command), exit, output: text(message.output) } }];
    }
    default:
      return [];
  }
}

export const format: TranscriptFormat = {
  folders: ({ env, home }) => [join(env.PI_CODING_AGENT_DIR || join(home, ".pi", "agent"), "sessions")],
  glob: "*/*.jsonl",
  recognises: (row) => row.type === "session" && "cwd" in row,
  read(row, reading) {
    if (row.type === "session") Object.assign(reading.header, { sessionId: text(row.id), cwd: text(row.cwd) });
    const entries: Entry[] =
      row.type === "compaction"
        ? [{ event: { kind: "compaction", text: text(row.summary) } }]
        : readMessage(fields(row.message), reading);
    // Row ids are short, but with their time they are unique, and a fork keeps both.
    const key = text(row.id) && `${text(row.id)}:${text(row.timestamp)}`;
    return entries.map((entry, index) => ({ ...entry, key: key && `${key}:${index}` }));
  },
};
