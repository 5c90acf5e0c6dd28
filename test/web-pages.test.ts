import { afterAll, afterEach, beforeAll, describe, expect, test } from "bun:test";
import type { Browser, Page } from "playwright-core";
import { CHROMIUM, launchChromium, startWeb, workForAWhile } from "./support/web.ts";
import { World } from "./support/world.ts";

const isSkipped = !CHROMIUM && process.env.CI !== "true";
if (isSkipped) console.warn("Chromium is not installed, so the web pages are not tested.");

describe.skipIf(isSkipped)("in Chromium", () => {
  let world: World;
  let web: Awaited<ReturnType<typeof startWeb>>;
  let browser: Browser;
  let page: Page;
  const complaints: string[] = [];

  beforeAll(async () => {
    world = new World();
    workForAWhile(world);
    [web, browser] = await Promise.all([startWeb(world), launchChromium()]);
    page = await (await browser.newContext()).newPage();
    page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && complaints.push(message.text()));
    page.on("request", (request) => request.url().startsWith(web.origin) || complaints.push(request.url()));
    await page.goto(web.link);
  });
  afterEach(() => expect(complaints.splice(0)).toEqual([]));
  afterAll(async () => {
    web?.[Symbol.dispose]();
    await browser?.close();
  });

  const open = (path: string, tab = page) => tab.goto(`${web.origin}/web${path}`);
  const texts = (selector: string, tab = page) => tab.locator(selector).allTextContents();
  const text = async (selector: string, tab = page) => (await texts(selector, tab)).join("\n");
  const navigate = (action: Promise<unknown>, tab = page) => Promise.all([tab.waitForEvent("load"), action]);
  const follow = (name: string, tab = page) =>
    navigate(tab.locator(`:is(a, button):has-text("${name}")`).first().click(), tab);
  const write = (path: string, body: string, ...flags: string[]) =>
    world.ok(["write-page", "--path", path, "--body", body, ...flags]);
  const read = (path: string) => world.json(["read-page", "--path", path]);

  test("projects are listed by recent work, and a timeline says who handed over to whom", async () => {
    expect(page.url()).toBe(`${web.origin}/web`);
    expect(await texts(".rows .title")).toEqual(["在庫管理", "login-api"]);
    await follow("login-api");
    expect(await texts(".timeline .facts > :first-child")).toEqual([
      "Claude Code took over from Codex",
      "Codex was briefed by Claude Code",
      "Claude Code",
    ]);
    expect((await texts(".timeline .title"))[0]).toBe("Also revoke them on logout.");
    expect(await text("aside")).toContain("This project doesn't run on Node 18.");
  });

  test("each worktree shows exactly what its next session then receives", async () => {
    const main = world.repository("shop");
    world.git(["commit", "--allow-empty", "-qm", "Begin"], main);
    world.git(["worktree", "add", "-q", "../shop-fix"], main);
    const worktrees = { shop: main, "shop-fix": world.folder("shop-fix") };
    for (const [name, cwd] of Object.entries(worktrees)) {
      const session = world.session("claude-code", { cwd });
      session.prompt(`Repair the basket in ${name}. Always use tabs in this project.`);
      session.edit(`${name}.ts`);
      session.end();
    }
    for (const [name, cwd] of Object.entries(worktrees)) {
      await open("/@shop");
      await navigate(page.getByLabel("Worktrees").getByText(name, { exact: true }).click());
      const shown = await text(".brief");
      expect(shown).toContain(`${name}.ts`);
      expect(world.session("codex", { cwd }).start().context).toBe(shown);
    }
    await page.reload();
    expect(await text("main")).toContain("has already been handed over");
    expect(await text(".brief")).toBe(world.session("codex", { cwd: main }).start().context);
    const successor = world.session("codex", { cwd: main });
    successor.prompt("continue");
    successor.edit("shop.ts");
    await page.reload();
    expect((await texts(".timeline .title"))[0]).toStartWith("Continued: Repair the basket in shop.");
  });

  test("a session shows its prompts, commands and results, and a search leads to the event", async () => {
    await open("/@login-api/search?q=unsupported+engine");
    expect(await texts(".found:last-child mark")).toEqual(["engine", "Unsupported"]);
    await follow("Open this command");
    expect(await text(":target")).toMatch(/npm install jose@6.*exit 1.*requires Node 22/s);
    expect(await texts(".typed")).toEqual(["continue", "Also revoke them on logout."]);
    await follow("Commands");
    expect(await texts(".exit")).toEqual(["exit 1", "exit 0", "exit 1"]);
    await open("/search?q=監査");
    expect(new Set(await texts("[lang=ja] mark"))).toEqual(new Set(["監査"]));
  });

  test("a long session is paged in order, with nothing lost or repeated", async () => {
    const session = world.session("claude-code", { cwd: world.repository("long") });
    session.prompt("Step 0");
    const [{ id }] = world.json(["sessions"], { cwd: session.cwd }).sessions;
    world.sql(
      `with recursive n(i) as (select 1 union all select i + 1 from n where i < 249)
       insert into events (id, session_id, kind, at, rank, likeness, body)
       select 'e' || i, ?, 'prompt', ? + i, 0, '', json_object('kind', 'prompt', 'text', 'Step ' || i) from n`,
      id,
      Date.now(),
    );
    await open(`/@long/sessions/${id}`);
    const parts = [await texts(".typed")];
    while (await page.locator("[rel=next]").count()) {
      await follow("Next");
      parts.push(await texts(".typed"));
    }
    expect(parts.map(({ length }) => length)).toEqual([100, 100, 50]);
    expect(parts.flat()).toEqual(Array.from({ length: 250 }, (_, step) => `Step ${step}`));
    await open(`/@long/sessions/${id}?event=e150`);
    expect(await text("#e-e150")).toContain("Step 150");
  });

  test("links lead to pages, to global pages, and to writing a page that is missing", async () => {
    write("ideas/100% 設計.md", "# Design\n\n## Open points\n\nSee [the index](../index.md).");
    write("habits.md", "# Habits", "--scope", "global");
    write("index.md", "[[100% 設計#Open points|design]], [[habits]], [[later]] and `[[code]]`");
    await open("/@project/wiki/index.md");
    expect(await texts(".prose a")).toEqual(["design", "habits", "later"]);
    await follow("design");
    expect(await text(":target")).toBe("Open points");
    await follow("the index");
    await follow("habits");
    expect(await text("h1")).toBe("Habits");
    await open("/@project/wiki/index.md");
    await follow("later");
    await page.fill("textarea", "# Later\n\n後で書く。");
    await follow("Save");
    expect(read("later.md")).toMatchObject({ body: "# Later\n\n後で書く。", written_by: "person" });
  });

  test("an edit keeps the page's fields, shows as a diff, and can be undone, as can a deletion", async () => {
    write(
      "limits.md",
      "Same\nFive a minute",
      "--title",
      "Limits",
      "--pinned",
      "--tag",
      "auth",
      "--expires-at",
      "2999-01-01",
    );
    const before = read("limits.md");
    await open("/@project/edit/limits.md");
    await page.fill("textarea", "Same\nTen a minute");
    await follow("Save");
    expect(read("limits.md")).toMatchObject({ body: "Same\nTen a minute", frontmatter: before.frontmatter });
    await follow("History");
    expect([await texts("del"), await texts("ins")]).toEqual([["Five a minute"], ["Ten a minute"]]);
    expect(await texts(".diff mark")).toEqual(["Five", "Ten"]);
    await navigate(page.locator(".rows a").last().click());
    await follow("Restore this version");
    await follow("Edit");
    await follow("Delete this page");
    expect(world.run(["read-page", "--path", "limits.md"]).code).toBe(1);
    await follow("Bring this text back");
    expect(read("limits.md").body).toBe(before.body);
  });

  test("two people who edit one page at once lose nothing", async () => {
    write("shared.md", "Start");
    const other = await page.context().newPage();
    for (const tab of [page, other]) await open("/@project/edit/shared.md", tab);
    await other.fill("textarea", "Theirs");
    await follow("Save", other);
    await other.close();
    await page.fill("textarea", "Mine");
    await follow("Save");
    expect(await text("[role=alert]")).toContain("both texts are kept");
    await follow("Compare");
    expect([await texts("del"), await texts("ins")]).toEqual([["Mine"], ["Theirs"]]);
  });

  test("a page that cannot be saved comes back as it was typed, with the reason", async () => {
    write("taken.md", "First");
    await open("/@project/new");
    await page.fill("textarea", "\n</textarea> An hour's work");
    for (const [path, reason] of [
      ["../out.md", "cannot be a page's path"],
      ["Taken.md", "already a page"],
    ] as const) {
      await page.fill("[name=path]", path);
      await follow("Save");
      expect(await text("[role=alert]")).toContain(reason);
      expect(await page.inputValue("textarea")).toBe("\n</textarea> An hour's work");
    }
    expect(read("taken.md").body).toBe("First");
  });

  test("stored text stays text, wherever it is shown", async () => {
    const markup = '"><img src=/x onerror=alert(1)><script>alert(1)</script>';
    const links =
      "[a](javascript:alert(1)) [b](JAVA&#83;CRIPT:alert(1)) [c](data:text/html,x) [d](//example.invalid) [[javascript:alert(1)]]";
    const body = `${markup}\n\n${links}\n\n![e](https://example.invalid/e.png)\n\n| f |\n|--:|\n| g |`;
    const cwd = world.repository("odd");
    const session = world.session("claude-code", { cwd });
    session.prompt(`Escape ${markup}`);
    session.shell(`echo ${markup}`, markup, 1);
    session.reply(body);
    world.ok(["remember", markup], { cwd });
    world.ok(["write-page", "--path", "odd.md", "--title", markup, "--kind", markup, "--body", body], { cwd });
    world.ok(["rename-project", "--to", `../${markup}`], { cwd });
    const [{ id }] = world.json(["sessions"], { cwd }).sessions;
    const parts = [
      "",
      `/sessions/${id}`,
      "/notes",
      "/wiki",
      "/wiki/odd.md",
      "/history/odd.md",
      "/edit/odd.md",
      `/search?q=${markup}`,
    ];
    for (const part of parts) {
      expect((await open(`/@${encodeURIComponent(`../${markup}`)}${part}`))?.status()).toBe(200);
      expect(await text("main")).toContain(markup);
      expect(
        await page.locator("script, img, [onerror], [style], a[href]:not([href^='/web'], [href^='#'])").count(),
      ).toBe(0);
    }
  });

  test("a note is forgotten and a session deleted with the keyboard alone, each after a question", async () => {
    const session = world.session("claude-code", { cwd: world.repository("private") });
    session.prompt("Rename the walrus module.");
    session.edit("walrus.ts");
    world.ok(["remember", "The heron server is off limits."], { cwd: session.cwd });
    async function press(name: string) {
      for (let presses = 0; !(await text(":focus-visible")).startsWith(name); presses++) {
        expect(presses).toBeLessThan(20);
        await page.keyboard.press("Tab");
      }
      await navigate(page.keyboard.press("Enter"));
    }
    await open("/@private");
    await press("Forget");
    expect(world.filesHolding("heron")).not.toEqual([]);
    await press("Forget for good");
    expect(world.filesHolding("heron")).toEqual([]);
    await open("/@private/sessions");
    for (const name of ["Rename the walrus", "Delete…", "Delete for good", "Back to the sessions"]) await press(name);
    expect(await text(".empty")).toContain("ai-memory import");
    expect(world.filesHolding("walrus")).toEqual([]);
  });

  test("the pages fit a small phone, and follow the dark scheme", async () => {
    const long = "w".repeat(150);
    write(`${long}.md`, `# ${long}\n\n\`\`\`\n${long}\n\`\`\`\n\n| ${long} |\n|-|\n| 表 |`);
    const [{ id }] = world.json(["sessions", "--project", "在庫管理"]).sessions;
    const paths = ["", "/@login-api", `/@在庫管理/sessions/${id}`, "/@project/wiki", `/search?q=${long}`];
    await page.setViewportSize({ width: 320, height: 640 });
    for (const path of [...paths, ...["wiki", "edit", "history"].map((view) => `/@project/${view}/${long}.md`)]) {
      await open(path);
      expect([path, await page.evaluate("document.documentElement.scrollWidth")]).toEqual([path, 320]);
    }
    const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await background()).not.toBe(light);
  });

  test("an edit outlives being signed out: it is saved on reloading, after signing in again", async () => {
    await open("/@project/new?path=late.md");
    await page.fill("textarea", "Written late");
    const cookies = await page.context().cookies();
    await page.context().clearCookies();
    await follow("Save");
    expect(await text("[role=alert]")).toContain("nothing was changed");
    await page.context().addCookies(cookies);
    await page.reload();
    expect(read("late.md").body).toBe("Written late");
  });

  test("after signing out, a token leads back to the page that was asked for", async () => {
    await open("");
    await follow("Sign out");
    await open("/@login-api/notes");
    await page.getByLabel("Token").fill(
      await Bun.file(`${world.dataDir}/token`)
        .text()
        .then((token) => token.trim()),
    );
    await navigate(page.keyboard.press("Enter"));
    expect(await text("h1")).toBe("Standing notes");
  });
});
