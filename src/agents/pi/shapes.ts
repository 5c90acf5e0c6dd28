// What Pi's extension and transcripts have in common.
import { join, resolve } from "node:path";
import type { Event } from "../../events/event.ts";
import { contentText, type Fields, text } from "../../host/fields.ts";
import type { Host } from "../../host/host.ts";
import { stopReasonOf } from "../dialect.ts";
import type { ToolResult } from "../tools.ts";

export const piFolder = ({ env, home }: Host): string => resolve(env.PI_CODING_AGENT_DIR || join(home, ".pi", "agent"));

/** Attached files and an invoked skill are written out before the user's words. Only their names are kept. */
export function promptEvents(submitted: string): Event[] {
  let names = "";
  let rest = submitted;
  for (;;) {
    const [, element, name] = /^\s*<(file|skill) name="([^"\n]*)"/.exec(rest) ?? [];
    const end = element ? rest.indexOf(`</${element}>`) : -1;
    if (end < 0) return [{ kind: "prompt", text: names + rest.trimStart() }];
    names += element === "file" ? `@${name} ` : `/skill:${name} `;
    rest = rest.slice(end + `</${element}>`.length);
  }
}

export function assistantEvents({ content, stopReason, errorMessage }: Fields): Event[] {
  const reply: Event = { kind: "reply", text: contentText(content), interim: stopReason !== "stop" || undefined };
  if (stopReason === "aborted") return [reply, { kind: "stop", reason: "interrupted" }];
  return stopReason === "error" ? [reply, { kind: "stop", reason: stopReasonOf(text(errorMessage)) }] : [reply];
}

export function resultOf({ content, isError }: Fields): ToolResult {
  const printed = contentText(content);
  const stated = /Command exited with code (\d+)\s{0,2}$/.exec(printed);
  const failed = Boolean(isError || stated);
  return { output: printed.slice(0, stated?.index), failed, exit: stated ? Number(stated[1]) : failed ? null : 0 };
}
