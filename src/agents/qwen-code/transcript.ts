import { join } from "node:path";
import { contentText, type Fields, fields, list, text } from "../../host/fields.ts";
import { promptEvents, shellResult } from "../gemini-cli/shapes.ts";
import {
  abandonCalls,
  type Entry,
  entriesOf,
  finishCall,
  keyedBy,
  type Reading,
  type TranscriptFormat,
} from "../transcript.ts";
import { qwenFolder } from "./folder.ts";

function readAssistant(parts: Fields[], reading: Reading): Entry[] {
  const calls = parts.flatMap(({ functionCall }) => (functionCall ? [fields(functionCall)] : []));
  for (const { id, name, args } of calls) reading.calls.set(text(id), { name: text(name), input: fields(args) });
  const said = contentText(parts.filter((part) => !part.thought));
  return [{ event: { kind: "reply", text: said, interim: calls.length > 0 || undefined } }];
}

function readResult({ id, response }: Fields, reading: Reading): Entry[] {
  const { output, error } = fields(response);
  return finishCall(reading, text(id), shellResult(text(error, output), Boolean(error)));
}

function readRow(row: Fields, reading: Reading): Entry[] {
  const parts = list(fields(row.message).parts).map(fields);
  const { displayText, compressedHistory } = fields(row.systemPayload);
  if (row.type === "assistant") return readAssistant(parts, reading);
  if (row.type === "tool_result") return parts.flatMap((part) => readResult(fields(part.functionResponse), reading));
  if (row.subtype === "chat_compression") {
    return [{ event: { kind: "compaction", text: contentText(fields(list(compressedHistory)[0]).parts) } }];
  }
  if (row.type !== "user" || (row.provenance ?? "real_user") !== "real_user") return [];
  // The other parts are what hooks and @-mentions added.
  const prompt = entriesOf(promptEvents(text(displayText, parts[0]?.text)));
  return row.subtype ? prompt : [...abandonCalls(reading), ...prompt];
}

export const format: TranscriptFormat = {
  folders: (host) => [join(qwenFolder(host), "projects")],
  glob: "*/{chats,subagents}/**/*.jsonl",
  recognises: (row) => "sessionId" in row && "parts" in fields(row.message),
  read(row, reading) {
    const { header } = reading;
    header.sessionId ||= text(row.sessionId);
    header.cwd ||= text(row.cwd);
    header.delegated ??= row.isSidechain === true;
    return keyedBy(text(row.uuid), readRow(row, reading));
  },
};
