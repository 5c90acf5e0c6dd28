import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { commandLine } from "../src/agents/command-line.ts";
import { addEdit, removeEdit } from "../src/install/edits.ts";
import { isOurs } from "../src/install/ownership.ts";

const EXE = "/home/a/.local/share/ai-memory-ts/bin/ai-memory";
const handler = (event, exe = EXE) => ({ command: `${exe} hook --event ${event} --agent x`, timeout: 10 });
const hook = (event, exe) => ({
  kind: "item",
  file: "a.json",
  path: ["hooks", event],
  value: { hooks: [handler(event, exe)] },
});
const server = (file) => ({
  kind: "entry",
  file,
  path: ["servers", "ai-memory"],
  value: { command: EXE, args: ["serve"] },
});
const row = (event) => ({ kind: "item", file: "a.toml", path: ["hooks"], value: { event, ...handler(event) } });
const JSON_EDITS = [hook("Start"), hook("Stop"), server("a.json")];
const TOML_EDITS = [row("start"), row("stop"), server("a.toml")];

const addAll = (text, edits, blanks = {}) => edits.reduce((text, edit) => addEdit(text, edit, blanks), text);
const removeAll = (text, edits, blanks = {}) => edits.reduce((text, edit) => removeEdit(text, edit, blanks), text);

function roundTrip(original, edits) {
  const blanks = {};
  const installed = addAll(original, edits, blanks);
  expect(addAll(installed, edits)).toBe(installed);
  expect(removeAll(installed, edits, blanks)).toBe(original);
  expect(removeAll(installed, edits.toReversed(), blanks)).toBe(original);
  return installed;
}

function strictly(text) {
  const errors = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  expect(errors).toEqual([]);
  return value;
}

describe("JSON", () => {
  const gap = fc.constantFrom("", " ", "\n", "\r\n", "\n\t", "\n\n    ", " // a, } note\n", "/* , */", " /* // */ ");
  const container = (open, close, children) =>
    fc.tuple(children, fc.array(gap, { minLength: 10, maxLength: 10 }), fc.boolean()).map(([items, gaps, trailing]) => {
      const body = items.filter(Boolean).map((item, i) => gaps[2 * i] + item + gaps[2 * i + 1]);
      return open + body.join(",") + (trailing && body.length ? "," : "") + gaps[9] + close;
    });
  const pair = (key, value) =>
    fc.option(
      value.map((text) => `"${key}": ${text}`),
      { freq: 3 },
    );
  const object = (...pairs) => container("{", "}", fc.tuple(...pairs));
  const theirs = fc.constant('{"hooks": [{"command": "echo // hi"}]}');
  const list = container("[", "]", fc.array(theirs, { maxLength: 2 }));
  const hooks = object(pair("Stop", list), pair("Other", list));
  const document = object(
    pair("hooks", hooks),
    pair("servers", object(pair("db", theirs))),
    pair("n", fc.constant("1.50")),
  );

  test("however a file is laid out, our entries go last and removing them gives back its bytes", async () => {
    const property = fc.property(gap, document, gap, (head, body, tail) => {
      const before = strictly(head + body + tail);
      expect(strictly(roundTrip(head + body + tail, JSON_EDITS))).toEqual({
        ...before,
        hooks: {
          ...before.hooks,
          Start: [hook("Start").value],
          Stop: [...(before.hooks?.Stop ?? []), hook("Stop").value],
        },
        servers: { ...before.servers, "ai-memory": server().value },
      });
    });
    await fc.assert(property, { numRuns: 500 });
  });

  test.each(["", "\n", "// only a comment", "// only a comment\r\n"])("a file with no value in it: %j", (text) => {
    expect(strictly(roundTrip(text, JSON_EDITS)).hooks.Stop).toHaveLength(1);
  });

  test.each([2, 4, "\t"])("new entries follow the file's indentation: %j", (indent) => {
    const installed = addAll(
      JSON.stringify({ a: 1, hooks: { Stop: [{ b: 2 }], Start: [] }, servers: {} }, null, indent),
      JSON_EDITS,
    );
    expect(installed).toBe(JSON.stringify(JSON.parse(installed), null, indent));
  });

  test("several hooks can share one array", () => {
    const edits = ["start", "stop"].map((event) => ({ ...row(event), file: "a.json" }));
    expect(JSON.parse(roundTrip("{}", edits)).hooks).toEqual(edits.map(({ value }) => value));
  });

  test("a handler that the user put into our group stays", () => {
    const settings = JSON.parse(addAll("", JSON_EDITS));
    settings.hooks.Stop[0].hooks.push({ command: "mine" });
    expect(JSON.parse(removeAll(JSON.stringify(settings), JSON_EDITS))).toEqual({
      hooks: { Stop: [{ hooks: [{ command: "mine" }] }] },
    });
  });

  test("removing an entry after a line comment does not comment out what follows it", () => {
    const text = `{"hooks": {"Stop": [ // ours\n${JSON.stringify(hook("Stop").value)}, {"command": "mine"}]}}`;
    expect(strictly(removeAll(text, JSON_EDITS))).toEqual({ hooks: { Stop: [{ command: "mine" }] } });
  });

  test("a hook for another executable is replaced where it stands, and a user's timeout is kept otherwise", () => {
    const text = JSON.stringify({ hooks: { Stop: [hook("Stop", "/old/ai-memory-ts/bin/ai-memory").value, { a: 1 }] } });
    const updated = addAll(text, [hook("Stop")]);
    expect(JSON.parse(updated).hooks.Stop).toEqual([hook("Stop").value, { a: 1 }]);
    const patient = updated.replace('"timeout":10', '"timeout":60');
    expect(addAll(patient, [hook("Stop")])).toBe(patient);
  });

  test.each([
    ['{\n"a": 1\n"b": 2}', "line 3: comma expected"],
    ["[]", "its top level is not an object"],
    ['{"hooks": {"Start": {}}}', '"hooks.Start" is not an array'],
    ['{"servers": {"ai-memory": {"url": "x"}}}', "belongs to another program"],
  ])("%j is refused", (text, message) => expect(() => addAll(text, JSON_EDITS)).toThrow(message));
});

describe("TOML", () => {
  test.each([
    "",
    'model = "a"',
    'model = "a"\r\n\r\n\r\n',
    '# mine\n[[hooks]]\nevent = "stop"\ncommand = "mine"\n\n[servers.db]\ncommand = "db" # why\n# the end\n',
    'prompt = """\n[servers.ai-memory]\n"""\nrows = [\n  ["a"],\n]\n[servers]\n',
  ])("tables are appended to %j and removed exactly", (text) => {
    const [before, after] = [text, roundTrip(text, TOML_EDITS)].map((toml) => Bun.TOML.parse(toml));
    expect(after).toEqual({
      ...before,
      hooks: [...(before.hooks ?? []), row("start").value, row("stop").value],
      servers: { ...before.servers, "ai-memory": server().value },
    });
  });

  test("our table goes with its subtables, and the next table keeps its comment", () => {
    const later = '\n[servers."ai-memory".env]\nA = "1"\n\n# trusted\n[projects.x]\nlevel = 1\n';
    const installed = addAll("a = 1\n", [server("a.toml")]) + later;
    expect(addAll(installed, [server("a.toml")])).toBe(installed);
    expect(removeAll(installed, TOML_EDITS)).toBe("a = 1\n\n# trusted\n[projects.x]\nlevel = 1\n");
  });

  test.each([
    ["a = ", "not valid TOML"],
    ["servers = { db = 1 }", "written inline"],
    ['[servers.ai-memory]\nurl = "x"', "belongs to another program"],
  ])("%j is refused", (text, message) => expect(() => addAll(text, TOML_EDITS)).toThrow(message));
});

describe("Markdown", () => {
  const passage = (text) => ({ kind: "passage", file: "a.md", text });

  test.each(["", "# Mine", "# Mine\r\n", "See `<!-- ai-memory:start -->`.\n\n"])("a passage after %j", (text) => {
    expect(roundTrip(text, [passage("one\ntwo")])).toStartWith(text);
  });

  test("a passage is updated in place, and half of one is refused", () => {
    const text = `${addAll("above\n", [passage("old")])}below\n`;
    expect(addAll(text, [passage("new")])).toBe(text.replace("old", "new"));
    expect(() => addAll(text.replace("<!-- ai-memory:end -->", ""), [passage("new")])).toThrow("must have one");
  });
});

describe("commands", () => {
  const dataDir = "C:\\Users\\山田　O'Neil’s, $x\\mem";
  const command = { command: `${dataDir}\\bin\\ai-memory.exe`, args: ["hook", "--data-dir", dataDir] };

  test("ours is recognised in every quoting", () => {
    const lines = ["posix", "powershell", "cmd"].flatMap((shell) =>
      [false, true].map((neverFail) => commandLine(command, shell, { neverFail })),
    );
    expect([command, `const COMMAND = ${JSON.stringify(command)};`, ...lines].filter((form) => !isOurs(form))).toEqual(
      [],
    );
  });

  test("the Rust ai-memory's is not", () => {
    expect(isOurs("/usr/local/bin/ai-memory --data-dir /home/a/.local/share/ai-memory hook --event stop")).toBe(false);
    expect(isOurs("/home/a/.cargo/bin/ai-memory hook --event stop --agent codex")).toBe(false);
  });

  test("PowerShell gets the call operator only before a quoted program", () => {
    expect(commandLine({ command: "C:\\a b\\it's.exe", args: ["hook"] }, "powershell")).toBe(
      "& 'C:\\a b\\it''s.exe' hook",
    );
    expect(commandLine({ command: "C:\\a\\x.exe", args: ["hook"] }, "powershell")).toBe("C:\\a\\x.exe hook");
  });
});
