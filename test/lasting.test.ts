import { expect, test } from "bun:test";
import { contradicts, stanceOf } from "../src/brief/contradiction.ts";
import { lastingStatements } from "../src/brief/lasting.ts";

test.each([
  ["This project doesn't run on Node 18", ["This project doesn't run on Node 18"]],
  ["Add refresh tokens. By the way, this project doesn’t run on Node 18.", ["this project doesn’t run on Node 18."]],
  [
    "Fix the login bug, but remember this project doesn't run on Node 18 and auth is Cognito.",
    ["this project doesn't run on Node 18", "auth is Cognito."],
  ],
  ["Bump the SDK (we only support Python 3.12) and rerun the tests.", ["we only support Python 3.12"]],
  ["We use pnpm, not npm. Can you add zod?", ["We use pnpm, not npm."]],
  ["use uv instead of pip", ["use uv instead of pip"]],
  ["Never commit directly to main.", ["Never commit directly to main."]],
  ["Never edit the files in vendor/, they are generated.", ["Never edit the files in vendor/, they are generated."]],
  ["From now on, write commit messages in English.", ["From now on, write commit messages in English."]],
  ["In this repo, tests live next to the source.", ["In this repo, tests live next to the source."]],
  ["Our database is Postgres 15, so write the migration for that.", ["Our database is Postgres 15"]],
  ["This project doesn't run on Node 18, can you fix the CI matrix?", ["This project doesn't run on Node 18"]],
  ["認証は Cognito", ["認証は Cognito"]],
  ["ログイン画面を追加して。ちなみに認証はCognitoです。", ["認証はCognitoです。"]],
  ["このプロジェクトは Node 18 では動きません。", ["このプロジェクトは Node 18 では動きません。"]],
  [
    "このプロジェクトは Node 18 では動かないので、CI の設定を修正してください。",
    ["このプロジェクトは Node 18 では動かない"],
  ],
  ["今後はコミットメッセージを日本語で書いてください。", ["今後はコミットメッセージを日本語で書いてください。"]],
  ["帮我加个登录页。对了，认证用的是 Cognito。", ["认证用的是 Cognito。"]],
  ["Remember that the staging DB is read-only.", ["the staging DB is read-only."]],
  ["All timestamps are stored in UTC.", ["All timestamps are stored in UTC."]],
  ["We have to support Python 3.8.", ["We have to support Python 3.8."]],
  [
    "The files in gen/ are generated, so never edit them by hand.",
    ["The files in gen/ are generated, so never edit them by hand."],
  ],
  ["We switched from Cognito to Auth0.", ["We switched from Cognito to Auth0."]],
  ["所有接口必须返回 JSON。", ["所有接口必须返回 JSON。"]],
  ["这个项目不支持 Node 18。", ["这个项目不支持 Node 18。"]],
])("%s is a lasting statement", (prompt, notes) => {
  expect(lastingStatements(prompt)).toEqual(notes);
});

test.each([
  "Does this project run on Node 18?",
  "is auth Cognito",
  "Do we use pnpm or yarn, and is the database Postgres?",
  "Add a health endpoint.",
  "Don't commit yet.",
  "Don't touch the tests for now",
  "Use a map here instead of a list.",
  "Never mind, do the other one.",
  "Auth is broken.",
  "CI is RED again",
  "The database is slow when we use the old index.",
  "We use this helper in three places, inline it.",
  "This project doesn't compile.",
  "This project doesn't have a README, write one.",
  "This project needs a README.",
  "I think we use Redis for sessions.",
  "If the database is Postgres, add an index.",
  "Make the client retry twice, and never log the body.",
  "Always returns null when the list is empty.",
  "The README says: this project requires Node 22.",
  "Summarise the following:\nWe always deploy on Fridays.\nNever share your password.",
  "Why does it fail?\n```\nThis project requires Node 22.\n```",
  "> We use Jenkins for everything.\n\nReply to that.",
  'Change the banner to "We never sell your data to anybody."',
  "/review we always squash",
  "認証は Cognito ですか？",
  "認証は後回しでいいです。",
  "まだコミットしないでください。",
  "認証は Cognito に移行してください。",
  "今回は必ずテストを書くこと。",
  "先不要提交。",
  "以后再说吧，先修这个 bug。",
  "以后再做。",
  "我们用错了变量，改一下。",
  "我们用这个方案吧。",
  "Always the same error.",
  "Remember to run the tests.",
  "Why does this fail?\nnpm WARN deprecated\nAlways run npm audit fix after installing.",
  "认证是 Cognito 吗？",
])("%s is not", (prompt) => {
  expect(lastingStatements(prompt)).toEqual([]);
});

test.each([
  ["Auth is Auth0 now.", "auth is Cognito", true],
  ["認証は Auth0 です。", "認証は Cognito", true],
  ["We switched from Cognito to Auth0.", "Auth is Cognito.", true],
  ["We don't use Cognito anymore.", "Auth is Cognito.", true],
  ["数据库改成 MySQL 了。", "数据库是 PostgreSQL。", true],
  ["We use yarn now.", "We use pnpm, not npm.", true],
  ["This project runs on Node 18 now.", "This project doesn't run on Node 18.", true],
  ["This project requires Node 22.", "This project requires Node 20.", true],
  ["We no longer use Redis.", "We use Redis.", true],
  ["This project doesn't run on Node 16.", "This project doesn't run on Node 18.", false],
  ["This project runs on Node 22.", "This project doesn't run on Node 18.", false],
  ["We use Redis for sessions.", "We use Stripe for payments.", false],
  ["The database is Postgres.", "Auth is Cognito.", false],
  ["Never commit directly to main.", "Always run the linter before you commit.", false],
  ["Rule 2 is to keep functions small.", "Rule 1 is to keep functions pure.", false],
  ["Service 2 listens on port 8002.", "Service 1 listens on port 8001.", false],
])("whether %s replaces %s", (later, earlier, replaces) => {
  expect(contradicts(stanceOf(later), stanceOf(earlier))).toBe(replaces);
});
