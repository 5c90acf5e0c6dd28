import { afterAll, expect, test } from "bun:test";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startWeb, workForAWhile } from "./support/web.ts";
import { World } from "./support/world.ts";

const world = new World();
const { cwd } = workForAWhile(world);
world.ok(["write-page", "--path", "plans.md", "--body", "The zeppelin plan"], { cwd });
const web = await startWeb(world);
afterAll(() => web[Symbol.dispose]());

const [{ id: session }] = world.json(["sessions"], { cwd }).sessions;
const [{ id: note }] = world.json(["notes"], { cwd }).notes;
const ownerToken = readFileSync(join(world.dataDir, "token"), "utf8").trim();
const within = (paths: string[]) => paths.map((path) => `/web/@login-api${path}`);
const READS = within([
  ...["", "/sessions", `/sessions/${session}`, `/sessions/${session}/delete`, "/notes", `/notes/${note}/forget`],
  ...["/wiki", "/wiki/plans.md", "/edit/plans.md", "/history/plans.md", "/search?q=plan"],
]);
const WRITES = within([
  `/sessions/${session}/delete`,
  `/notes/${note}/forget`,
  "/save",
  "/delete/plans.md",
  "/restore/plans.md",
]);
const EDIT = { path: "plans.md", body: "Replaced", based_on: "0" };

const get = (path: string, cookie = "") =>
  fetch(new URL(path, web.origin), { headers: { cookie }, redirect: "manual" });

const post = (path: string, fields: Record<string, string>, headers: Record<string, string>) =>
  fetch(web.origin + path, { method: "POST", body: new URLSearchParams(fields), headers, redirect: "manual" });

const cookieOf = (response: Response) => response.headers.get("set-cookie")?.split(";")[0] ?? "";

const signIn = async (token: string) => cookieOf(await post("/web/sign-in", { token }, { origin: web.origin }));

function expectNothingChanged() {
  expect(world.json(["sessions"], { cwd }).sessions[0].id).toBe(session);
  expect(world.json(["notes"], { cwd }).notes[0].id).toBe(note);
  expect(world.json(["checkpoints", "plans.md"], { cwd }).checkpoints).toHaveLength(1);
}

test("the link signs in once, with a cookie that is no token and is not stored", async () => {
  const answers = await Promise.all([get(web.link), get(web.link)]);
  expect(answers.map(({ status }) => status).sort()).toEqual([303, 401]);
  const admitted = answers.find(({ status }) => status === 303) as Response;
  expect(admitted.headers.get("set-cookie")).toMatch(/Path=\/web; HttpOnly; SameSite=Lax/);
  const secret = cookieOf(admitted).split("=")[1] as string;
  expect((await get("/web", cookieOf(admitted))).status).toBe(200);
  expect(web.link + secret).not.toContain(ownerToken);
  expect(world.filesHolding(secret)).toEqual([]);
  const api = await fetch(`${web.origin}/api/v1/projects`, { headers: { authorization: `Bearer ${secret}` } });
  expect(api.status).toBe(401);
});

test.skipIf(process.platform === "win32")(
  "the browser is opened on this directory's project, by a link that expires",
  async () => {
    const other = new World();
    other.ok(["remember", "Use tabs."]);
    const BROWSER = other.write("../browser", '#!/bin/sh\nprintf %s "$1" >"$0.draft" && mv "$0.draft" "$0.link"\n');
    chmodSync(BROWSER, 0o755);
    using opened = await startWeb(other, [], { BROWSER });
    while (!existsSync(`${BROWSER}.link`)) await Bun.sleep(10);
    expect(readFileSync(`${BROWSER}.link`, "utf8")).toBe(opened.link);
    expect(new URL(opened.link).searchParams.get("next")).toBe("/web/@project");
    other.sql("update sign_ins set expires_at = expires_at - 2 * 60 * 1000");
    expect((await get(opened.link)).status).toBe(401);
  },
);

test("without signing in, nothing is shown or changed", async () => {
  for (const path of ["/web", "/web/search?q=plan", ...READS]) {
    const response = await get(path);
    expect([path, response.status]).toEqual([path, 401]);
    expect(await response.text()).toContain("Sign in to ai-memory");
  }
  for (const path of WRITES) expect((await post(path, EDIT, { origin: web.origin })).status).toBe(401);
  expect(await signIn("wrong")).toBe("");
  expectNothingChanged();
});

test("a form from anywhere but the pages themselves is refused", async () => {
  const cookie = await signIn(ownerToken);
  for (const from of [{}, { origin: "null" }, { origin: "http://127.0.0.1:1" }, { "sec-fetch-site": "same-site" }]) {
    for (const path of [...WRITES, "/web/sign-in", "/web/sign-out"]) {
      expect((await post(path, EDIT, { cookie, ...from })).status).toBe(403);
    }
  }
  expectNothingChanged();
});

test("every page forbids scripts, frames and caching, error pages too", async () => {
  const cookie = await signIn(ownerToken);
  const faults = { "/web/@nope": 404, "/web/nope": 404, "/web?page=-1": 400, "/web/@login-api/wiki/a%00b": 400 };
  for (const [path, status] of [...READS.map((read) => [read, 200] as const), ...Object.entries(faults)]) {
    const response = await get(path, cookie);
    expect([path, response.status]).toEqual([path, status]);
    expect(response.headers.get("content-security-policy")).toMatch(/^default-src 'none';.*frame-ancestors 'none'/);
    expect(response.headers.get("cache-control")).toBe("no-store");
  }
});

test("signing in leads only to our own pages, and signing out ends the cookie", async () => {
  const fields = { token: ` ${ownerToken}\n`, next: "//example.invalid/elsewhere" };
  const response = await post("/web/sign-in", fields, { origin: web.origin });
  expect(response.headers.get("location")).toBe("/web");
  await post("/web/sign-out", {}, { origin: web.origin, cookie: cookieOf(response) });
  expect((await get("/web", cookieOf(response))).status).toBe(401);
});

test("a team user reaches no project of another's, and is signed out when their token is replaced", async () => {
  const cookie = await signIn(world.json(["user", "add", "visitor"]).token);
  expect(await (await get("/web", cookie)).text()).toContain("No project is shared with you yet");
  expect(await (await get("/web/search?q=zeppelin+refresh", cookie)).text()).toContain("Nothing matches");
  for (const path of READS) expect([path, (await get(path, cookie)).status]).toEqual([path, 404]);
  for (const path of WRITES) expect((await post(path, EDIT, { origin: web.origin, cookie })).status).toBe(404);
  expectNothingChanged();
  world.ok(["user", "rotate-token", "visitor"]);
  expect((await get("/web", cookie)).status).toBe(401);
});
