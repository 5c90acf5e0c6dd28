import type { CallToolResult } from "@modelcontextprotocol/server";
import { clip } from "../events/clip.ts";
import { defuse, FENCE_END, FENCE_START, NOTICE } from "../events/fence.ts";
import { redact } from "../events/redact.ts";
import { messageOf } from "../host/failure.ts";

const ERROR_MAX_BYTES = 2000;

/** JSON escapes break up a stored copy of the fence without changing the text, so a page can be read and written back. */
const escapeFences = (json: string): string =>
  json.replace(
    /<(?=!--\s{0,9}ai.memory)|u(?=ntrusted[\W_]{0,3}history)/gi,
    (character) => `\\u00${character.charCodeAt(0).toString(16)}`,
  );

/** One JSON object: the project, then the result's own keys between the two ends of the fence. */
export function replyWith(project: string, result: object): CallToolResult {
  const members = (object: object): string => JSON.stringify(object).slice(1, -1);
  const { project: _, ...fields } = result as { project?: unknown };
  const lines = [
    escapeFences(members({ project })),
    members({ notice: NOTICE, fence_start: FENCE_START }),
    escapeFences(members(fields)),
    members({ fence_end: FENCE_END }),
  ];
  return { content: [{ type: "text", text: `{${lines.filter(Boolean).join(",\n")}}` }] };
}

export const refusal = (error: unknown): CallToolResult => ({
  isError: true,
  content: [{ type: "text", text: defuse(clip(redact(messageOf(error)), ERROR_MAX_BYTES)) }],
});
