import { join } from "node:path";
import { contentText, type Fields, fields, list, text } from "../../host/fields.ts";
import { stopReasonOf } from "../dialect.ts";
import {
  abandonCalls,
  type Entry,
  entriesOf,
  finishCall,
  keyedBy,
  type Reading,
  type TranscriptFormat,
} from "../transcript.ts";
import { claudeFolder } from "./folder.ts";
import { promptEvents, withExitCode } from "./shapes.ts";

const REJECTION = "The user doesn't want to proceed with this tool use.";
const REJECTION_REASON = "the user said:\n";
/** Narration is seldom several paragraphs, a link or a question. */
const LOOKS_FINAL = /\n\n|https:\/\/|[?？]\s*$/;

function readResult(block: Fields, row: Fields, reading: Reading): Entry[] {
  const callId = text(block.tool_use_id);
  const output = contentText(block.content);
  const details = fields(row.toolUseResult);
  if (block.is_error && output.startsWith(REJECTION)) {
    reading.calls.delete(callId);
    const reason = output.indexOf(REJECTION_REASON);
    return reason < 0 ? [] : entriesOf([{ kind: "prompt", text: output.slice(reason + REJECTION_REASON.length) }]);
  }
  const finished = finishCall(
    reading,
    callId,
    withExitCode({ output, details, failed: Boolean(block.is_error), exit: null }),
  );
  if (!details.agentId || details.status !== "completed") return finished;
  return [...finished, { event: { kind: "report", text: text(fields(list(details.content)[0]).text) } }];
}

function readUser(row: Fields, reading: Reading): Entry[] {
  const { content } = fields(row.message);
  if (row.isMeta) return [];
  if (row.isCompactSummary) return entriesOf([{ kind: "compaction", text: contentText(content) }]);
  const results = list(content)
    .map(fields)
    .filter((block) => block.type === "tool_result");
  if (results.length > 0) return results.flatMap((block) => readResult(block, row, reading));
  const events = promptEvents(contentText(content));
  return [...(events.some(({ kind }) => kind !== "report") ? abandonCalls(reading) : []), ...entriesOf(events)];
}

function readAssistant(row: Fields, reading: Reading): Entry[] {
  const message = fields(row.message);
  const said = contentText(message.content);
  if (row.isApiErrorMessage) return entriesOf([{ kind: "stop", reason: stopReasonOf(`${text(row.error)} ${said}`) }]);
  if (message.model === "<synthetic>") return [];
  for (const block of list(message.content).map(fields)) {
    if (block.type === "tool_use")
      reading.calls.set(text(block.id), { name: text(block.name), input: fields(block.input) });
  }
  // Versions that record why a message stopped leave that out on rows that more of the message follows, and
  // now and then on its last. Then only the rows that close a turn tell.
  const { memo } = reading.header;
  if (message.stop_reason === "tool_use" || message.stop_reason === "end_turn") memo.recordsStops = 1;
  const seemsToGoOn = message.stop_reason === null && Boolean(memo.recordsStops) && !LOOKS_FINAL.test(said);
  memo.mayHaveEnded = Number(seemsToGoOn);
  const goesOn = message.stop_reason === "tool_use" || seemsToGoOn;
  return said ? entriesOf([{ kind: "reply", text: said, interim: goesOn || undefined }]) : [];
}

function readRow(row: Fields, reading: Reading): Entry[] {
  if (row.type === "user") return readUser(row, reading);
  if (row.type === "assistant") return readAssistant(row, reading);
  if (reading.header.memo.mayHaveEnded && (row.subtype === "turn_duration" || row.subtype === "stop_hook_summary")) {
    reading.header.memo.mayHaveEnded = 0;
    return entriesOf([{ kind: "stop", reason: "done" }]);
  }
  // A prompt typed in the middle of a turn is recorded only here.
  const attachment = fields(row.attachment);
  return attachment.type === "queued_command" ? entriesOf(promptEvents(contentText(attachment.prompt))) : [];
}

export const format: TranscriptFormat = {
  folders: (host) => [join(claudeFolder(host), "projects")],
  glob: "**/*.jsonl",
  recognises: (row) => (row.type === "user" || row.type === "assistant") && "content" in fields(row.message),
  read(row, reading) {
    const { header } = reading;
    if (row.type === "user" || row.type === "assistant") {
      header.sessionId ||= text(row.sessionId);
      header.cwd ||= text(row.cwd);
      header.delegated ??= row.isSidechain === true;
      const writer = text(row.session_id);
      if (writer && writer !== header.sessionId) header.inherits = [...new Set(header.inherits).add(writer)];
      const origin = text(row.entrypoint, row.promptSource);
      if (origin && !header.attended) header.attended = !origin.startsWith("sdk");
    }
    // Older versions wrote a subagent's rows into its parent's file.
    if (row.isSidechain && !header.delegated) return [];
    // A fork rewrites every id of the history that it copies, except this one, and keeps each row's time.
    const [hour] = text(row.timestamp).split(":", 1);
    return keyedBy(text(row.uuid) && `${hour}:${text(row.uuid)}`, readRow(row, reading));
  },
};
