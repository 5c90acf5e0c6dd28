// `ai-memory web` in a throwaway home, a real browser, and a made-up week of work to look at.
import { chromium } from "playwright-core";
import type { World } from "./world.ts";

const BROWSERS = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

export const CHROMIUM = BROWSERS.map((name) => Bun.which(name)).find(Boolean);

export function launchChromium() {
  if (!CHROMIUM) throw new Error("Chromium is not installed. On Debian: apt-get install chromium");
  // No name resolves, so neither the browser nor a page can reach beyond this machine.
  return chromium.launch({
    executablePath: CHROMIUM,
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}

export async function startWeb(world: World, flags = ["--no-open"], env = {}) {
  const server = world.spawn(["web", "--bind", "127.0.0.1:0", ...flags], { env });
  let printed = "";
  for await (const chunk of server.stdout.values({ preventCancel: true })) {
    printed += Buffer.from(chunk).toString();
    const [, link] = /^(http:\S+)\n/m.exec(printed) ?? [];
    if (link) return { link, origin: new URL(link).origin, [Symbol.dispose]: () => server.kill() };
  }
  throw new Error(`ai-memory web ended: ${await server.stderr.text()}`);
}

/** Two agents take turns on one task in `login-api`, and `在庫管理` is worked on in Japanese. */
export function workForAWhile(world: World) {
  const cwd = world.repository("login-api");
  const earlier = world.session("claude-code", { cwd });
  earlier.start();
  earlier.prompt("Rate-limit the login endpoint. This project doesn't run on Node 18.");
  earlier.edit("src/limits.ts");
  earlier.shell("npm test", "Tests: 12 passed, 12 total");
  earlier.reply("Done. Logins are limited to five a minute for each account, and the tests pass.");
  earlier.end();

  const first = world.session("codex", { cwd });
  first.start();
  first.prompt("Add refresh tokens to the API. Auth is Cognito. Never add another provider.");
  first.edit("src/auth/refresh.ts");
  first.reply(
    "Refresh tokens now **rotate** on every use. I went with DynamoDB for them, because Redis isn't persistent.",
  );
  first.end();

  const second = world.session("claude-code", { cwd });
  second.start();
  second.prompt("continue");
  second.shell("npm install jose@6", "npm error engine Unsupported: jose@6 requires Node 22", 1);
  second.shell("npm install jose@5", "added 1 package in 2s");
  second.edit("src/auth/refresh.ts");
  second.reply("Signing works with `jose@5`.");
  second.prompt("Also revoke them on logout.");
  const todos = [
    { content: "Write a test for revoking on logout", status: "completed" },
    { content: "Call revokeAll from the logout handler", status: "in_progress" },
  ];
  second.tool("TodoWrite", { todos });
  second.edit("src/auth/logout.ts");
  second.shell("npm test", "● auth › revokes on logout\n\nExpected: 401\nReceived: 200", 1);

  const japanese = world.session("claude-code", { cwd: world.repository("在庫管理") });
  japanese.start();
  japanese.prompt("棚卸しの差異を直す画面を追加してください。このプロジェクトでは必ずpnpmを使ってください。");
  japanese.edit("src/棚卸し.ts");
  japanese.shell("pnpm test", "失敗: 在庫数が負の値になっています", 1);
  japanese.reply(
    "差異は履歴として残すことにしました。監査で過去の在庫数が必要になるためです。次に、負の値の検証を追加します。",
  );
  return { cwd };
}
