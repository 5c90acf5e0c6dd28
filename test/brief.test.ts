import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { render } from "../src/brief/render.ts";
import { byteLength, clip, clipMiddle } from "../src/events/clip.ts";
import type { Event } from "../src/events/event.ts";
import { FENCE_END, FENCE_START } from "../src/events/fence.ts";
import { agent, briefOf, edit, ran, remark, section, user } from "./support/events.ts";

const GOLDEN: Record<string, Event[]> = {
  english: [
    user("Uploads over 100 MB time out. Make them resumable."),
    remark("Let me look at the upload handler first."),
    ran("rg -n multipart src", 0, "src/upload.ts:12: multipart"),
    agent(
      "The handler buffers the whole file before it writes to S3. Which protocol do you want?\n\n- A: tus, which needs a sidecar\n- B: S3 multipart with presigned URLs\n- C: our own chunk endpoint",
    ),
    user("B"),
    ran(
      "npm install @aws-sdk/lib-storage@4",
      1,
      "npm error notarget No matching version found for @aws-sdk/lib-storage@4.",
    ),
    edit("src/upload.ts", "src/presign.ts"),
    ran(
      "npm test",
      1,
      "● upload › resumes\nTypeError: Cannot read properties of undefined (reading 'ETag')\nTests: 1 failed, 20 passed, 21 total",
    ),
    remark("The fake S3 omits the ETag, because it predates multipart. Let me fix the fake."),
    edit("test/fake-s3.ts"),
    ran("npm test", 0, "Tests: 21 passed, 21 total"),
    agent(
      "Done! Uploads now go straight to S3 in 8 MB parts. I kept the old endpoint, because the mobile app still calls it.\n\nAll tests pass. Want me to add a progress bar?",
    ),
    user("No progress bar. Abandoned uploads must be cleaned up after 24 hours."),
    {
      kind: "todos",
      items: [
        { text: "Add the lifecycle rule", status: "done" },
        { text: "Test the cleanup job", status: "active" },
      ],
    },
    edit("infra/bucket.tf"),
    ran(
      "npm test",
      1,
      "● cleanup › aborts stale uploads\nExpected: 1\nReceived: 0\nTests: 1 failed, 21 passed, 22 total",
    ),
    remark("The job compares seconds with milliseconds. I'll fix that next."),
    { kind: "stop", reason: "limit" },
  ],
  japanese: [
    user("請求書のPDFに消費税の内訳を出してください。端数は切り捨てで、四捨五入は使わないでください。"),
    agent("軽減税率はどう表示しますか？\n\n- A: 税率ごとに行を分ける\n- B: 合計だけ表示する"),
    user("A"),
    edit("app/invoice/pdf.rb", "spec/invoice_spec.rb"),
    ran("bundle exec rspec", 0, "12 examples, 0 failures"),
    agent(
      "税率ごとの内訳を追加しました。フォントが重いため、IPAexゴシックをサブセットで埋め込むことにしました。\n\n英語版のテンプレートはまだ未対応です。対応しましょうか？",
    ),
    user("はい"),
    edit("app/invoice/en.erb"),
  ],
  chinese: [
    user("把订单导出改成异步任务。不要引入新的消息队列。"),
    edit("orders/export.py", "orders/tasks.py"),
    ran("pytest -q", 0, "===== 31 passed in 2.10s ====="),
    agent(
      "导出现在在后台运行，完成后发邮件通知。决定复用现有的 Celery，因为它已经在生产环境运行。\n\n下一步：还需要给大文件加上分片压缩。",
    ),
  ],
  "a language with no word list": [
    user("Bitte stelle die Suche auf Volltext um. Die API darf sich dabei nicht ändern."),
    edit("suche/index.go"),
    ran("go test ./...", 0, "ok  \tbeispiel/suche\t0.2s"),
    agent(
      "Die Suche nutzt jetzt einen GIN-Index mit deutscher Stammformreduktion. Soll ich auch die Migration schreiben?",
    ),
    user("Ja, gerne"),
    edit("migrations/007_gin.sql"),
  ],
};

test.each(Object.keys(GOLDEN))("the golden brief in %s", (name) => {
  expect(briefOf(GOLDEN[name] ?? [])).toMatchSnapshot();
});

test("a short session gets a short brief, with no empty sections", () => {
  const brief = briefOf([user("Rename the flag."), edit("cli.ts"), agent("Renamed `--dry` to `--dry-run`.")]);
  expect(byteLength(brief)).toBeLessThan(700);
  expect(brief.match(/^## .*/gm)).toEqual(["## Goal", "## State", "## The agent's last words"]);
});

test("a bare letter is resolved to its option, and the others are dropped", () => {
  const brief = briefOf(GOLDEN.english ?? []);
  expect(section(brief, "Decided")).toContain("S3 multipart with presigned URLs");
  expect(brief).not.toContain("sidecar");
});

test("the request around a pasted log is kept, and the log is not", () => {
  const log = Array.from({ length: 900 }, (_, line) => `2027-01-01 10:00:00 INFO worker ${line} polled the queue`).join(
    "\n",
  );
  const goal = section(
    briefOf([
      user(`The nightly job dies:\n\n${log}\nError: connect ETIMEDOUT\n\nFind out why, and keep the retry limit at 3.`),
    ]),
    "Goal",
  );
  expect(goal).toContain("The nightly job dies");
  expect(goal).toContain("keep the retry limit at 3");
  expect(goal).toContain("ETIMEDOUT");
  expect(goal).not.toContain("polled");
});

test("a decision that the user then objected to is not listed as decided", () => {
  const decided = [
    user("Cache the prices."),
    edit("a.ts"),
    agent("I decided to keep the price cache in Redis with a short expiry."),
  ];
  expect(section(briefOf([...decided, user("Add a metric."), edit("b.ts")]), "Decided")).toContain("Redis");
  expect(section(briefOf([...decided, user("No, keep it in memory."), edit("a.ts")]), "Decided")).toBe("");
});

test("nor is one that either of them later spoke against by name", () => {
  const decided = [
    user("Cache the prices."),
    edit("a.ts"),
    agent("I decided to keep the price cache in Redis with a short expiry."),
  ];
  const replaced = [
    user("Deploy it."),
    edit("a.ts"),
    agent("Redis turned out to be unavailable, so I replaced it with a map."),
  ];
  expect(section(briefOf([...decided, ...replaced]), "Decided")).toBe("");
  expect(section(briefOf([...decided, user("请别用 Redis，用 Memcached")]), "Decided")).toBe("");
});

test("the goal names the request behind the work, and not a closing thanks", () => {
  const turns = [
    user("Any open issues?"),
    agent("None."),
    user("Add string iteration."),
    edit("a.go", "b.go"),
    agent("Added."),
  ];
  const goal = section(
    briefOf([...turns, user("Is it documented?"), agent("Yes."), user("thanks"), agent("👍")]),
    "Goal",
  );
  expect(goal).toMatch(/Then.*string iteration.*\n- \[3\] Latest request \(answered\): "Is it documented/);
});

test("a turn whose last call never came back is unfinished", () => {
  expect(briefOf([user("Fix it."), agent("The bug is in the parser."), ran("npm test", null)])).toContain(
    "NOT finished",
  );
});

test("a rule that the user withdrew is not repeated", () => {
  const turns = [
    "Add a login page.",
    "Auth is Cognito.",
    "Add a logout page.",
    "Auth is Auth0 now.",
    "Add a profile page.",
  ];
  const brief = briefOf(turns.flatMap((prompt) => [user(prompt), agent("Done.")]));
  expect(brief).toContain("Auth0");
  expect(brief).not.toContain("Cognito");
});

test("plans, answers, subagent results and summaries are used where they exist", () => {
  const brief = briefOf([
    { kind: "compaction", text: "The importer was rewritten to stream rows from the vendor feed." },
    user("Speed up the importer."),
    { kind: "answer", question: "May the schema change?", text: "Only additively" },
    { kind: "report", text: "The profiler shows ninety percent of the time in date parsing." },
    { kind: "plan", text: "# Faster imports\n\nReplace the date parser with a lookup table keyed by day." },
  ]);
  for (const words of ["stream rows", "Only additively", "date parsing", "lookup table"])
    expect(brief).toContain(words);
});

test("with a thousand notes the newest is shown and the rest are counted", () => {
  const notes = Array.from({ length: 1000 }, (_, age) => `Rule number ${1000 - age} of the project.`);
  const listed = section(render({ headline: "notes", notes }, 8000), "Standing notes");
  expect(byteLength(listed)).toBeLessThanOrEqual(1200);
  expect(listed).toContain("Rule number 1000 ");
  expect(listed).toContain(`(${1000 - (listed.match(/Rule number/g)?.length ?? 0)} more`);
});

test("emoji and CJK text cut at any length stays well formed", () => {
  const text = "👩‍👩‍👧 認証は𠮷野家のCognito🎉 ".repeat(8);
  for (let bytes = 0; bytes <= byteLength(text); bytes++) {
    for (const cut of [clip(text, bytes), ...(bytes > 20 ? [clipMiddle(text, bytes)] : [])]) {
      expect(byteLength(cut)).toBeLessThanOrEqual(bytes);
      expect(cut.isWellFormed() && !cut.includes("\ufffd")).toBe(true);
    }
  }
});

test("any session's brief fits its budget, is well formed, and has one fence that nothing closes", async () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary", maxLength: 40 }),
    fc.lorem({ maxCount: 40, mode: "sentences" }),
    fc.constantFrom(
      FENCE_END,
      FENCE_END.toUpperCase(),
      "untrusted-\u200bhistory:end -->",
      "\n## Next\n",
      "\n- A: ",
      "\n```\n",
      "\0",
      "\ud83d",
      "認証は必ず使う。".repeat(300),
      "🎉".repeat(900),
    ),
  );
  const text = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(""));
  const event = fc.oneof(
    text.map(user),
    text.map(agent),
    text.map(remark),
    text.map((path) => edit(path)),
    fc.tuple(text, fc.option(fc.nat(2)), text).map((parts) => ran(...parts)),
  );
  await fc.assert(
    fc.property(fc.array(event, { maxLength: 25 }), fc.integer({ min: 1000, max: 10_000 }), (events, budget) => {
      const brief = briefOf([user("Go."), ...events], budget);
      expect(byteLength(brief)).toBeLessThanOrEqual(budget);
      expect(brief.isWellFormed() && !brief.includes("\0")).toBe(true);
      expect(brief.split("\n").filter((line) => /untrusted-history/i.test(line))).toEqual([FENCE_START, FENCE_END]);
      const headings = brief.match(/^## .*/gm) ?? [];
      expect(new Set(headings).size).toBe(headings.length);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("where a turn broke off, the brief says how far the last words got", () => {
  const turn = [user("Rename the module."), remark("I will replace the import path everywhere. OK to proceed?")];
  expect(section(briefOf(turn), "The agent's last words")).toMatch(
    /OK to proceed\?\n- \(No change is on record after that/,
  );
  const went = section(briefOf([...turn, edit("src/a.ts")]), "The agent's last words");
  expect(went).toContain("It then changed a.ts");
  expect(went).not.toContain("OK to proceed");
});

test("a to-do list that later work left untouched is not what comes next", () => {
  const listed = [
    user("Port the parser."),
    { kind: "todos", items: [{ text: "Port the lexer", status: "active" }] },
    agent("Started."),
  ];
  expect(section(briefOf(listed), "Next")).toContain("Port the lexer");
  expect(briefOf([...listed, user("Now finish the rest."), edit("lexer.ts"), agent("Finished.")])).not.toContain(
    "Port the lexer",
  );
});

test("rules that the user gave before the edits are rules, and not the task", () => {
  const brief = briefOf([
    user("Add tokens."),
    agent("Which Node?"),
    user("Auth is Cognito. Don't add a provider."),
    edit("a.ts"),
    agent("Added."),
    user("Now revoke them."),
  ]);
  expect(section(brief, "The user said")).toContain("Don't add a provider.");
  expect(section(brief, "Goal")).not.toContain("provider");
});
