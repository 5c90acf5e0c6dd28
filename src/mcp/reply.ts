import type { CallToolResult } from "@modelcontextprotocol/server";
import { clip } from "../events/clip.ts";
import { defuse, FENCE_END, FENCE_START, NOTICE } from "../events/fence.ts";
import { redact } from "../events/redact.ts";
import { messageOf } from "../host/failure.ts";

const ERROR_MAX_BYTES = 2000;

/** A JSON escape breaks up a stored copy of the fence without changing the text, so a page can be read and written back. */
const members = (object: object): string =>
  JSON.stringify(object)
    .slice(1, -1)
    .replace(/u(?=ntrusted[\W_]{0,3}history)/gi, (letter) => `\\u00${letter.charCodeAt(0).toString(16)}`);

const OPENING = JSON.stringify({ notice: NOTICE, fence_start: FENCE_START }).slice(1, -1);
const CLOSING = JSON.stringify({ fence_end: FENCE_END }).slice(1, -1);

/** One JSON object: the project, then the result's own keys between the two ends of the fence. */
export function replyWith(result: { project: string }, unfenced = false): CallToolResult {
  const { project, ...fields } = result;
  const lines = [members({ project }), ...(unfenced ? [members(fields)] : [OPENING, members(fields), CLOSING])];
  return { content: [{ type: "text", text: `{${lines.filter(Boolean).join(",\n")}}` }] };
}

export const refusal = (error: unknown): CallToolResult => ({
  isError: true,
  content: [{ type: "text", text: defuse(clip(redact(messageOf(error)), ERROR_MAX_BYTES)) }],
});
