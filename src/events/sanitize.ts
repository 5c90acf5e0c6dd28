import { clip, clipMiddle, oneLine } from "./clip.ts";
import type { Event } from "./event.ts";
import { excerpt } from "./excerpt.ts";
import { withoutInjected } from "./fence.ts";
import { withoutHarness } from "./markup.ts";
import { redactEnds } from "./redact.ts";
import { printsFiles, stepsOf, withoutHereDocuments } from "./shell.ts";

const PROSE_MAX_BYTES = 16 * 1024;
const REPORT_MAX_BYTES = 4 * 1024;
const COMMAND_MAX_BYTES = 1000;
const LABEL_MAX_BYTES = 500;
const LIST_MAX_ITEMS = 200;
const OUTPUT_END_CHARS = 24 * 1024;

function prose(raw: string, maxBytes: number): string {
  return clipMiddle(redactEnds(withoutHarness(withoutInjected(raw)), maxBytes * 2).trim(), maxBytes);
}

const label = (raw: string): string => clip(oneLine(redactEnds(raw, LABEL_MAX_BYTES * 4)), LABEL_MAX_BYTES);

/** The form in which an event may be written anywhere, or nothing when none of it is left. */
export function sanitize(event: Event): Event | undefined {
  switch (event.kind) {
    case "prompt":
    case "reply":
    case "plan":
    case "handover":
    case "report": {
      const text = prose(event.text, event.kind === "report" ? REPORT_MAX_BYTES : PROSE_MAX_BYTES);
      return text ? { ...event, text } : undefined;
    }
    case "compaction":
      return { ...event, text: prose(event.text, PROSE_MAX_BYTES) };
    case "answer":
      return { ...event, question: label(event.question), text: prose(event.text, REPORT_MAX_BYTES) };
    case "command": {
      const line = redactEnds(withoutHereDocuments(event.command), COMMAND_MAX_BYTES * 4).trim();
      const steps = stepsOf(line);
      const circumstances = {
        exit: event.exit,
        printedFiles: printsFiles(steps),
        succeeded: event.exit === 0 && steps.every(({ operator }) => operator === "" || operator === "&&"),
        mayUseGit: ["git ", "gh ", "glab "].some((program) => line.includes(program)),
      };
      // Our own commands print memory, which must not be stored a second time.
      const isOurs = line.includes("ai-memory ") && /(?:^|[\s/;&|])ai-memory /.test(line);
      const printed = isOurs ? "" : redactEnds(event.output, OUTPUT_END_CHARS);
      const output = excerpt(withoutHarness(withoutInjected(printed)), circumstances);
      return line ? { ...event, command: clip(line, COMMAND_MAX_BYTES), output } : undefined;
    }
    case "edit":
      return event.paths.length > 0 ? { ...event, paths: event.paths.slice(0, LIST_MAX_ITEMS).map(label) } : undefined;
    case "tool":
      return { ...event, name: label(event.name), target: label(event.target) };
    case "todos":
      return {
        ...event,
        items: event.items
          .slice(0, LIST_MAX_ITEMS)
          .map(({ id, text, status }) => ({ id: id && label(id), text: label(text), status })),
      };
    case "start":
    case "stop":
    case "end":
      return event;
  }
}
