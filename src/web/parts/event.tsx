import type { Child } from "hono/jsx";
import type { EventOf, Recorded, StartSource, StopReason, Todo } from "../../events/event.ts";
import { langOf, Prose, Text, Time } from "./text.tsx";

/** Below the session's own title. */
const HEADING_LEVELS_ABOVE = 1;

const STARTS: Record<StartSource, string> = {
  startup: "Started",
  resume: "Resumed",
  fork: "Forked from another session",
  clear: "Started after /clear",
  compact: "Went on after compaction",
};

const STOPS: Record<StopReason, string> = {
  done: "The turn ended",
  interrupted: "Interrupted by the user",
  limit: "Stopped by a usage limit",
  error: "Stopped by an error",
};

const TODO_MARKS: Record<Todo["status"], string> = { pending: "○", active: "◐", done: "●", dropped: "×" };

const Typed = ({ text }: { text: string }) => (
  <p class="typed" lang={langOf(text)}>
    {text}
  </p>
);

function Command({ command, exit, output }: EventOf<"command">) {
  const result = exit === null ? "unknown" : exit === 0 ? "passed" : "failed";
  const line = (
    <>
      <code lang={langOf(command)}>{command}</code>
      <span class={`exit ${result}`}>{exit === null ? "result unknown" : `exit ${exit}`}</span>
    </>
  );
  if (!output) return <div class="run">{line}</div>;
  return (
    <details open={result === "failed"}>
      <summary class="run">{line}</summary>
      <pre lang={langOf(output)}>{output}</pre>
    </details>
  );
}

const Folded = ({ summary, text }: { summary: string; text: string }) =>
  text ? (
    <details>
      <summary>{summary}</summary>
      <Prose of={text} demote={HEADING_LEVELS_ABOVE} />
    </details>
  ) : (
    <p>{summary}</p>
  );

function partsOf(event: Recorded): [label: string, body: Child] {
  switch (event.kind) {
    case "prompt":
      return ["Prompt", <Typed text={event.text} />];
    case "answer":
      return [
        "Answer",
        [
          <p class="muted">
            <Text of={event.question} />
          </p>,
          <Typed text={event.text} />,
        ],
      ];
    case "reply":
    case "plan":
    case "handover":
      return [
        { reply: "Reply", plan: "Plan", handover: "Handover" }[event.kind],
        <Prose of={event.text} demote={HEADING_LEVELS_ABOVE} />,
      ];
    case "command":
      return ["Ran", <Command {...event} />];
    case "edit":
      return [event.removed ? "Removed" : "Changed", <code>{event.paths.join("\n")}</code>];
    case "tool":
      return ["Used", <code>{`${event.name} ${event.target}`}</code>];
    case "todos":
      return [
        "To do",
        <ul>
          {event.items.map(({ status, text, id }) => (
            <li>
              <span role="img" aria-label={status} title={status}>
                {TODO_MARKS[status]}
              </span>{" "}
              <Text of={text || `Item ${id}`} />
            </li>
          ))}
        </ul>,
      ];
    case "report":
      return ["Subagent", <Folded summary="Its report" text={event.text} />];
    case "compaction":
      return ["", <Folded summary="The context was compacted" text={event.text} />];
    case "start":
      return ["", STARTS[event.source]];
    case "stop":
      return ["", STOPS[event.reason]];
    case "end":
      return ["", "Ended"];
  }
}

export function EventItem({ event }: { event: Recorded }) {
  const [label, body] = partsOf(event);
  return (
    <li id={`e-${event.id}`} data-kind={event.kind}>
      <span class="label">{label}</span>
      <div class="body">{body}</div>
      <Time at={event.at} as="clock" />
    </li>
  );
}
