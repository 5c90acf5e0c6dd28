import type { Event } from "./event.ts";

/** What an event says, as a person would search for it and read it. Empty for one that only marks time. */
export function textOf(event: Event): string {
  switch (event.kind) {
    case "answer":
      return `${event.question}\n${event.text}`;
    case "command":
      return `${event.command}\n${event.output}`;
    case "edit":
      return event.paths.join("\n");
    case "tool":
      return `${event.name} ${event.target}`;
    case "todos":
      return event.items.map(({ text }) => text).join("\n");
    default:
      return "text" in event ? event.text : "";
  }
}
