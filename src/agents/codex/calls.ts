// A call can be on record three times: as the model's own items, as an older `*_end` event, and as a completed item.
// All three share the call's id, and so one key: whichever comes first is kept.
import type { Event } from "../../events/event.ts";
import { contentText, decoded, type Fields, fields, integer, text } from "../../host/fields.ts";
import { changeEvents, isShell, type ToolResult, toolEvents } from "../tools.ts";
import { type Entry, finishCall, type Reading } from "../transcript.ts";

const keyOf = ({ header }: Reading, callId: string): string => `${header.memo.scope ?? header.sessionId}:${callId}`;

/** `exec` is a script whose inner calls are recorded by themselves. */
export function startCall(item: Fields, reading: Reading): void {
  const name = item.type === "local_shell_call" ? "shell" : text(item.name);
  const input = typeof item.input === "string" ? { input: item.input } : decoded(item.arguments ?? item.action);
  if (name !== "exec") reading.calls.set(text(item.call_id), { name, input });
}

function parseOutput(raw: string): ToolResult & { running?: string } {
  const details = decoded(raw);
  const split = raw.indexOf("Output:\n");
  const preamble = raw.slice(0, split < 0 ? 300 : split);
  const stated = /^(?:Process exited with code|Exit code:) (-?\d+)/m.exec(preamble)?.[1];
  const exit = stated ? Number(stated) : (integer(fields(details.metadata).exit_code) ?? null);
  return {
    output: text(details.output) || (split < 0 ? raw : raw.slice(split + "Output:\n".length)),
    exit,
    failed: Boolean(exit) || /^(?:apply_patch verification failed|patch rejected|aborted by user)/.test(raw),
    details,
    running: /^Process running with session ID (\d+)/m.exec(preamble)?.[1],
  };
}

/** A slow command returns a process number, and its output and exit code come later, through `write_stdin`. */
export function readOutput(item: Fields, reading: Reading): Entry[] {
  const { running, ...result } = parseOutput(contentText(item.output));
  let callId = text(item.call_id);
  const answered = reading.calls.get(callId);
  if (answered?.name === "write_stdin") {
    reading.calls.delete(callId);
    const process = String(answered.input.session_id);
    callId = [...reading.calls].find(([, { input }]) => input.running === process)?.[0] ?? "";
  }
  const call = reading.calls.get(callId);
  if (!call) return [];
  const printed = text(call.input.printed);
  const output = printed + result.output;
  if (!running || !isShell(call.name))
    return finishCall(reading, callId, { ...result, output }, keyOf(reading, callId));
  call.input = { ...call.input, running, printed: output };
  // Nothing may ever ask for the rest, and what it has printed says something only of the files as they are now.
  // Only a call's first such sighting is stored.
  const soFar = output.trim() && !printed.trim() ? toolEvents(call, { output, exit: null, failed: false }) : [];
  return soFar.map((event) => ({ event, callId, unfinished: true }));
}

function completed(reading: Reading, callId: string, events: Event[]): Entry[] {
  reading.header.memo.last = "call";
  reading.calls.delete(callId);
  return events.map((event, index) => ({ event, callId, key: `${keyOf(reading, callId)}:${index}` }));
}

export function readCommand(item: Fields, reading: Reading): Entry[] {
  const exit = integer(item.exit_code) ?? null;
  const result = { output: text(item.aggregated_output, item.stdout, item.stderr), exit, failed: exit !== 0 };
  return completed(reading, text(item.call_id, item.id), toolEvents({ name: "shell", input: item }, result));
}

export function readChanges(item: Fields, reading: Reading): Entry[] {
  const changes = Object.entries(fields(item.changes)).flatMap(([path, change]) => [
    { path, isRemoved: fields(change).type === "delete" },
    { path: text(fields(change).move_path), isRemoved: false },
  ]);
  const applied = item.success === true || item.status === "completed";
  return completed(reading, text(item.call_id, item.id), applied ? changeEvents(changes) : []);
}

export function readMcpCall(item: Fields, reading: Reading): Entry[] {
  const call = { name: `mcp__${text(item.server)}__${text(item.tool)}`, input: fields(item.arguments) };
  return completed(reading, text(item.id), toolEvents(call));
}
