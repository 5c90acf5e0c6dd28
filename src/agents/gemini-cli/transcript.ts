import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Event } from "../../events/event.ts";
import { contentText, type Fields, fields, list, text } from "../../host/fields.ts";
import { stopReasonOf } from "../dialect.ts";
import { jsonDocument } from "../json-document.ts";
import { toolEvents } from "../tools.ts";
import type { Entry, TranscriptFormat } from "../transcript.ts";
import { geminiFolder, promptEvents, replyId, shellResult } from "./shapes.ts";

function readCall(call: Fields): Entry[] {
  if (call.status !== "success" && call.status !== "error") return [];
  const { output, error } = fields(fields(fields(list(call.result)[0]).functionResponse).response);
  const result = shellResult(text(error, output), call.status === "error");
  const events = toolEvents({ name: text(call.name), input: fields(call.args) }, result);
  return events.map((event) => ({ event, key: text(call.id) }));
}

function readMessage(row: Fields): Entry[] {
  const said = contentText(row.content);
  const key = text(row.id);
  if (row.type === "error") return [{ event: { kind: "stop", reason: stopReasonOf(said) }, key }];
  if (row.type === "user") {
    if (said.includes("<state_snapshot>")) return [{ event: { kind: "compaction", text: said }, key }];
    return promptEvents(said).map((event) => ({ event, key }));
  }
  if (row.type !== "gemini") return [];
  const calls = list(row.toolCalls).map(fields);
  const event: Event = { kind: "reply", text: said, interim: calls.length > 0 || undefined };
  return [{ event, key, callId: replyId(event) }, ...calls.flatMap(readCall)];
}

export const format: TranscriptFormat = {
  folders: (host) => [join(geminiFolder(host), "tmp")],
  glob: "*/chats/session-*.{json,jsonl}",
  recognises: (row) => "sessionId" in row && "projectHash" in row,
  cwdOf(path) {
    const note = join(path, "..", "..", ".project_root");
    return existsSync(note) ? readFileSync(note, "utf8").trim() : undefined;
  },
  // Older versions rewrite one document.
  records(path) {
    const document = jsonDocument(path);
    if (!document) return undefined;
    const { sessionId, projectHash, messages } = document;
    return projectHash ? [{ sessionId, projectHash }, ...list(messages).map(fields)] : [];
  },
  read(row, { header }) {
    header.sessionId ||= text(row.sessionId);
    // A message is written again as each of its calls ends. Its keys keep it from being stored again.
    return readMessage(row);
  },
};
