// The sentences that a brief writes itself claim no more than the record shows.
import { describe, expect, test } from "bun:test";
import { toolEvents } from "../src/agents/tools.ts";
import type { Event } from "../src/events/event.ts";
import {
  agent,
  briefOf,
  edit,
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

const committed = (hash: string, subject: string, printed = "") =>
  ran(`git commit -am "${subject}"`, 0, `${printed}\n[main ${hash}] ${subject}`);

describe("what followed the last words", () => {
  const after = (...events: Event[]) =>
    section(
      briefOf([user("Fix the imports."), remark("I will go file by file."), ...events]),
      "The agent's last words",
    );

  test("includes an edit that has not returned", () => {
    expect(after(...toolEvents({ name: "apply_patch", input: {} }))).toContain("an edit that may not have been made");
    expect(after(...toolEvents({ name: "Read", input: {} }))).toContain("No change is on record");
  });

  test("is told from the last words that are shown", () => {
    expect(after(edit("a.ts"), remark("```\nb\nc\nd\n```"))).toContain("It then changed a.ts");
    expect(after(edit("a.ts"), remark("### 4. Add the schema"))).toMatch(/Add the schema\n- \(No change/);
  });

  test("counts every command and file", () => {
    expect(after(ran("sed -i s/a/b/ x.ts", 0), ran("sed -i s/a/b/ y.ts", 0))).toContain("ran 2 commands");
    expect(after(ran("go test ./a", null), ran("go test ./b", null))).toContain("2 commands may not");
    expect(after(edit("a", "b", "c", "d", "e", "f"))).toContain("and 2 more");
  });
});

describe("git", () => {
  const pushed = ran("git push", 0, "To host:shop\n1111111..2222222  main -> main");

  test("a release script may have pushed, and a rebase that stopped has not rebased", () => {
    const commit = committed("1111111", "Add");
    expect(gitStateOf(commit, ran("bundle exec rake release", 1))).not.toContain("push");
    expect(gitStateOf(ran("npm run release", 0), commit)).toContain("did not itself push");
    expect(gitStateOf(commit, ran("git rebase main", 1, "CONFLICT (content): Merge conflict in a.ts"))).not.toContain(
      "rebased",
    );
  });

  test("a quiet commit is known by its message", () => {
    expect(gitStateOf(ran(`git add -A && git commit -qm "Don't retry" && git status`, 0))).toContain(
      `-m "Don't retry"`,
    );
  });

  test("a branch that was merged and deleted is not where the session ended", () => {
    expect(gitStateOf(committed("1111111", "Add"), ran("gh pr merge 9 --squash --delete-branch", 0))).not.toContain(
      "branch",
    );
  });

  test.each(["git merge origin/main", "git commit -qm more", "git cherry-pick 3333333"])(
    "the last commit that was named is not the tip after %s",
    (command) => {
      expect(gitStateOf(committed("1111111", "Add"), pushed, ran(command, 0))).toMatch(
        /then ran `git [\w-]+`; did not itself push/,
      );
    },
  );

  test("a line that commits on one branch and ends on another has ended there", () => {
    const output = "Switched to a new branch 'wip'\n[wip 1111111] Try\nSwitched to branch 'main'";
    const moved = ran("git switch -c wip && git commit -am Try && git switch main", 0, output);
    expect(gitStateOf(edit("a"), moved)).toContain("was last on branch `main`; was on `wip` earlier");
  });

  test("a merge that did nothing changes nothing", () => {
    expect(gitStateOf(committed("2222222", "Add"), pushed, ran("git merge main", 0, "Already up to date."))).toEndWith(
      '"Add"; pushed 2222222',
    );
  });

  test("a push that was refused is over when another goes through", () => {
    const refused = [user("Ship."), ran("git commit -am Add && git push", 1, "error: failed to push some refs to 'o'")];
    expect(briefOf(refused)).toContain("FAILED");
    expect(briefOf([...refused, ran("git pull --rebase && git push", 0)])).not.toContain("FAILED");
  });

  test("an older commit stands under its request", () => {
    const later = ["2222222", "3333333", "4444444"].map((hash) => committed(hash, "Tidy"));
    const events = [user("Go."), committed("1111111", "Replace the polling loop with webhooks"), agent("Done.")];
    expect(briefOf([...events, ...unrelated(2), ...later])).toContain("[1] Committed: Replace the polling loop");
  });
});

describe("results", () => {
  test("a failure says when other selections of the tests have passed since", () => {
    const failed = [ran("go test ./... -run 'Refund|Cart'", 1, FAILS), edit("a.go")];
    expect(stateOf(...failed)).not.toContain("other test runs");
    expect(stateOf(...failed, ran("go test ./... -run Ref", 0, PASSES))).toContain("other test runs passed");
  });

  test("a commit hook's checks are reported, and a commit's subject is not mistaken for them", () => {
    expect(stateOf(committed("1111111", "Add", "31 pass\n0 fail"))).toContain('hook printed "31 pass, 0 fail"');
    expect(stateOf(committed("1111111", "Add", "All pre-commit checks passed!"))).toContain("checks passed!");
    expect(stateOf(committed("1111111", "Log when all checks passed"))).not.toContain("hook");
  });

  test.each([
    ["ruff check app --output-format concise", "ruff check app --fix", false],
    ["./gradlew test -q", "./gradlew test integrationTest", false],
    ["./gradlew integrationTest", "./gradlew test integrationTest --continue", false],
    ["./gradlew test integrationTest", "./gradlew test", true],
    ["make lint test", "make lint", true],
    ["pnpm --filter web exec playwright test", "docker compose run ci pnpm exec playwright test", false],
    ["pnpm --filter api exec vitest run room", "pnpm --filter api test", false],
    ["pnpm --filter web exec jest", "pnpm --filter api exec jest", true],
  ])("whether a failure of %s outlasts a pass of %s", (failed, passed, outlasts) => {
    expect(stateOf(ran(failed, 1), ran(passed, 0)).includes("FAILED")).toBe(outlasts);
  });

  test.each([
    ["ctest", "98% tests passed, 1 tests failed out of 66\n58 - Gcode.Vase (Failed)", "Gcode.Vase"],
    ["cargo clippy", "error: could not compile `spool` (lib) due to 1 previous error", "could not compile"],
    [
      "flutter test",
      "00:06 +19 -1: card_test.dart: fits [E]\n00:13 +44 -1: Some tests failed.",
      "card_test.dart: fits",
    ],
    ["npx playwright test", "1 failed\n[webkit] › a.spec.ts:3:1 › deletes\n9 passed (4s)", "a.spec.ts:3:1 › deletes"],
  ])("a pipe does not hide a failure of %s", (command, output, culprit) => {
    expect(stateOf(ran(`${command} 2>&1 | tail`, 0, output))).toMatch(RegExp(`FAILED.*${RegExp.escape(culprit)}`));
  });

  test("a passing test's name is no error, and a run of no tests says so", () => {
    expect(stateOf(ran("bats test", 1, "ok 1 stops after a failed upload\nnot ok 2 warns"))).not.toContain("upload");
    expect(stateOf(ran("go test ./... -run '^$'", 0, `${PASSES} [no tests to run]`))).toContain("ran no tests");
  });

  test("a command that complained and succeeded is quoted by its complaint", () => {
    expect(stateOf(ran("./backup.sh", 0, "Unable to locate credentials\nbackup ok"))).toContain("Unable to locate");
  });

  test("what another step printed is not a command's output", () => {
    expect(stateOf(ran("rm old.sql; ls migrations", 0, "V27.sql"))).not.toContain("V27");
  });

  test("reading a file is not changing it, whatever its name", () => {
    expect(stateOf(edit("a.go"), ran("sed -n 1,9p docs/rewrite-issues.md", 0))).not.toContain("shell command");
    expect(stateOf(edit("a.go"), ran("sed -E -i s/a/b/ b.go", 0))).toContain("1 shell command");
  });

  test("a file is gone when a commit deletes it, and put back when it is checked out", () => {
    const deleted = ran("git commit -am Tidy", 0, "[main 1111111] Tidy\ndelete mode 100644 docs/plan.md");
    expect(stateOf(edit("a.go", "docs/plan.md"), deleted)).not.toContain("plan.md");
    expect(stateOf(edit("a.go"), edit("b.go"), ran("git checkout b.go", 0))).not.toMatch(/Changed.*b\.go/);
  });

  test("a failed format check says when the formatter has run since", () => {
    const failed = ran("./gradlew spotlessCheck", 1, "FAILURE: Build failed with an exception.");
    expect(stateOf(failed, ran("./gradlew spotlessApply -q", 0))).toContain("a formatter or fixer ran");
    expect(stateOf(failed, ran("./gradlew test", 0))).not.toContain("formatter");
  });

  test("an error is quoted with its message", () => {
    expect(stateOf(ran("cross test", 1, "Error:\nno container engine found"))).toContain("no container engine");
  });

  test.each(["git checkout --theirs a.go", "git checkout docs"])("%s switches no branch", (command) => {
    const checkout = ran(command, 0, command.endsWith("docs") ? "Updated 2 paths from the index" : "");
    expect(stateOf(edit("b.go"), checkout, ran("go test ./...", 0, PASSES))).toContain("passed");
  });

  test("checks that ran one after the other are not shown as a chain", () => {
    expect(stateOf(ran("npx vitest run; npm run lint", 1))).toContain("`npx vitest run; npm run lint`");
  });

  test("Node's own runner is a test run", () => {
    expect(stateOf(ran("node --test", 0, "ℹ pass 3\nℹ fail 0"))).toContain("`node --test` passed: ℹ pass 3");
  });

  test("a failure goes when its fix leaves little doubt", () => {
    const selected = [ran("go test ./... -run 'Refund|Cart'", 1, FAILS), edit("a.go")];
    expect(stateOf(...selected, ran("go test ./... -run Ref", 0, PASSES), agent("Fixed."))).not.toContain("FAILED");
    expect(stateOf(ran("cargo check", 101), edit("a.rs"), ran("cargo test", 0))).not.toContain("FAILED");
    expect(stateOf(ran("cargo check", 101), ran("cargo test", 0))).toContain("FAILED");
    expect(stateOf(ran("go test ./...", 1, FAILS), edit("a.go"), ran("go test ./a", 0), agent("Ok."))).toContain(
      "FAILED",
    );
  });

  test("the first few failing tests are not passed off as all of them", () => {
    const names = ["A", "B", "C", "D"].map((name) => `--- FAIL: Test${name} (0.1s)`).join("\n");
    expect(stateOf(ran("go test ./...", 1, `${names}\nd_test.go:9: got 3`))).toContain("TestC and perhaps more");
  });

  test("errors that were all fixed are no failure", () => {
    expect(stateOf(ran("ruff check --fix . | tail -1", 0, "Found 6 errors (6 fixed, 0 remaining)."))).toContain(
      "passed",
    );
    expect(stateOf(ran("ruff check --fix . | tail -1", 0, "Found 16 errors (6 fixed, 10 remaining)."))).toContain(
      "FAILED",
    );
  });

  test("a linter's complaint does not undo a pass of the tests", () => {
    expect(stateOf(ran("go test ./...", 0, PASSES), ran("golangci-lint run", 1, "a.go:3:1: unused"))).toContain(
      "passed",
    );
  });

  test("a folder that was put back takes its files with it", () => {
    expect(stateOf(edit("a.py"), edit(".github/ci.yml"), ran("git restore .github", 0))).not.toContain("ci.yml");
  });

  test.each(["pnpm vue-tsc --noEmit", "./scripts/generate.sh"])(
    "%s is not left failing when it ran again first",
    (command) => {
      const again = ran(`${command} && pnpm vitest run`, 1, "Tests 1 failed | 5 passed (6)");
      expect(
        briefOf([user("Go."), ran(command, 2, "a.ts(3,5): error TS2322: No."), edit("a.ts"), again]),
      ).not.toContain("TS2322");
    },
  );

  test("a folder that was removed takes its files with it", () => {
    expect(stateOf(edit("a.ts", "app/cron/route.ts"), ran("rm -r app/cron", 0))).not.toContain("route.ts");
  });

  test("a scratch program is no test suite", () => {
    expect(stateOf(ran("/tmp/refund_test", 0))).not.toContain("passed");
  });

  test("a named suite's pass stands while only other tests run", () => {
    const passed = [ran("mise run test:e2e", 0, PASSES), agent("Passes."), ...unrelated(3)];
    expect(stateOf(...passed, ran("go test ./...", 0, PASSES))).toContain("test:e2e` passed");
  });

  test("an unknown result quotes only what bears on it", () => {
    expect(stateOf(ran("npm run check | tail", 0, "Debugger attached."))).not.toContain("Debugger");
    expect(stateOf(ran("npm run check | tail", 0, "> tsc --noEmit"))).toContain('nothing followed "> tsc --noEmit"');
  });
});
