import { oneLine } from "../events/clip.ts";
import type { Event } from "../events/event.ts";

export interface Handover {
  summary: string;
  open_questions: string[];
  next_steps: string[];
  files_touched: string[];
}

const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? [`## ${heading}`, ...lines.map((line) => `- ${oneLine(line)}`)] : [];

/** A handoff that was written by hand, as a session's events. */
export function handoverEvents({ summary, open_questions, next_steps, files_touched }: Handover): Event[] {
  const lines = [summary, ...section("Next steps", next_steps), ...section("Remaining questions", open_questions)];
  return [
    { kind: "edit", paths: files_touched },
    { kind: "handover", text: lines.join("\n") },
  ];
}
