// Words that were clear in the conversation must stay clear when they are quoted alone.
import { describe, expect, test } from "bun:test";
import { agent, briefOf, edit, expectTogether, ran, remark, section, unrelated, user } from "./support/events.ts";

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
    ).toContain("User (interrupted): Migrate");
  });

  test("that points at something comes with the reply before it, or not at all", () => {
    const pointing = [user("No, the footer gray and sidebar border should be that."), edit("a.css"), agent("Ok.")];
    const said = [user("Dim the links."), edit("b.css"), agent("Links are painted #666666 in every view.")];
    expect(historyOf(...pointing)).not.toContain("footer");
    expectTogether([...unrelated(1), ...said, ...pointing, ...unrelated(2)], "footer gray", "#666666");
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
  expect(briefOf([...described, user("Drop the prefix."), edit("a.ts")])).toContain("before later edits: Every pane");
});

test("what is left of a report is marked as past when some of its work was lost", () => {
  const brief = briefOf([
    user("Make the cache size a setting."),
    edit("config.go"),
    agent("Added `CacheSizeMB` to the struct.\n\nThe schema now validates the new database section."),
    user("Document it."),
    remark("My change to `CacheSizeMB` was not saved."),
    edit("README.md"),
    agent("Documented."),
  ]);
  expect(brief).toContain("before later edits: The schema");
  expect(brief).not.toContain("to the struct");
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

describe("a pick", () => {
  const OPTIONS = "Two ways:\n\n1. Sort numerically\n2. Pad the names, which breaks rollback\n\nRecommend 1.";
  const TABLE =
    "| | Change | Catch |\n|---|---|---|\n| A | Derive the key | None |\n| B | Add a column | Slow |\n\nWhich?";

  test.each([
    [OPTIONS, "1. the format is frozen", "Sort numerically", "Pad the names"],
    [OPTIONS, "1で。形式は変えないで", "Sort numerically", "Pad the names"],
    [TABLE, "A. no migration this week", "Derive the key", "Add a column"],
  ])("with more words after it is spelt out, and the rest go: %#", (reply, prompt, picked, rejected) => {
    const brief = briefOf([user("Fix the order."), agent(reply), user(prompt)]);
    expect(section(brief, "Goal")).toContain(picked);
    expect(brief).not.toContain(rejected);
  });

  test("that the user went back on is no longer decided", () => {
    const picked = [user("Fix it."), agent(TABLE), user("A"), edit("a.py"), agent("Done."), ...unrelated(1)];
    expect(section(briefOf(picked), "Decided")).toContain("Derive the key");
    const again = briefOf([...picked, user("fine, do B after all")]);
    expect(section(again, "Decided")).toBe("");
    expect(section(again, "Goal")).toContain("Add a column");
  });

  test("that was never made leaves the options numbered", () => {
    expect(briefOf([user("Fix the order."), agent(OPTIONS)])).toContain("1) Sort numerically; 2) Pad the names");
  });
});

test("a refusal comes with the question that it answered", () => {
  const asked = [user("Plan it."), agent("The plan also shrinks the database. Include it?")];
  const brief = briefOf([...asked, user("no!! that is for the load test, which runs until friday. target around it")]);
  expect(section(brief, "Goal")).toContain("Include it?");
});

test("a row of a wide table keeps its columns' names", () => {
  const table = "| Metric | Before | After |\n|---|---|---|\n| QPS | 58 | 811 |";
  expect(briefOf([user("Measure it."), agent(table)])).toContain("Metric — Before — After: QPS — 58 — 811");
});

test.each([
  "The change is in extension.ts: refresh now creates one deferred pipeline.",
  "Fixed the review items in a follow-up commit.",
  "Pending invoices now move to review.",
  "Next.js now renders the page on the server.",
])("finished work is not what comes next: %s", (said) => {
  const brief = briefOf([user("Go."), edit("a.ts"), agent(`It works.\n\n${said}\n\nRemaining:\n\n- the docs`)]);
  expect(section(brief, "The agent's last words")).toContain(said);
  expect(section(brief, "Next")).toBe("## Next\n- Agent: Remaining: the docs\n");
});

test("where there is room, an old cause and a terse correction are kept", () => {
  const reply = "Not OOM.\n\nMemory change reverted.\n\nIngest borrows the node's role.\n\nNow it has its own.";
  const brief = briefOf([user("Why does it restart?"), edit("a.tf"), agent(reply), ...unrelated(12)]);
  for (const words of ["Not OOM", "change reverted", "borrows the node's role"]) expect(brief).toContain(words);
});

test("a request that was answered with a plan alone was answered, and one that was interrupted was not", () => {
  const goalOf = (...events) => section(briefOf([user("Add it."), ...events, ...unrelated(2)]), "Goal");
  expect(goalOf({ kind: "plan", text: "# Add a panel" })).toContain("First request (answered)");
  expect(goalOf(edit("a.ts"), { kind: "stop", reason: "interrupted" })).toContain("First request (interrupted)");
});

test("the lines under an item stay with it", () => {
  const reply = "Changes:\n\n- lint/gomod\n  Uses a temporary cache.\n- syncer.go\n  Adjusted the warning.";
  expect(briefOf([user("Fix lint."), edit("a"), agent(reply)])).toContain("syncer.go — Adjusted the warning");
});

test("what cannot be done has not been tried", () => {
  const said = agent("We can't correct the saved dates, because the zone was not stored.");
  const failedIn = (...events) =>
    section(briefOf([user("And old rows?"), ...events, user("Why?")]), "Tried and failed");
  expect(failedIn(said)).toBe("");
  expect(failedIn(ran("./fix-dates", 1), said)).toContain("can't correct");
});

test("words that were taken for narration close a turn that ends on them", () => {
  const said = [user("Open a PR."), ran("gh pr create", 0), remark("The pull request is open as number 69.")];
  expect(briefOf(said)).toContain("NOT finished");
  expect(briefOf([...said, { kind: "stop", reason: "done" }])).toContain("last words\n- The pull request");
  expect(briefOf([...said, user("Now tag it.")])).toContain("Agent: The pull request");
});

test("a long prompt that opens with yes has not accepted the offer before it", () => {
  const offered = [user("Plan it."), agent("The plan has five steps. If you want, I can turn it into a checklist.")];
  expect(briefOf([...offered, user("Yes, do that too")])).toContain("replying to");
  expect(briefOf([...offered, user(`Yes, the plan holds up. ${"Step three is soft. ".repeat(25)}`)])).not.toContain(
    "replying to",
  );
});

test.each([
  ["+ 314 - Tips for themes\nkill this. Is it reloaded?", '"(pasted text) kill this.'],
  ["ghostty:\n```\ntruecolor\n```\nvs code: truecolor", "ghostty: (pasted text) / vs code"],
])("a paste leaves a mark: %#", (prompt, quoted) => {
  expect(briefOf([user(prompt)])).toContain(quoted);
});

test("a question stays with what was said about it, and with its answer", () => {
  const asked = agent("Should filters be remembered after a reload? On a shared tablet, routes would seem to vanish.");
  const answer = user("dont remember them, and make the buttons much bigger for gloved hands");
  const events = [user("Add filters."), edit("a"), asked, answer, edit("b"), agent("Done."), ...unrelated(2)];
  expectTogether(events, "shared tablet", "be remembered");
  expectTogether(events, "be remembered", "dont remember");
});

test("a short answer comes with the question that names its subject", () => {
  const asked = "Should `renderer.ts` move too? I would leave it, since it is old code. Shall I go on?";
  expect(section(briefOf([user("Tidy."), agent(asked), user("can leave it")]), "Goal")).toContain("renderer.ts");
});

test.each([
  "Findings:\n\n- The split leaks clips between sets\n- I ruled out the sample rate",
  "亂碼修好了，標點的部分需要你決定做法。",
])("one word does not file it as a dead end or a decision: %#", (said) => {
  const brief = briefOf([user("Why?"), edit("a"), agent(said), ...unrelated(1)]);
  expect(section(brief, "Tried and failed") + section(brief, "Decided")).toBe("");
});

test("of the last words, those that edits followed say so", () => {
  const brief = briefOf([user("Go."), remark("The fixture lacks its remote."), edit("a"), remark("Lint is next.")]);
  expect(brief).toContain("- Earlier (edits followed): The fixture lacks its remote.\n- Lint is next.");
});

test("a last to-do that the closing reply carried out is not left to do", () => {
  const todos = { kind: "todos", items: [{ text: "Sum up the gaps", status: "active" }] };
  expect(briefOf([user("Go."), edit("a"), todos, agent("Two gaps remain.")])).not.toContain("Sum up");
});

test("a paragraph that is cut short says so", () => {
  const reply = "Most tools clone a mirror, fetch everything and push it back. Ours streams packs between two remotes.";
  const events = [user("Check the tweet."), edit("a"), agent(reply), ...unrelated(2)];
  const cut = Array.from({ length: 80 }, (_, step) => briefOf(events, 700 + step * 5)).filter(
    (brief) => brief.includes("push it back") && !brief.includes("streams packs"),
  );
  expect(cut.length).toBeGreaterThan(0);
  for (const brief of cut) expect(brief).toContain("push it back. …");
});

test("a to-do list says when its last update has not returned", () => {
  const listed = [user("Go."), { kind: "todos", items: [{ text: "Track the size", status: "active" }] }];
  expect(briefOf([...listed, { kind: "tool", name: "TaskUpdate", target: "" }])).toContain(
    "some may be done: Track the size\n",
  );
});

test("a to-do list from before a later turn's work says that some may be done", () => {
  const listed = [
    user("Plan."),
    { kind: "todos", items: [{ text: "Fix the drop", status: "pending" }] },
    agent("Listed."),
  ];
  expect(briefOf([...listed, user("I fixed it, merge."), ran("git merge fix", 0)])).toContain("some may be done");
});
