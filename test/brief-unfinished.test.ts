// Work that is not where a reader would take it to be: still running, stashed, or never checked.
import { describe, expect, test } from "bun:test";
import { format } from "../src/agents/codex/transcript.ts";
import {
  agent,
  briefOf,
  edit,
  expectTogether,
  FAILS,
  ran,
  remark,
  section,
  stateOf,
  unrelated,
  user,
} from "./support/events.ts";

describe("a command that is still running", () => {
  const running = (printed: string) => {
    const reading = { header: { memo: {} }, calls: new Map() };
    const output = `Process running with session ID 7\nOutput:\n${printed}`;
    return [
      { type: "function_call", name: "exec_command", call_id: "c", arguments: '{"cmd":"go test ./..."}' },
      { type: "function_call_output", call_id: "c", output },
    ].flatMap((payload) => format.read({ type: "response_item", payload }, reading).map(({ event }) => event));
  };

  test("is on record where it printed, so that a later run outranks it", () => {
    const fixed = [edit("cart_test.go"), ran("go test ./...", 0, "ok  \tshop/cart\t0.2s")];
    expect(stateOf(...running("cart_test.go:17:6: undefined: errors"), ...fixed)).not.toContain("FAILED");
  });

  test("has failed once it has printed a failure", () => {
    expect(stateOf(...running("cart_test.go:17:6: undefined: errors"))).toContain("FAILED: cart_test.go:17:6");
  });

  test("has not passed, whatever it has printed", () => {
    expect(stateOf(...running("ok  \tshop/cart\t0.2s"))).toContain("result unknown");
  });

  test("is not said to have followed the agent's last words", () => {
    expect(
      briefOf([user("Go."), remark("One import is missing, so I'm adding it."), ran("go test ./...", null)]),
    ).toContain("(No change is on record after that. 1 command may not have finished.)");
  });
});

test("a reply that ends in a heading has not closed its turn", () => {
  const told = agent("The checker needs no change.\n\n### 6. The interpreter");
  expect(briefOf([user("Add string loops."), edit("parser.go"), told])).toContain("NOT finished");
});

describe("a stash", () => {
  const work = [edit("done.go"), ran("git commit -am x", 0), edit("refund.go"), ran("go test ./...", 1, FAILS)];

  test("that is left behind takes the edits and their results with it", () => {
    const told = stateOf(...work, ran('git stash push -m "for later"', 0));
    expect(told).toContain("with no pop since, on changes to refund.go\n");
    expect(told).toContain("the work that it ran on was stashed");
  });

  test("of chosen files takes only those", () => {
    const told = stateOf(edit("cart.go"), edit("out/mail.go"), ran('git stash push -m "mail wip" out', 0));
    expect(told).toContain("on changes to mail.go\n");
  });

  test("that outlasts its turn leaves a tree whose checks count", () => {
    const checked = [...work, ran("git stash", 0), ran("go test ./...", 0, "ok  \tshop\t0.2s")];
    expect(stateOf(...checked, agent("That is put aside."))).toContain("` passed");
    expect(stateOf(...checked)).not.toContain("` passed");
  });

  test.each([
    [[ran("git stash", 0), ran("git stash pop", 0)]],
    [[ran("git stash && git pull && git stash apply", 0)]],
    [[ran("git stash push -- other.go", 0)]],
    [[ran("git stash list", 0)]],
    [[ran("git stash", 1)]],
  ])("that holds none of the work is not spoken of: %#", (commands) => {
    expect(stateOf(...work, ...commands)).not.toMatch(/no pop|was stashed/);
  });
});

describe("a filtered command", () => {
  const MODULES = [22, 57].map((count) => `[INFO] Tests run: ${count}, Failures: 0, Errors: 0, Skipped: 0`).join("\n");

  test("has passed when the build tool says so of the whole build", () => {
    expect(stateOf(ran("mvn verify | grep -E 'Tests|BUILD'", 0, `${MODULES}\n[INFO] BUILD SUCCESS`))).toContain(
      "`mvn verify` passed: 79+ tests run",
    );
    expect(stateOf(ran("mvn verify | grep Tests", 0, MODULES))).toContain("result unknown");
    expect(stateOf(ran("mvn verify | grep BUILD; npm test | head", 0, "[INFO] BUILD SUCCESS"))).toContain("unknown");
  });

  test("is not credited with what a later step made of its output", () => {
    expect(stateOf(ran("./report --dry-run | sort | uniq -d | wc -l", 0, "37"))).not.toContain("37");
    expect(stateOf(ran("./report --dry-run | tail -1", 0, "37 rows"))).toContain("37 rows");
  });

  test("that only looks is no failure when its code is passed on", () => {
    expect(briefOf([user("Go."), ran("gh pr checks 9 | cut -f1; exit $?", 8, "pending")])).not.toContain("FAILED");
    expect(briefOf([user("Go."), ran("ls .env || exit 3", 3)])).toContain("FAILED (exit 3)");
  });
});

describe("a line of several steps", () => {
  test("has passed a check that it went on from", () => {
    expect(stateOf(ran("npx tsc --noEmit && git push | tail -3", 0))).toContain("`npx tsc --noEmit` passed");
    expect(stateOf(ran("pytest -q | tail -1 && ./load | grep rows", 0, "40 passed in 2.41s"))).toContain("` passed");
  });

  test.each([
    "npx tsc && npm test | head",
    "(cd web && npx tsc && ls) 2>&1 | head",
    "npx tsc && git push | tail; ls",
    "npx tsc && git push | tail || true",
  ])("has not when its code may be another's: %s", (command) => {
    expect(stateOf(ran(command, 0))).not.toContain("passed");
  });

  test("that failed says which of its checks has passed since", () => {
    const failed = ran("npm test && npm run lint", 1, "✖ 1 problem (1 error, 0 warnings)");
    expect(stateOf(failed, edit("a.ts"), ran("npm run lint", 0))).toContain("a.ts changed; `npm run lint` passed.");
  });

  test("does not give a muted check the result of the next step", () => {
    const told = stateOf(ran("rubocop -A a.rb > /dev/null; bundle exec rake | tail -1", 0, "22 examples, 0 failures"));
    expect(told).toContain("`bundle exec rake` passed: 22 examples");
  });

  test("that failed after its tests gives their count", () => {
    const lint = "a.py:3:1: F401 unused import\nFound 1 error.";
    expect(stateOf(ran("pytest -q; ruff check", 1, `163 passed in 2.1s\n${lint}`))).toContain('showed "163 passed');
    expect(stateOf(ran("pytest -q; ruff check", 1, `1 failed, 162 passed in 2.1s\n${lint}`))).not.toContain("showed");
  });

  test("counts a package once, however often it ran", () => {
    const output = ["cmd", "cmd", "store"].map((name) => `ok  \tshop/${name}\t0.2s`).join("\n");
    expect(stateOf(ran("go test ./cmd -update && go test ./...", 0, output))).toContain("2 packages ok");
  });

  test("ends a failure to start the tests, but not a failure of one that it left out", () => {
    const passed = ran("go mod tidy && go test ./cart -run Close", 0, "ok  \tshop/cart\t0.2s");
    expect(stateOf(ran("go test ./cart", 1, "go: updates to go.mod needed"), passed)).not.toContain("FAILED");
    expect(stateOf(ran("go test ./cart", 1, FAILS), passed)).toContain("FAILED");
  });

  test("that did not compile is over once the tests have run", () => {
    const failed = ran("go build ./... && go vet ./...", 1, "vet: a_test.go:44:17: cannot use store");
    expect(stateOf(failed, edit("a_test.go"), ran("go test ./...", 0, "ok  \tshop\t0.2s"))).not.toContain("FAILED");
  });
});

test("dotnet's counts and errors are read", () => {
  const count = (verdict: string, failed: number) =>
    `${verdict}!  - Failed:     ${failed}, Passed:    38, Skipped:     0, Total:    ${38 + failed}, Duration: 3 s`;
  const tested = (output: string) => ran("dotnet test | tail -9", 0, output);
  expect(stateOf(tested(`${count("Passed", 0)}\n${count("Passed", 0)}`))).toContain("passed: 76+ tests run");
  expect(stateOf(tested(`Failed Shop.CartTests.Totals [12 ms]\n${count("Failed", 1)}`))).toContain(
    "FAILED: Shop.CartTests.Totals",
  );
  expect(stateOf(tested("Cart.cs(29,32): error CS7036: No argument"))).toContain("FAILED: Cart.cs(29,32)");
});

test("a request that was called off is history, and neither a goal nor a rule", () => {
  const brief = briefOf([
    ...unrelated(1),
    user("Add a stripBom option instead, so that people can turn it off."),
    edit("types.ts", "index.ts"),
    { kind: "stop", reason: "interrupted" },
    user("Ah, forget that, nobody would use such an option."),
    agent("Taken out."),
    ...unrelated(1),
  ]);
  expect(section(brief, "Along the way")).toMatch(/stripBom[\s\S]*forget that/);
  expect(section(brief, "Goal") + section(brief, "The user said")).not.toContain("stripBom");
});

test("a turn that broke off after its commit says so", () => {
  const committed = [user("Cancel old runs."), edit("ci.yml"), ran("git commit -qam 'Cancel old runs'", 0)];
  expect(section(briefOf(committed), "Goal")).toContain("as far as a commit");
  expect(section(briefOf([...committed, edit("ci.yml")]), "Goal")).not.toContain("as far as a commit");
});

test("a file that shares its name with another is given by its path", () => {
  expect(stateOf(edit("lib/api.ts"), ran("npm test", 0), edit("cart/api.ts"))).toContain("run, cart/api.ts changed");
});

test("word that a job is still running is kept beside a failure", () => {
  const told = agent(
    "Not yet, I'm afraid, as of this minute. The linter has passed and the test job is still running.",
  );
  expect(briefOf([user("Is CI done?"), ran("go test ./...", 1, FAILS), told])).toContain("still running");
});

test("a revert that the agent made before a run casts no doubt on the run", () => {
  expect(stateOf(edit("a.rs"), ran("cargo test", 0), agent("I reverted to `map_or`."))).not.toContain("revert");
});

describe("an earlier reply", () => {
  const around = (reply: string) => [user("Add the export."), edit("a.go"), agent(reply), ...unrelated(2)];

  test.each([
    [
      "The export is covered by `TestExportToBucket` in the storage suite.\n\nThat test is skipped without a token.",
      "TestExportToBucket",
      "skipped",
    ],
    [
      "The full suite needs the variable `TZ=UTC` in its environment. Without it, `FormatsObservationTime` breaks on dates.",
      "FormatsObservationTime",
      "TZ=UTC",
    ],
    [
      "For plain progress:\n\n1. Count the bytes read\n2. Feed the ticker\n\nFor full parity, then also:\n3. Verify the sideband framing\n4. Tee the stderr stream",
      "sideband",
      "full parity",
    ],
  ])("keeps a statement with what limits it: %#", (reply, shown, context) => {
    expectTogether(around(reply), shown, context);
  });

  test("numbers an item that has its own list, so that it is not taken for the only one", () => {
    const reply = "Try these:\n\n1. Contrast\n   - Set the ratio to one\n2. Rendering\n   - Turn acceleration off";
    expect(briefOf(around(reply))).toContain("2) Rendering: Turn acceleration off");
  });

  test("keeps a problem that was met on the way with its remedy", () => {
    const met = remark("The install failed because `@types/node` is still on 16. I'll bump it to match your runtime.");
    const turn = [user("Move to Vite."), ran("npm i vite", 1), met, ran("npm i @types/node@22", 0), agent("Moved.")];
    expectTogether([...turn, ...unrelated(2)], "still on 16", "bump it");
  });

  test("gives no diagnosis that the agent went on from without acting", () => {
    const doubts = ["The binding is live after all.", "The cache is cleared too.", "So the colours ought to change."];
    const brief = briefOf([
      user("The theme does not refresh."),
      remark("The root cause is that the message component captures the theme when it is built."),
      ...doubts.flatMap((text) => [ran("cat theme.ts", 0), remark(text)]),
      { kind: "stop", reason: "interrupted" },
      ...unrelated(2),
    ]);
    expect(brief).toContain("does not refresh");
    expect(brief).not.toContain("captures the theme");
  });
});
