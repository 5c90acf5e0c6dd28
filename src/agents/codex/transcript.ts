import { join } from "node:path";
import type { Event } from "../../events/event.ts";
import { contentText, decoded, type Fields, fields, text } from "../../host/fields.ts";
import { stopReasonOf } from "../dialect.ts";
import { abandonCalls, type Entry, type Reading, type TranscriptFormat } from "../transcript.ts";
import { readChanges, readCommand, readMcpCall, readOutput, startCall } from "./calls.ts";
import { codexFolder } from "./folder.ts";

/** The editor extension lists open files above this heading. */
const IDE_REQUEST = "## My request for Codex:";

/** A fork copies its parent's turns with their ids, so a turn and a count within it name a message in both files. */
function message({ header: { memo } }: Reading, event: Event): Entry[] {
  memo.last = "message";
  memo.count = Number(memo.count ?? 0) + 1;
  return [{ event, key: memo.turn ? `${memo.scope}:${memo.turn}:${memo.count}` : undefined }];
}

const prompt = (reading: Reading, said: string): Entry[] =>
  message(reading, { kind: "prompt", text: said.split(IDE_REQUEST).at(-1) ?? "" });

function readMeta(meta: Fields, { header }: Reading): void {
  header.memo.scope = text(meta.id);
  if (header.sessionId) return;
  const { subagent } = fields(meta.source);
  const parent = text(fields(fields(subagent).thread_spawn).parent_thread_id, meta.parent_thread_id, meta.session_id);
  header.delegated = Boolean(subagent);
  header.sessionId = text(subagent && parent, meta.id);
  header.cwd = text(meta.cwd);
  header.attended = meta.originator !== "codex_exec" && meta.source !== "exec";
  header.forkedFrom = (!subagent && text(meta.forked_from_id)) || undefined;
}

function readMessage(item: Fields, reading: Reading, isBare: boolean): Entry[] {
  const said = contentText(item.content);
  if (item.role === "assistant") {
    const reply = said.replace(/<\/?proposed_plan>/g, "");
    if (reply !== said) return message(reading, { kind: "plan", text: reply });
    return message(reading, { kind: "reply", text: said, interim: item.phase === "commentary" || undefined });
  }
  if (item.role !== "user") return [];
  if (said.startsWith("<subagent_notification>")) {
    const { status } = decoded(said.slice(said.indexOf("{"), said.lastIndexOf("}") + 1));
    return message(reading, { kind: "report", text: text(fields(status).completed) });
  }
  // Later formats mark the user's own words with an event. The earliest has only these items.
  if (!isBare) return [];
  reading.header.cwd ||= /(?:<cwd>|Current working directory: )([^<\n]+)/.exec(said)?.[1];
  return prompt(reading, said);
}

function readModelItem(item: Fields, reading: Reading, isBare: boolean): Entry[] {
  const type = text(item.type);
  if (type === "message") return readMessage(item, reading, isBare);
  if (type.endsWith("_call_output")) return readOutput(item, reading);
  if (type.endsWith("_call") && item.call_id) startCall(item, reading);
  if (type !== "agent_message") return [];
  const [preamble = "", ...result] = contentText(item.content).split("Payload:\n");
  return preamble.includes("FINAL_ANSWER") ? message(reading, { kind: "report", text: result.join("Payload:\n") }) : [];
}

function readEvent(event: Fields, reading: Reading): Entry[] {
  switch (event.type) {
    case "item_completed":
      return fields(event.item).type === "item_completed" ? [] : readEvent(fields(event.item), reading);
    case "task_started":
      Object.assign(reading.header.memo, { turn: text(event.turn_id), count: 0 });
      return abandonCalls(reading);
    case "user_message":
    case "UserMessage":
      return prompt(reading, text(event.message, contentText(event.content)));
    case "exec_command_end":
    case "CommandExecution":
      return readCommand(event, reading);
    case "patch_apply_end":
    case "FileChange":
      return readChanges(event, reading);
    case "McpToolCall":
      return readMcpCall(event, reading);
    case "turn_aborted":
      return [...abandonCalls(reading), ...message(reading, { kind: "stop", reason: "interrupted" })];
    case "error":
    case "task_complete": {
      const error = event.type === "error" ? event : event.error;
      const abandoned = abandonCalls(reading);
      // A reply shows by itself that a turn is over, unless a command is logged after it.
      if (!error && abandoned.length === 0 && reading.header.memo.last !== "call") return [];
      return [
        ...abandoned,
        ...message(reading, { kind: "stop", reason: error ? stopReasonOf(JSON.stringify(error)) : "done" }),
      ];
    }
    default:
      return [];
  }
}

/** The earliest rollouts have no envelope: a header line, then the model's items. */
const isBareHeader = (row: Fields): boolean => !row.type && "instructions" in row && "id" in row;

export const format: TranscriptFormat = {
  folders: (host) => ["sessions", "archived_sessions"].map((name) => join(codexFolder(host), name)),
  glob: "**/rollout-*.jsonl",
  recognises: (row) => row.type === "session_meta" || isBareHeader(row),
  read(row, reading) {
    const payload = fields(row.payload);
    if (row.type === "event_msg") return readEvent(payload, reading);
    if (row.type === "response_item") return readModelItem(payload, reading, false);
    if (row.type === "compacted") return message(reading, { kind: "compaction", text: text(payload.message) });
    if (row.type === "session_meta") readMeta(payload, reading);
    if (isBareHeader(row)) readMeta(row, reading);
    return row.payload ? [] : readModelItem(row, reading, true);
  },
};
