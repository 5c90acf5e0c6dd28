import { expect, test } from "bun:test";
import { hasPostgres, startPostgres } from "./support/postgres.ts";
import { machine, serve, workOn } from "./support/server.ts";
import { startWeb } from "./support/web.ts";

/** Reads and posts as a browser does that was given this answer to signing in. */
function browserAfter(signedIn: Response) {
  const { origin } = new URL(signedIn.url);
  const headers = { origin, cookie: signedIn.headers.get("set-cookie")?.split(";")[0] ?? "" };
  return async (path: string, form?: Record<string, string>) => {
    const post = form && { method: "POST", body: new URLSearchParams(form) };
    const response = await fetch(`${origin}/web${path}`, { headers, ...post });
    const html = await response.text();
    return { status: response.status, html, text: html.replace(/<[^>]*>/g, "") };
  };
}

async function signIn(origin: string, token: string) {
  const form = { method: "POST", body: new URLSearchParams({ token }), headers: { origin } };
  return browserAfter(await fetch(`${origin}/web/sign-in`, { ...form, redirect: "manual" }));
}

async function teammatesUseThePages(databaseUrl?: string) {
  await using server = await serve({ databaseUrl });
  const [one, two] = [server.user("one"), server.user("two")];
  const laptop = machine(server.url, one.token);
  workOn(laptop);
  laptop.ok(["remember", "Deploy only from main."]);
  laptop.ok(["write-page", "--path", "plan.md", "--body", "First draft"]);
  laptop.ok(["sync"]);
  const [{ id }] = laptop.json(["sessions"]).sessions;
  const [author, teammate] = [await signIn(server.url, one.token), await signIn(server.url, two.token)];
  const project = /href="\/web(\/@[^"/]+)"/.exec((await author("")).html)?.[1] as string;
  expect((await teammate(project)).status).toBe(404);
  laptop.ok(["grant", "two"]);

  const overview = (await author(project)).text;
  expect(overview).toMatch(/## Goal\n.*Add refresh tokens/);
  expect(overview).toContain("cannot be seen from here");
  expect(overview).toContain("handoff from `claude-code`");
  const theirs = (await teammate(project)).text;
  expect(theirs).not.toContain("## Goal");
  expect(theirs).toMatch(/Deploy only from main\. \(.*from teammate one\)/);
  const shows = {
    [`/sessions/${id}`]: "src/refresh.ts",
    "/wiki": "plan.md",
    "/history/plan.md": "First draft",
    "/search?q=draft": "First draft",
    "/notes": "@one",
  };
  for (const [path, words] of Object.entries(shows)) expect((await teammate(project + path)).text).toContain(words);

  const based_on = laptop.json(["read-page", "--path", "plan.md"]).page_id;
  await teammate(`${project}/save`, { path: "plan.md", body: "Second draft", based_on });
  expect(laptop.json(["read-page", "--path", "plan.md"])).toMatchObject({ body: "Second draft", author: "@two" });
  expect((await teammate(`${project}/sessions/${id}/delete`, {})).status).toBe(403);
  expect((await author(`${project}/sessions/${id}/delete`, {})).status).toBe(200);
  expect(laptop.json(["sessions"]).sessions).toEqual([]);
  await author(`${project}/notes/${laptop.json(["notes"]).notes[0].id}/forget`, {});
  expect(laptop.json(["notes"]).notes).toEqual([]);
}

test("on a team server, a handoff shows to its author, and edits and deletions reach their machine", () =>
  teammatesUseThePages());

test("worktrees whose folders have one name can be told apart", async () => {
  await using server = await serve();
  const { token } = server.user("one");
  const machines = [machine(server.url, token), machine(server.url, token)];
  for (const world of machines) {
    workOn(world);
    world.ok(["sync"]);
  }
  const { text } = await (await signIn(server.url, token))(`/@${machines[0]?.json(["sessions"]).project}`);
  for (const { project } of machines) expect(text).toContain(project);
});

test.skipIf(!hasPostgres)("the pages work the same on PostgreSQL", async () => {
  const postgres = await startPostgres();
  try {
    await teammatesUseThePages(await postgres.database());
  } finally {
    await postgres.stop();
  }
});

test("a connected machine's pages show another's work as its next session gets it, and send what is edited", async () => {
  await using server = await serve();
  const { token } = server.user("one");
  const [laptop, desktop] = [machine(server.url, token), machine(server.url, token)];
  using web = await startWeb(desktop);
  const browser = browserAfter(await fetch(web.link, { redirect: "manual" }));
  workOn(laptop);
  laptop.ok(["sync"]);
  const { text } = await browser("/@project");
  expect(text).toContain("on another machine");
  expect(text).toContain(Bun.escapeHTML(desktop.session("codex").start().context).replace(/&#x27;/g, "&#39;"));
  await browser("/@project/save", { path: "new.md", body: "From the browser" });
  expect(laptop.json(["read-page", "--path", "new.md"]).body).toBe("From the browser");
});
