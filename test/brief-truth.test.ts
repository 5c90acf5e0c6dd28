// A brief may leave things out. What it keeps must not lead its reader to believe something false.
import { describe, expect, test } from "bun:test";
import { toolEvents } from "../src/agents/tools.ts";
import type { Event } from "../src/events/event.ts";
import {
  agent,
  briefOf,
  edit,
  expectTogether,
  FAILS,
  gitStateOf,
  PASSES,
  ran,
  remark,
  section,
  stateOf,
  unrelated,
  user,
} from "./support/events.ts";

describe("a statement comes with", () => {
  test("the number of its request, under any heading", () => {
    const brief = briefOf([
      user("Add refunds."),
      edit("refund.go"),
      ran("go test ./...", 0, PASSES),
      agent("Refunds go through the ledger service now."),
      user("Never round amounts up."),
      agent("Understood."),
      user("Is the ledger audited?"),
    ]);
    expect(brief).toContain("[1] Agent: Refunds go through");
    expect(section(brief, "The user said")).toContain("[2] Never round");
    expect(section(brief, "State")).toContain("[1] `go test ./...` passed");
    expect(section(brief, "Goal")).toContain("[3] Latest request");
  });

  test("the sentence that it leans on", () => {
    const reply =
      "The worker keeps a small pool of sockets open.\n\nThis halves latency because TLS, DNS and OAuth are skipped.";
    expectTogether(
      [user("Speed up sync."), edit("a.go"), agent(reply), ...unrelated(2)],
      "This halves",
      "pool of sockets",
    );
  });

  test("the sentence that takes some of it back", () => {
    const reply =
      "Backups run nightly through `pg_dump`, gzip and S3.\n\nHowever, nothing ever restores one to test it.";
    expectTogether([user("Set up backups."), edit("a.sh"), agent(reply), ...unrelated(2)], "pg_dump", "However");
  });

  test("the sentence that opens its paragraph, under its heading", () => {
    const reply =
      "Reviewed the whole FAQ page.\n\n## Question five\n\nThe answer is hard to follow at first. Relay, fallback, pruning and retargeting get mixed up.";
    const events = [user("Review the FAQ."), agent(reply), ...unrelated(2)];
    expectTogether(events, "retargeting", "Question five: The answer is hard");
  });

  test("word that the file it names is gone", () => {
    const asked = [user("Always track progress in docs/refactor.md."), edit("docs/refactor.md"), agent("Written.")];
    const brief = briefOf([...unrelated(1), ...asked, user("Clean up."), ran("rm docs/refactor.md", 0)]);
    expect(brief).toContain("(refactor.md has since been moved or removed.)");
  });

  test("the correction that followed it", () => {
    const events: Event[] = [
      ...unrelated(1),
      user("Move the package into a vendor/acme/billing folder with its fixtures."),
      { kind: "stop", reason: "interrupted" },
      user("Change of plan: all files belong at the top level."),
      edit("a.go"),
      agent("Moved."),
      ...unrelated(2),
    ];
    expectTogether(events, "vendor/acme/billing", "Change of plan");
  });

  test("the later value for the same thing", () => {
    const asked = (text: string) => [user(text), edit(`${text.length}.css`), agent("Changed.")];
    const events = [
      ...unrelated(1),
      ...asked("Paint the sidebar border #aa11bb, as on the marketing homepage."),
      ...asked("Paint the sidebar border #22cc33."),
      ...unrelated(2),
    ];
    expectTogether(events, "#aa11bb", "#22cc33");
  });

  test("the answer, when it is a question with a claim in it", () => {
    const events = [
      ...unrelated(1),
      user("A colleague says that pushes are atomic across refs, tags and notes. Is that right?"),
      agent("Each ref succeeds or fails by itself."),
      ...unrelated(2),
    ];
    expectTogether(events, "are atomic", "fails by itself");
  });
});

describe("a diagnosis", () => {
  const attempts = [
    remark("The problem is that the fixture sets no currency code."),
    edit("fixture.go"),
    ran("go test ./...", 1, FAILS),
    remark("The real cause is integer division in the prorating helper."),
    edit("refund.go"),
    ran("go test ./...", 0, PASSES),
    agent("Refunds are prorated correctly."),
  ];

  test.each([
    ["the agent ran", [user("Fix refunds."), ran("go test ./...", 1, FAILS)]],
    ["the user pasted", [user(FAILS)]],
  ])("that did not cure a failure that %s is a dead end", (_, opening) => {
    const brief = briefOf([...opening, ...attempts]);
    expect(section(brief, "Tried and failed")).toMatch(/did not end the failure.*no currency code/);
    expect(section(brief, "Along the way")).toMatch(/passed later.*integer division/);
  });

  test("that another replaced before any change is left out", () => {
    const guess = remark("The problem is only that empty baskets skip the loop.");
    const brief = briefOf([user("Fix refunds."), ran("go test ./...", 1, FAILS), guess, ...attempts.slice(3)]);
    expect(brief).toContain("integer division");
    expect(brief).not.toContain("empty baskets");
  });

  test("is no dead end when the next run failed in another way", () => {
    const brief = briefOf([
      user("Fix refunds."),
      ran("go test ./...", 1, "--- FAIL: TestCurrency (0.01s)"),
      ...attempts,
    ]);
    expect(section(brief, "Tried and failed")).toBe("");
  });
});

test('a remark about "this problem" goes when nothing says which', () => {
  const fixed = [
    ran("go test ./...", 1, FAILS),
    remark("数値ループではこの問題が起きないので、文字列ループ特有の不具合です。"),
    edit("a.go"),
  ];
  expect(briefOf([user("直して"), ...fixed, ran("go test ./...", 0, PASSES), agent("直しました。")])).not.toContain(
    "この問題",
  );
});

test("work that was reverted is not reported as done, nor its run as the last word", () => {
  const brief = briefOf([
    user("Make the cache size a setting."),
    edit("config.go"),
    ran("go test ./...", 0, PASSES),
    agent("Added `CacheSizeMB` with a default of two gigabytes."),
    user("Document it."),
    remark("The user reverted `CacheSizeMB` and the wiring around that field."),
    edit("README.md"),
    agent("Documented."),
  ]);
  expect(brief).not.toContain("two gigabytes");
  expect(section(brief, "State")).toContain("word of a revert");
});

test.each([
  "Document the known limitation of the progress flag over slow links.",
  "The suite has one flaky timeout in the editor harness.",
  "I kept pushing the rewrite along and it is much further now.",
])("a word in passing does not make a failure or a decision of: %s", (said) => {
  const brief = briefOf([
    user("Go."),
    edit("a.go"),
    agent(`Finished the transport layer today.\n\n${said}`),
    ...unrelated(1),
  ]);
  expect(brief).toContain(said);
  expect(section(brief, "Tried and failed") + section(brief, "Decided")).toBe("");
});

test("a guess, a next step and a pasted review go once later work has dealt with them", () => {
  const points = Array.from({ length: 20 }, (_, at) => `Finding ${at}: handler number ${at} leaks its response body.`);
  const brief = briefOf([
    ...unrelated(1),
    user(["Please address this review.", "It is of the old code.", ...points, "That is all of it."].join("\n")),
    edit("a.go"),
    agent(
      "All handlers close their bodies.\n\nIf it still hangs, the proxy timeout is to blame.\n\nNext is the retry queue migration.",
    ),
    ...unrelated(2),
  ]);
  expect(brief).toContain("close their bodies");
  expect(brief).not.toMatch(/Finding 7|proxy timeout|retry queue/);
});

test("a to-do list that its own turn left behind is not what comes next", () => {
  const brief = briefOf([
    user("Port the parser."),
    { kind: "todos", items: [{ text: "Port the lexer", status: "active" }] },
    edit("lexer.ts"),
    agent("Everything is ported."),
    user("Now profile it."),
  ]);
  expect(brief).not.toContain("Port the lexer");
});

test("a summary adds what the record lacks, and does not retell it as news", () => {
  const brief = briefOf([
    user("Which path should the fixture use?"),
    agent("The fixture uses a temporary transcript path."),
    user("Drop that path."),
    edit("a.go"),
    {
      kind: "compaction",
      text: "The fixture uses a temporary transcript path.\n\nStaging deploys need approval from finance.",
    },
  ]);
  expect(brief).toMatch(/summary[^\n]*approval from finance/);
  expect(brief).not.toMatch(/summary[^\n]*temporary transcript/);
});

test.each([
  "All seven pass. Let me tick the boxes.",
  "すべて確認できました。PRの説明を更新します。",
  "都通过了。让我更新说明。",
])("a turn that ends on %s is not finished", (said) => {
  expect(briefOf([user("Check the plan."), ran("gh pr view", 0), agent(said)])).toContain("NOT finished");
});

test("changes are credited to the offer that the user accepted, not to a question before it", () => {
  const goal = section(
    briefOf([
      user("Any open threads?"),
      agent("None."),
      user("Is the fallback still needed?"),
      agent("No. Want me to inline the commit helper?"),
      user("yes"),
      edit("a.go", "b.go"),
      agent("Inlined."),
      ...unrelated(1),
    ]),
    "Goal",
  );
  expect(goal).toMatch(/Then.*inline the commit helper/);
});

test("a script's own advice in pasted output is not the user's", () => {
  const pasted =
    "Why is this?\n\n❯ make licences\n✗ Found 1 problem\n\nIf these are fine, allow them\n[licences] ERROR task failed";
  expect(briefOf([user(pasted)])).not.toContain("allow them");
});

test("a report of a symptom is not listed among the user's rules", () => {
  const brief = briefOf([
    ...unrelated(1),
    user("I've still got a stale branch, no merge commit"),
    agent("Looking."),
    ...unrelated(1),
  ]);
  expect(section(brief, "The user said")).toBe("");
});

test("a correction that was carried out is history, and a prohibition is not", () => {
  const said = (text: string) =>
    section(briefOf([...unrelated(1), user(text), edit("a.css"), agent("Done."), ...unrelated(2)]), "The user said");
  expect(said("no, the code block should stay as it was")).toBe("");
  expect(said("no, never log the card number")).toContain("card number");
});

test("a branch that was seen long ago is not reported, and one that was left is", () => {
  const seen = [ran("git status", 0, "On branch main"), edit("a.go")];
  expect(gitStateOf(...seen)).toContain("saw branch `main`");
  expect(gitStateOf(...seen, ...unrelated(6))).toBe("");
  expect(gitStateOf(...seen, ran("git switch docs", 0, "Switched to branch 'docs'"))).toMatch(
    /`docs`; was on `main` earlier/,
  );
  expect(gitStateOf(ran("gh pr view 7", 0, "## Summary"))).toBe("");
});

test("a slash command on which the session broke off is the latest request", () => {
  expect(briefOf([...unrelated(1), user("/commit")])).toContain('Latest request (NOT finished): "/commit"');
});

test("a question about a line of code is the user's own", () => {
  expect(briefOf([user("+ 132 collapse = false, can't the settings give us that?")])).not.toContain("pasted");
});

test("a commit puts an end to a subagent's findings, and doubt on the to-do list", () => {
  const brief = briefOf([
    user("Update the tracker."),
    { kind: "todos", items: [{ text: "Annotate the tracker", status: "active" }] },
    { kind: "report", text: "Benchmark coverage is overstated as done in the tracker." },
    edit("tracker.md"),
    ran("git commit -m Annotate", 0),
  ]);
  expect(brief).not.toMatch(/overstated|in progress/);
  expect(brief).toContain("before 1 commit, so some may be done");
});

test("work that git then put back is not reported", () => {
  const done = [
    user("Name the path."),
    edit("a_test.go"),
    agent("The test now passes a descriptive transcript path."),
    user("Merge main."),
  ];
  expect(briefOf([...done, ran("git merge main", 0)])).toContain("descriptive");
  expect(briefOf([...done, ran("git commit -am path", 0), ran("git checkout --theirs a_test.go", 0)])).not.toContain(
    "descriptive",
  );
});

test("a file that a patch removed is not listed as changed", () => {
  const input = "*** Begin Patch\n*** Update File: a.ts\n*** Delete File: old.ts\n*** End Patch";
  const state = section(
    briefOf([
      user("Tidy up."),
      ...toolEvents({ name: "apply_patch", input: { input } }, { output: "", exit: 0, failed: false }),
    ]),
    "State",
  );
  expect(state).toBe("## State\n- Removed: old.ts\n- Changed, latest first: a.ts\n");
});

test("a request for a plan says when the work on that plan has begun", () => {
  const planned: Event[] = [user("Plan a fix."), ran("ls", 0), { kind: "plan", text: "# Rotate the log" }];
  expect(briefOf(planned)).toContain("the plan is made)");
  expect(briefOf([...planned, edit("log.go")])).toContain("work on it has begun");
});

test("work that was scrapped leaves no decision, file or result", () => {
  const brief = briefOf([
    user("Add rate limiting."),
    edit("bucket.go"),
    ran("go test ./...", 1, FAILS),
    agent("I decided on a token bucket of a hundred requests a minute."),
    user("The gateway team will do it."),
    ran("git reset --hard && git clean -fd", 0),
    agent("Thrown away."),
  ]);
  expect(brief).not.toMatch(/token bucket|bucket.go|FAILED/);
});

describe("results", () => {
  const BROKEN = "src/a.ts(5,1): error TS1005: ';' expected.";

  test("a type check's pass ends when any later run fails to compile", () => {
    expect(stateOf(ran("pnpm run check-types", 0), ran("pnpm run compile", 2, BROKEN))).not.toContain("passed");
  });

  test("a compiler's error ends when the changed code is built again", () => {
    expect(stateOf(ran("npx tsc -p x.json", 2, BROKEN), edit("src/a.ts"), ran("npm run build", 0))).not.toContain(
      "TS1005",
    );
    expect(stateOf(ran("npx tsc -p x.json", 2, BROKEN), edit("src/a.ts"), ran("npm run lint", 0))).toContain("TS1005");
  });

  test("a suite that failed stays until it has run again", () => {
    const failed = [ran("mise run test:e2e", 1, FAILS), agent("One fails."), ...unrelated(3)];
    expect(stateOf(...failed, ran("mise run test", 0, PASSES))).toContain("test:e2e` FAILED");
  });

  test("a run that names a failed test may have skipped it", () => {
    const runs = [ran("go test ./...", 1, FAILS), edit("a.go"), ran("go test ./refund -run TestRefund", 0, PASSES)];
    expect(stateOf(...runs)).toMatch(/FAILED.*other test runs passed, which may or may not cover it/);
  });

  test.each([
    "FAIL",
    "[test] ERROR task failed",
    "make: *** [test] Error 1",
    "npm error Lifecycle script `test` failed",
  ])("packages that passed do not outweigh a closing %s", (closing) => {
    expect(stateOf(ran("make test 2>&1 | tail -3", 0, `${PASSES}\nok  \tshop/cart\t0.1s\n${closing}`))).toContain(
      "FAILED",
    );
  });

  test("one compiler error does not pass for all of them", () => {
    expect(stateOf(ran("tsc", 2, BROKEN))).not.toContain("more errors");
    expect(stateOf(ran("tsc", 2, `${BROKEN}\n${BROKEN.replace("a.ts", "b.ts")}`))).toContain("(and more errors)");
  });

  test("a verbose go test's progress is not its error", () => {
    const output = "a_test.go:9: phase one\na_test.go:12: test completed successfully\n--- FAIL: TestA (0.1s)";
    expect(stateOf(ran("go test -v ./...", 1, output))).not.toContain("successfully");
  });

  test("tests that failed to compile have still not run when the code compiles", () => {
    expect(stateOf(ran("pnpm test", 2, BROKEN), edit("src/a.ts"), ran("pnpm check-types", 0))).toMatch(
      /pnpm test` FAILED.*the code compiled/,
    );
  });

  test("a run that never returned does not cloud the pass that took its place", () => {
    expect(stateOf(ran("go test ./...", 0, PASSES), ran("go test ./...", null, "=== RUN"), agent("Done."))).toBe(
      "## State\n- `go test ./...` passed: ok shop/refund 0.2s\n",
    );
  });

  test("a program that merely ran has not passed", () => {
    expect(stateOf(ran("go run ./cmd/meow build x.nyan", 0, "Build complete"))).not.toContain("passed");
  });

  test("one error is not pinned on the last of several tests", () => {
    expect(stateOf(ran("go test ./...", 1, `${FAILS}\n--- FAIL: TestCart (0.1s)`))).toContain(
      "TestCart; one of the errors: refund_test",
    );
  });

  test.each([
    [["git switch -c feat"], ["git commit -am wip", "git switch main"], ["git switch feat"]],
    [[], ["git stash -u && git checkout main"], ["git checkout feat && git stash pop"]],
    [[], ["git commit -am wip", "git switch main"], ["git switch -"]],
    [[], ["git commit -am wip", "git switch main"], []],
  ])("a pass on another branch ends no failure: %j, %j, %j", (before, away, back) => {
    const git = (commands: string[]) => commands.map((command) => ran(command, 0));
    const failed = [...git(before), edit("a.go"), ran("go test ./...", 1, FAILS)];
    const elsewhere = [...git(away), ...(back.length > 0 ? [edit("b.go")] : []), ran("go test ./...", 0, PASSES)];
    expect(stateOf(...failed, ...elsewhere, ...git(back))).toMatch(/^(?!.*passed).*FAILED/s);
  });

  test("a new branch takes the work and its results with it", () => {
    const failed = [edit("a.go"), ran("go test ./...", 1, FAILS), ran("git checkout -b fix", 0), edit("a.go")];
    expect(stateOf(...failed, ran("go test ./...", 0, PASSES))).toMatch(/^(?!.*FAILED).*passed/s);
  });

  test("a count from the end of the output is a lower bound", () => {
    expect(stateOf(ran("go test ./... | tail -2", 0, `${PASSES}\nok  \tshop/cart\t0.1s`))).toContain("2+ packages ok");
  });

  test("another check between two failures was no attempt at a cure", () => {
    const runs = [ran("pnpm check-types", 2, BROKEN), ran("pnpm lint", 0), ran("pnpm test", 2, BROKEN)];
    expect(briefOf([user("Go."), ...runs])).not.toContain("did not help");
  });
});
