// Sessions written as events, for tests of the brief that need no process.
import { expect } from "bun:test";
import { gitLines, gitRecordOf } from "../../src/brief/git-state.ts";
import { outlineOf } from "../../src/brief/outline.ts";
import { render } from "../../src/brief/render.ts";
import type { Event } from "../../src/events/event.ts";
import { sanitize } from "../../src/events/sanitize.ts";

export const user = (text: string): Event => ({ kind: "prompt", text });
export const agent = (text: string): Event => ({ kind: "reply", text });
export const remark = (text: string): Event => ({ kind: "reply", text, interim: true });
export const edit = (...paths: string[]): Event => ({ kind: "edit", paths });
export const ran = (command: string, exit: number | null, output = ""): Event => ({
  kind: "command",
  command,
  exit,
  output,
});

export const FAILS = "--- FAIL: TestRefund (0.01s)\nrefund_test.go:12: got 3, want 4";
export const PASSES = "ok  \tshop/refund\t0.2s";

/** Finished requests that have nothing to do with the others. */
export const unrelated = (count: number): Event[] =>
  Array.from({ length: count }, (_, at) => [user(`Translate screen ${at}.`), edit(`${at}.po`), agent("Done.")]).flat();

/** As they would come out of the store. */
const recorded = (events: Event[]) =>
  events.flatMap((event) => sanitize(event) ?? []).map((event, at) => ({ ...event, id: String(at), at }));

export function briefOf(events: Event[], maxBytes = 8000) {
  const { lines, statements } = outlineOf(recorded(events));
  return render({ headline: "handoff", lines, statements, notes: [] }, maxBytes);
}

/** At every budget, `shown` is never there without `context`. And there is a budget at which it is. */
export function expectTogether(events: Event[], shown: string, context: string) {
  const briefs = Array.from({ length: 150 }, (_, step) => briefOf(events, 600 + step * 10));
  expect(briefs.some((brief) => brief.includes(shown))).toBe(true);
  expect(briefs.filter((brief) => brief.includes(shown) && !brief.includes(context))).toEqual([]);
}

/** The text under one heading of a brief. */
export const section = (brief: string, heading: string) =>
  brief.split(/^(?=## |<!--)/m).find((part) => part.startsWith(`## ${heading}`)) ?? "";

export const stateOf = (...events: Event[]) => section(briefOf([user("Go."), ...events]), "State");

/** What a brief says that the session did in git. */
export const gitStateOf = (...events: Event[]) =>
  gitLines(gitRecordOf(events.map((event, at) => ({ ...event, id: "", at }))), undefined, 0).join();
