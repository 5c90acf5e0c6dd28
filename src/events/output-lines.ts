/** The lines of a command's output that say how it went. Capture keeps them, and the brief reads them. */

/** Names a failing test, in the first group that matches. */
export const FAILED_TEST = new RegExp(
  [
    /^● (?!Console|Validation)(.+)/.source, // Jest
    /^FAIL {1,3}(\S+ > .+)/.source, // Vitest
    /^(?:✕|×|✗|✖|\(fail\)) (?!\d+ problem|failing tests)(.+)/.source, // Jest, Vitest, Bun, Node
    /^not ok \d+ (?:- )?(.+)/.source, // TAP
    /^(?:FAILED|ERROR) (\S+::.+|\S+\.py\b.*)/.source, // pytest
    /^(?:FAIL|ERROR): (\w+ \(.+)/.source, // unittest
    /^--- FAIL: (\S+)/.source, // go
    /^test (\S+) \.\.\. FAILED/.source, // cargo
    /^\[ERROR\] {1,3}(\S+(?:\(\S*\))?) {1,2}(?:-- )?Time elapsed.*<<< /.source, // Maven
    /^\[ERROR\] {2,3}(\w+\.\w+:\d+ .+)/.source, // Maven
    /^(\w\S* > .+) FAILED$/.source, // Gradle
    /^(?:\d+\) )?(\[[\w -]+\] › [^─]+)/.source, // Playwright
    /^\d\d:\d\d \+\d+ [~\d ]*-\d+: (.+) \[E\]$/.source, // Dart
    /^\d+ - (\S+) \((?:Failed|SEGFAULT|Timeout)\)$/.source, // CTest
    /^Failed (\w+\.\S.*) \[[\d<. ]+ m?s\]$/.source, // .NET
    /^rspec (\S+ # .+)/.source, // RSpec
  ].join("|"),
);

/** A runner's own count or verdict. */
export const TALLY =
  /^(?:(?:Tests?|Test Suites|Test Files|Errors):? {1,9}\d|test result: |(?:\[\w+\] )?Tests run: |(?:\[\w+\] )?BUILD (?:SUCCESS|FAIL)|(?:ok|FAIL)\s{1,9}\S+\s{1,9}(?:[\d.]+s|\(cached\)|\[)|(?:=+ )?\d+ (?:tests? )?(?:pass(?:ed|ing)?|fail(?:ed|ing)?|errors?|examples?|issues?|completed)\b|[#ℹ] (?:pass|fail) \d|Found \d+ errors?|✖ \d+ problem|(?:Passed|Failed)! +- |\d+ runs, \d|Ran \d+ tests?|OK(?: \(|$)|FAILED \(|DONE \d+ tests|\d+% tests passed|\d+ (?:doc)?tests?, \d|\d\d:\d\d \+\d+[ ~\d-]*: (?:All|Some) tests)/;

/** States a cause: a compiler's diagnostic, an exception, or an assertion. */
export const CAUSE =
  /\berror(?: [A-Z]{2,3}\d+|\[\w+\])?:|^\S+\.\w+[:(]\d+(?:[:,]\d+)?\)?: \S|\w(?:Error|Exception)\b(?::| at |$)|^E {2,}\S|^(?:panic|fatal):|panicked at|^\d+:\d+ +error |\bSIG(?:ABRT|SEGV|KILL|BUS)\b|Segmentation fault|^assertion|^Failure\/Error|^(?:expected|received|actual|got|left|right)\b|^\[ERROR\] \S+:\[\d|command not found|: not found|No such file|permission denied|cannot find|^CONFLICT /i;

/** Says that something went wrong, but perhaps not what. */
export const TROUBLE =
  /\b(?:error|err!|fail(?:ed|ure)?|fatal|cannot|could not|unable to|refused|timed out|invalid)\b|\*\*\*/i;

/** What git and gh say about commits, branches and pull requests. */
export const VERSION_CONTROL =
  /^(?:\[[^\]\n]{1,200} [0-9a-f]{7,40}\] |On branch |## \S+$|Switched to |https:\/\/\S+\/(?:pull|merge_requests)\/\d+$|\* \[new branch\]|\+? ?[0-9a-f]{7,40}\.\.\.?[0-9a-f]{7,40} )/;
