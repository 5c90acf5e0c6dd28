// Whatever an agent sends or has written, reading it gives storable events and throws nothing.
import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { momentNamed } from "../src/agents/moments.ts";
import { AGENTS } from "../src/agents/table.ts";
import { type Bookmark, scan } from "../src/capture/transcript-scan.ts";
import type { Event } from "../src/events/event.ts";
import { sanitize } from "../src/events/sanitize.ts";
import { rowsOf } from "../src/host/json-lines.ts";
import { ClaudeTranscript } from "./support/claude-transcript.ts";
import { World } from "./support/world.ts";

const RUNS = { numRuns: 300, seed: 1 };
const MOMENTS =
  "session-start user-prompt-submit pre-tool-use post-tool-use post-tool-use-failure post-compaction stop stop-failure subagent-stop session-end";

/** The agents' own names, so that generated values get past the first `if` of a reader. */
const KEYS =
  `type payload message content role text name id input arguments output call_id tool_use_id tool_name tool_input
  tool_response command cmd file_path path todos plan items questions answers prompt cwd session_id error exit_code details
  toolUseResult attachment item changes status source last_assistant_message compact_summary transcript_path`.split(
    /\s+/,
  );
const WORDS = `user assistant text tool_use tool_result toolCall toolResult message response_item event_msg session_meta
  function_call function_call_output custom_tool_call user_message agent_message item_completed compaction Bash Edit Write
  TodoWrite AskUserQuestion ExitPlanMode apply_patch exec_command update_plan bash __proto__ constructor 1`.split(
  /\s+/,
);

const leaf = fc.oneof(fc.constantFrom(...WORDS), fc.string({ unit: "binary" }), fc.jsonValue({ maxDepth: 1 }));
const record = (value: fc.Arbitrary<unknown>) =>
  fc.dictionary(fc.constantFrom(...KEYS), value, { minKeys: 12, maxKeys: 30 });
const nested = (value: fc.Arbitrary<unknown>) =>
  fc.oneof({ arbitrary: leaf, weight: 9 }, value, fc.array(value, { maxLength: 2 }));
const shapeless = await fc.sample(record(nested(record(nested(record(leaf))))), { numRuns: 60, seed: 1 });
const word = fc.constantFrom(...WORDS);
const part = fc.constantFrom(...shapeless);

function expectStorable(event: Event) {
  JSON.stringify(sanitize(event), (_, value) => {
    if (typeof value === "string" && (!value.isWellFormed() || value.includes("\0"))) expect(value).toBe("printable");
    return value;
  });
  if ("text" in event) expect(event.text).toBeString();
}

test.each(AGENTS.filter(({ hooks }) => hooks).map(({ id }) => id))("any payload of %s is read", async (id) => {
  const hooks = AGENTS.find((agent) => agent.id === id)?.hooks;
  let events = 0;
  const property = fc.property(
    fc.constantFrom(...MOMENTS.split(" ")),
    part,
    word,
    part,
    (moment, payload, tool_name, tool_input) => {
      const {
        sightings = [],
        sessionId = "",
        cwd = "",
      } = hooks?.read(momentNamed(moment), { ...payload, tool_name, tool_input }, {}) ?? {};
      expect([typeof sessionId, typeof cwd]).toEqual(["string", "string"]);
      for (const { event } of sightings) expectStorable(event);
      events += sightings.length;
    },
  );
  await fc.assert(property, RUNS);
  expect(events).toBeGreaterThan(0);
});

test.each(AGENTS.filter(({ transcripts }) => transcripts).map(({ id }) => id))(
  "any rows of %s are read",
  async (id) => {
    const format = await AGENTS.find((agent) => agent.id === id)?.transcripts?.();
    const typed = fc.tuple(part, word, word).map(([fields, type, name]) => ({ ...fields, type, role: type, name }));
    const row = fc.tuple(typed, typed, typed).map(([outer, inner, block]) => {
      const message = { ...inner, content: [block] };
      return { ...outer, message, payload: message };
    });
    const property = fc.property(fc.array(row, { minLength: 10 }), (rows) => {
      const reading = { header: { memo: {} }, calls: new Map() };
      for (const fields of rows) {
        expect(format?.recognises(fields)).toBeBoolean();
        for (const { event } of format?.read(fields, reading) ?? []) expectStorable(event);
      }
    });
    await fc.assert(property, RUNS);
  },
);

const world = new World();
const path = join(world.home, "rows.jsonl");

test("a transcript read as it grows, cut at any bytes, gives what it gives read whole", async () => {
  const format = await AGENTS.find(({ id }) => id === "claude-code")?.transcripts?.();
  const transcript = new ClaudeTranscript(world);
  for (const step of ["一", "two", "🙂"])
    transcript.prompt(`Do ${step}`).shell(`make ${step}`, "ok").reply(`Did ${step}`);
  const whole = await Bun.file(transcript.path).bytes();
  function read(cuts: number[]) {
    const events = new Map<number, Event>();
    let saved: Bookmark | undefined;
    for (const cut of [...cuts.sort((a, b) => a - b), whole.length]) {
      writeFileSync(path, whole.subarray(0, cut));
      for (const { entries, bookmark } of format ? scan(path, format, saved) : []) {
        for (const { position, event, unfinished } of entries) if (!unfinished) events.set(position, event);
        saved = bookmark;
      }
    }
    return [...events];
  }
  const expected = read([]);
  expect(expected).toHaveLength(9);
  await fc.assert(
    fc.property(fc.array(fc.nat(whole.length)), (cuts) => expect(read(cuts)).toEqual(expected)),
    RUNS,
  );
});

test("rows survive a BOM, CRLF, blank lines and junk between them", async () => {
  const gap = fc.constantFrom("\n", "\r\n", "\n\n", " \n\t", "\n{junk\n", "\n\0\0\0\n", "\n[1]\n");
  const property = fc.property(
    fc.constantFrom("", "\ufeff"),
    fc.array(fc.tuple(fc.string({ unit: "grapheme" }), gap)),
    (bom, rows) => {
      writeFileSync(
        path,
        bom +
          rows
            .map(([text, after]) => JSON.stringify({ text }) + after)
            .join("")
            .trimEnd(),
      );
      expect([...rowsOf(path)].flatMap(({ fields }) => fields.text ?? [])).toEqual(rows.map(([text]) => text));
    },
  );
  await fc.assert(property, RUNS);
});

test("Claude Code's text with no stop reason is narration, where its other rows have one", async () => {
  const format = await AGENTS.find(({ id }) => id === "claude-code")?.transcripts?.();
  const interimIn = (...reasons: (string | null)[]) => {
    const reading = { header: { memo: {} }, calls: new Map() };
    const rows = reasons.map((stop_reason) =>
      stop_reason === "over"
        ? { type: "system", subtype: "turn_duration" }
        : { type: "assistant", message: { content: "Words.", stop_reason } },
    );
    return rows
      .flatMap((row) => format?.read(row, reading) ?? [])
      .map(({ event }) => event.reason ?? Boolean(event.interim));
  };
  expect(interimIn("tool_use", null, "end_turn")).toEqual([true, true, false]);
  expect(interimIn("end_turn", "over", null, "over")).toEqual([false, true, "done"]);
  expect(interimIn(null, null)).toEqual([false, false]);
});
