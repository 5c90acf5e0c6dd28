// Words that were clear in the conversation must stay clear when they are quoted alone.
import { describe, expect, test } from "bun:test";
import { agent, briefOf, edit, ran, remark, section, unrelated, user } from "./support/events.ts";

describe("a label in a request", () => {
  const SECTIONS =
    "### Option A: Polling\n\nAsk every minute.\n\n### Option B: Webhooks\n\nThe vendor calls us.\n\nWhich one?";
  const FINDINGS = "Three findings:\n\n1. The lock is never released\n2. The retry has no limit\n3. A typo";
  const goalAfter = (reply: string, prompt: string) =>
    section(briefOf([user("Look at the sync."), agent(reply), user(prompt)]), "Goal");

  test.each([
    [SECTIONS, "B", "Webhooks: The vendor calls us"],
    [SECTIONS, "go with option a, but every hour", "Polling"],
    [SECTIONS, "can we have B without a public address?", "Webhooks"],
    [SECTIONS, "用方案B，先写测试", "Webhooks"],
    [
      "**A. Wait.** It is free.\n\n**B. Build from source.** It is slow.\n\nWhich?",
      "B is fine for now",
      "Build from source",
    ],
    [FINDINGS, "please fix #2 only", "retry has no limit"],
    [FINDINGS, "2番だけ直して", "retry has no limit"],
    [`It resets:\n\n1. Hourly\n2. On exit\n\n${FINDINGS}\n\nShall I fix any?`, "Fix issue 1.", "lock is never"],
  ])("is spelt out: %#", (reply, prompt, meaning) => {
    expect(goalAfter(reply, prompt)).toContain(meaning);
  });

  test.each([
    [SECTIONS, "A timeout would help too."],
    [`It resets:\n\n1. Hourly\n2. On exit\n\n${FINDINGS}`, "Fix issue 1."],
    [FINDINGS, "Fix issue 214."],
  ])("is left alone when it may mean something else: %#", (reply, prompt) => {
    expect(goalAfter(reply, prompt)).not.toContain("is the agent's");
  });
});

describe("an earlier request", () => {
  const historyOf = (...events) => section(briefOf([...unrelated(1), ...events, ...unrelated(2)]), "Along the way");

  test("names the files that were changed for it", () => {
    const asked = user("The sidebar border is far too bright in dark mode.");
    expect(historyOf(asked, edit("web/dark.css"), agent("Done."))).toContain("dark mode. → changed dark.css");
    expect(historyOf(asked, ran("sed -i s/fff/888/ dark.css", 0), agent("Done."))).toContain("→ changed files");
    expect(historyOf(asked, ran("rm /tmp/shot.png", 0), agent("Done."))).not.toContain("mode. →");
  });

  test("says when nothing came of it", () => {
    expect(
      historyOf(user("Migrate the billing tables to Postgres."), { kind: "stop", reason: "interrupted" }),
    ).toContain("User (cut short): Migrate");
  });

  test("loses the words that point at something unseen", () => {
    const history = historyOf(
      user("Wow that's it. Now make the muted gray text brighter."),
      edit("a.css"),
      agent("Ok."),
    );
    expect(history).toContain("muted gray");
    expect(history).not.toContain("that's it");
  });

  test("is answered when the user only added to it", () => {
    const steered = [
      user("Split the parser."),
      edit("a.go"),
      user("Keep the lexer whole."),
      edit("b.go"),
      agent("Split."),
    ];
    expect(briefOf([...steered, ...unrelated(2)])).toContain('First request (answered): "Split');
  });
});

test("a paragraph keeps its heading, and a nested list prints its lead once", () => {
  const reply = [
    "Added the cache.",
    "## Rejected design",
    "It was simple enough at first sight.",
    "Every worker polls Redis for invalidations each second.",
    "## Setup",
    "Setup does two things:",
    "1. Writes the ignore file\n   - with the cache folder\n   - with the log folder\n2. Installs the hooks",
    "That is all there is to it.",
  ].join("\n\n");
  const brief = briefOf([user("Add a cache."), edit("a.go"), agent(reply)]);
  expect(brief).toMatch(/Rejected design:[^\n]*polls Redis/);
  expect(brief.match(/does two things/g)).toHaveLength(1);
});

test("a description of the code says when changes came after it", () => {
  const described = [user("How are titles built?"), agent("Every pane title starts with the agent's whole UUID.")];
  expect(briefOf([...described, user("Why?")])).toContain("Agent: Every pane");
  expect(briefOf([...described, user("Drop the prefix."), edit("a.ts")])).toContain("before later changes: Every pane");
});

test("what is left of a report says when some of its work was undone", () => {
  const brief = briefOf([
    user("Make the cache size a setting."),
    edit("config.go"),
    agent("Added `CacheSizeMB` to the struct.\n\nThe schema now validates the new database section."),
    user("Document it."),
    remark("My change to `CacheSizeMB` was not saved."),
    edit("README.md"),
    agent("Documented."),
  ]);
  expect(brief).toMatch(/later undone, at least in part: The schema/);
});

test("a diagnosis that the agent went on from is left out, even with no run on record", () => {
  const brief = briefOf([
    user("Why do the colours differ?"),
    remark("The issue is that the two terminals report different TERM values."),
    remark("The real cause is the editor's minimum contrast setting."),
    edit("README.md"),
    agent("Documented."),
  ]);
  expect(brief).toContain("minimum contrast");
  expect(brief).not.toContain("TERM values");
});

test("a plan that was carried out no longer tells how things stood", () => {
  const plan = "## Context\n\nThe setter exists but is never called.\n\n## Changes\n\nDo not add the GitHub plugin.";
  const planned = [user("Wire it up."), { kind: "plan", text: plan }];
  expect(briefOf(planned)).toContain("never called");
  const done = briefOf([...planned, edit("main.go"), agent("Wired.")]);
  expect(done).toContain("GitHub plugin");
  expect(done).not.toContain("never called");
});

test("after a side question, the goal still names the work", () => {
  const brief = briefOf([
    user("Split the parser."),
    edit("a.go", "b.go"),
    agent("Split."),
    user("Defer shell output while streaming."),
    edit("a.go"),
    agent("Deferred."),
    user("What did I just run?"),
    agent("You listed the folder, and nothing else happened."),
    user("ok"),
    agent("👍"),
  ]);
  expect(section(brief, "Goal")).toContain("Defer shell output");
  expect(section(brief, "The agent's last words")).toContain("listed the folder");
});

test("a change that was lost is no failed approach", () => {
  const lost = remark("My earlier change to the commit strategy was not saved.");
  const brief = briefOf([user("Add the tests."), lost, edit("a.go"), agent("Added.")]);
  expect(section(brief, "Along the way")).toContain("was not saved");
  expect(section(brief, "Tried and failed")).toBe("");
});

test("a to-do list goes when the work went on and the closing reply leaves nothing open", () => {
  const worked = [
    user("Port it."),
    { kind: "todos", items: [{ text: "Port the lexer", status: "active" }] },
    edit("a"),
  ];
  expect(briefOf([...worked, agent("Everything is ported.")])).not.toContain("Port the lexer");
  expect(briefOf([...worked, agent("Half of it is ported. Shall I go on?")])).toContain("Port the lexer");
});
