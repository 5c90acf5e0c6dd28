import { describe, expect, test } from "bun:test";
import { agent, briefOf, edit, ran, remark, stateOf, user } from "./support/events.ts";

const NOISE = "compiling module\n".repeat(200);

const RUNNERS = [
  {
    name: "Jest",
    command: "npx jest",
    failing:
      "FAIL src/cart.test.js\n  ● cart › adds tax\n\n    expect(received).toBe(expected)\n\n    Expected: 110\n    Received: 100\n\n    > 4 |   expect(total).toBe(110);\n\nTests:       1 failed, 7 passed, 8 total\nTime: 1 s",
    says: ["cart › adds tax", "Expected: 110, Received: 100"],
    passing: "Test Suites: 2 passed, 2 total\nTests:       8 passed, 8 total\nTime: 1 s",
    count: "8 passed",
  },
  {
    name: "Vitest",
    command: "pnpm vitest run",
    failing:
      " FAIL  src/cart.test.ts > cart > adds tax\nAssertionError: expected 100 to be 110 // Object.is equality\n ❯ src/cart.test.ts:4:17\n\n Test Files  1 failed (1)\n      Tests  1 failed | 7 passed (8)",
    says: ["src/cart.test.ts > cart > adds tax", "expected 100 to be 110"],
    passing: " Test Files  2 passed (2)\n      Tests  8 passed (8)\n   Duration  300ms",
    count: "8 passed",
  },
  {
    name: "Bun",
    command: "bun test",
    failing:
      "error: expect(received).toBe(expected)\n\nExpected: 110\nReceived: 100\n\n(fail) cart > adds tax [0.31ms]\n\n 7 pass\n 1 fail\nRan 8 tests across 2 files. [20.00ms]",
    says: ["cart > adds tax", "Expected: 110, Received: 100"],
    passing: " 8 pass\n 0 fail\n 9 expect() calls\nRan 8 tests across 2 files. [20.00ms]",
    count: "8 pass",
  },
  {
    name: "Mocha",
    command: "npm test",
    failing:
      "Error: telemetry is unreachable\n  cart\n    ✔ is empty\n    1) adds tax\n\n  7 passing (9ms)\n  1 failing\n\n  1) cart\n       adds tax:\n     AssertionError: expected 100 to equal 110",
    says: ["adds tax", "expected 100 to equal 110"],
    passing: "  8 passing (9ms)",
    count: "8 passing",
  },
  {
    name: "pytest",
    command: "uv run pytest -q",
    failing:
      ">       assert total == 110\nE       assert 100 == 110\n\ntests/test_cart.py:4: AssertionError\nFAILED tests/test_cart.py::test_adds_tax - assert 100 == 110\n===== 1 failed, 7 passed in 0.12s =====",
    says: ["tests/test_cart.py::test_adds_tax", "assert 100 == 110"],
    passing: "........\n===== 8 passed in 0.12s =====",
    count: "8 passed",
  },
  {
    name: "go",
    command: "go test ./...",
    failing:
      "--- FAIL: TestAddsTax (0.00s)\n    cart_test.go:9: opening the store\n    cart_test.go:14: total = 100, want 110\nFAIL\nFAIL\texample.com/cart\t0.004s\nFAIL",
    says: ["TestAddsTax", "total = 100, want 110"],
    passing: "ok  \texample.com/cart\t0.004s\nok  \texample.com/tax\t(cached)",
    count: "2 packages ok",
  },
  {
    name: "cargo",
    command: "cargo test",
    failing:
      "test cart::adds_tax ... FAILED\n\nthread 'cart::adds_tax' panicked at src/cart.rs:14:9:\nassertion `left == right` failed\n  left: 100\n right: 110\n\ntest result: FAILED. 7 passed; 1 failed; 0 ignored\nerror: test failed, to rerun pass `--lib`",
    says: ["cart::adds_tax", "left: 100, right: 110"],
    passing:
      "test result: ok. 6 passed; 0 failed; 0 ignored\n   Doc-tests cart\ntest result: ok. 2 passed; 0 failed; 0 ignored",
    count: "8 passed",
  },
  {
    name: "tsc",
    command: "npx tsc --noEmit",
    failing:
      "src/cart.ts(14,3): error TS2322: Type 'string' is not assignable to type 'number'.\nsrc/tax.ts(2,1): error TS2304: Cannot find name 'rate'.",
    says: ["src/cart.ts(14,3): error TS2322"],
    passing: "",
    count: "passed",
  },
  {
    name: "Maven",
    command: "./mvnw -q verify",
    failing:
      "[ERROR] shop.CartTest.addsTax -- Time elapsed: 0.01 s <<< FAILURE!\norg.opentest4j.AssertionFailedError: expected: <110> but was: <100>\n\tat shop.CartTest.addsTax(CartTest.java:14)\n[ERROR] Tests run: 8, Failures: 1, Errors: 0, Skipped: 0\n[INFO] BUILD FAILURE",
    says: ["shop.CartTest.addsTax", "expected: <110> but was: <100>"],
    passing: "[INFO] Tests run: 8, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS",
    count: "Tests run: 8",
  },
  {
    name: "Gradle",
    command: "./gradlew test",
    failing:
      "CartTest > addsTax() FAILED\n    org.opentest4j.AssertionFailedError at CartTest.java:14\n\n8 tests completed, 1 failed\n\nBUILD FAILED in 3s",
    says: ["CartTest > addsTax()", "AssertionFailedError at CartTest.java:14"],
    passing: "BUILD SUCCESSFUL in 3s",
    count: "BUILD SUCCESSFUL",
  },
  {
    name: "RSpec",
    command: "bundle exec rspec",
    failing:
      "  1) Cart adds tax\n     Failure/Error: expect(total).to eq(110)\n\n       expected: 110\n            got: 100\n\n8 examples, 1 failure\n\nrspec ./spec/cart_spec.rb:4 # Cart adds tax",
    says: ["./spec/cart_spec.rb:4 # Cart adds tax", "expected: 110, got: 100"],
    passing: "8 examples, 0 failures",
    count: "8 examples",
  },
  {
    name: "make",
    command: "make -j4",
    failing:
      "cart.c:14:3: error: 'rate' undeclared (first use in this function)\n   14 |   rate = 1;\nmake: *** [Makefile:4: cart.o] Error 1",
    says: ["cart.c:14:3: error: 'rate' undeclared"],
    passing: "cc -o cart cart.o",
    count: "passed",
  },
];

describe.each(RUNNERS)("$name", ({ command, failing, says, passing, count }) => {
  test("a failure names the test and the error", () => {
    const state = stateOf(ran(command, 1, NOISE + failing));
    expect(state).toContain(`\`${command}\` FAILED (exit 1)`);
    for (const words of says) expect(state).toContain(words);
  });

  test("a later pass replaces the failure, and gives its count", () => {
    const brief = briefOf([
      user("Fix the cart."),
      ran(command, 1, failing),
      edit("cart"),
      ran(command, 0, NOISE + passing),
    ]);
    expect(brief).toContain(`\`${command}\` passed`);
    expect(brief).toContain(count);
    expect(brief).not.toContain("FAILED");
  });

  test("a failure is seen through a pipe that hides its exit code", () => {
    expect(stateOf(ran(`${command} 2>&1 | tail -40`, 0, failing))).toContain(`\`${command}\` FAILED:`);
  });
});

test("a passing run may print the word ERROR", () => {
  expect(
    stateOf(ran("npm test", 0, "ERROR could not reach the cache\nError: retrying\nTests: 3 passed, 3 total")),
  ).toContain("`npm test` passed: Tests: 3 passed");
});

test("with no exit code the result is unknown, not a pass", () => {
  expect(stateOf(ran("npm test", null, "all fine"))).toContain("`npm test`: result unknown");
  expect(stateOf(ran("npm run build || true", 0, "done"))).not.toContain("passed");
});

test("files that changed after the last run are named, whether a tool or the shell changed them", () => {
  expect(stateOf(ran("npm test", 0), edit("src/cart.ts"))).toContain("After this run, cart.ts changed");
  expect(stateOf(ran("npm test", 0), ran("grep -rl a src | xargs sed -i s/a/b/", 0))).toContain(
    "After this run, files changed",
  );
  expect(stateOf(edit("src/cart.ts"), ran("npm test", 0), ran("git status", 0))).not.toContain("After this run");
});

test("a whole suite's pass ends a single test's failure, but not the reverse", () => {
  expect(stateOf(ran("pytest tests/test_a.py", 1), ran("pytest", 0))).not.toContain("FAILED");
  expect(stateOf(ran("pytest", 1), ran("pytest tests/test_a.py", 0))).toContain("`pytest` FAILED");
  expect(stateOf(ran("cd api && npm test", 1), ran("cd web && npm test", 0))).toContain("`cd api && npm test` FAILED");
});

test("a run that was cut short does not erase the result before it", () => {
  expect(stateOf(ran("npm test", 1, "Tests: 1 failed, 1 total"), ran("npm test", null))).toContain("FAILED");
});

test("an agent's claim never outranks a recorded result", () => {
  const brief = briefOf([
    user("Fix the cart."),
    edit("cart.ts"),
    ran("npm test", 1),
    agent("I rounded the total. All tests pass."),
  ]);
  expect(brief).toContain("I rounded the total.");
  expect(brief).not.toContain("All tests pass");
});

test("narration of a failure goes when the failure does", () => {
  const brief = briefOf([
    user("Fix the cart."),
    ran("npm test", 1),
    remark("The checkout snapshot test is failing on the currency symbol."),
    edit("cart.ts"),
    ran("npm test", 0),
    agent("Totals are rounded half up."),
  ]);
  expect(brief).not.toContain("snapshot");
});

test("looking around is not reported, even when it finds nothing", () => {
  expect(
    briefOf([user("Fix the cart."), ran("grep -r total src", 1), ran("ls missing", 2), ran("cat a.test.ts", 0)]),
  ).not.toContain("## State");
});

test("a run that the user pasted counts, when its output gives a verdict", () => {
  const failing = ran("npm run test:e2e", 1, "Error: no browser");
  const state = stateOf(failing, user("works here:\n$ npm run test:e2e\nTests: 4 passed, 4 total"));
  expect(state).toContain("`npm run test:e2e`, run by the user, passed: Tests: 4 passed");
  expect(state).not.toContain("FAILED");
  expect(stateOf(failing, user("$ npm run test:e2e\nstarting"))).toContain("FAILED");
});

test("a command that only names a test file is not a test run", () => {
  expect(
    stateOf(ran("go test ./compiler -run Golden", 1), ran("go run ./cmd/dump show testdata/loop_test.txt", 0)),
  ).toContain("FAILED");
});

test.each([
  ["npm test 2>&1 | tail -5", "Test Suites: 1 failed, 2 passed, 3 total\nTests: 9 passed, 9 total", "FAILED"],
  ["npx vitest run | tail -6", "Test Files  3 passed (3)\nTests  9 passed (9)\nErrors  1 error", "FAILED"],
  ['npm test > /tmp/out.log 2>&1; echo "exit=$?"', "exit=1", "FAILED (exit 1)"],
  ["npm test > /tmp/out.log; echo $?", "0", "passed"],
  ["npm test | tail -1; echo $?", "0", "result unknown"],
  ["go test ./... | grep ok", "ok  \texample.com/cart\t0.1s", "result unknown"],
  ["go test ./... | head -1", "ok  \texample.com/cart\t0.1s", "result unknown"],
  ["go test ./... | grep -E 'ok|FAIL'", "ok  \texample.com/cart\t0.1s", "passed"],
])("%s", (command, output, verdict) => {
  expect(stateOf(ran(command, 0, output))).toContain(verdict);
});

test.each([
  ["npm test", ["git stash && npm test; git stash pop"], true],
  ["npm test", ["git stash", "npm test", "git stash pop"], true],
  ["npm test", ["git stash", "git stash pop", "npm test"], false],
  ["pytest", ["pytest --ignore=tests/test_cart.py"], true],
  ["pytest", ["pytest --collect-only -q"], true],
  ["cargo test", ["cargo test --no-run"], true],
  ["./gradlew build", ["./gradlew build -x test"], true],
  ["npm run test:e2e", ["npm test"], true],
  ["npm test", ["pytest"], true],
  ["pytest -x", ["python -m pytest -q"], false],
  ["npx jest", ["npm test"], false],
  ["go test ./cart -run Tax", ["make test"], false],
])("whether a failure of %s outlasts passes of %p", (failed, passes, stands) => {
  const state = stateOf(ran(failed, 1), ...passes.map((command) => ran(command, 0, "Tests: 9 passed, 9 total")));
  expect(state.includes("FAILED")).toBe(stands);
});

test("the two sides of a comparison come from one failure", () => {
  const output = 'Expected length: 5\n(fail) a\nReceived: "3"\n(fail) b\nExpected: "2"\nReceived: "3"\n(fail) c';
  expect(stateOf(ran("bun test", 1, output))).toContain('Expected: "2", Received: "3"');
});

test("a file that the shell removed is no longer listed as changed", () => {
  const state = stateOf(edit("src/old.ts", "src/kept.ts"), ran("cd src && git rm old.ts", 0));
  expect(state).toContain("latest first: src/kept.ts (1 shell command changed files too)\n");
});

test("a script's FAIL line is quoted whole", () => {
  expect(stateOf(ran("sh check.sh", 1, "FAIL logout: got 200"))).toContain("FAILED (exit 1): FAIL logout: got 200");
});

test("an unknown runner's FAIL line names the test", () => {
  expect(stateOf(ran("npm test", 1, "FAIL auth revokes\nTests: 1 failed, 14 passed"))).toContain(
    "(exit 1): auth revokes (Tests",
  );
});

test.each(["The suite is clean.", "`npm test` succeeded.", "It no longer fails.", "テストはすべて通りました。"])(
  "%s is left out beside a recorded failure",
  (claim) => {
    expect(briefOf([user("Fix it."), ran("npm test", 1), agent(`I rounded the total.\n\n${claim}`)])).not.toContain(
      claim,
    );
  },
);
