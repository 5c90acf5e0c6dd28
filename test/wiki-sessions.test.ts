import { expect, test } from "bun:test";
import { existsSync, rmSync, utimesSync } from "node:fs";
import { basename } from "node:path";
import { WikiWorld } from "./support/wiki.ts";

function worked() {
  const world = new WikiWorld();
  const session = world.session();
  session.prompt("Add refresh tokens to the login API. Never use Node 18 in this project.");
  session.shell("npm test", "Error: Cannot find module 'jose'", 1);
  session.shell("npm install jose");
  session.shell("npm test", "Tests: 4 passed, 4 total");
  session.edit("src/auth.ts");
  session.reply("I decided to keep the tokens in DynamoDB because Redis is not persistent.");
  world.ok(["fold"]);
  const [page] = world.paths().filter((path) => path.startsWith("sessions/"));
  return { world, session, page };
}

test("a turn leaves a session page, and pages for its rule, decision and gotcha that link to it", () => {
  const { world, page } = worked();
  expect(world.text(page)).toContain("Add refresh tokens");
  const said = {
    _rules: /Never use Node 18/,
    decisions: /DynamoDB/,
    gotchas: /Cannot find module 'jose'[\s\S]*npm install jose/,
  };
  for (const [folder, words] of Object.entries(said)) {
    const texts = world.files(folder).map((name) => world.page(`${folder}/${name}`).body);
    expect(texts).toEqual([expect.stringMatching(words)]);
    expect(texts[0]).toContain(`[[sessions/${basename(page, ".md")}|`);
  }
});

test("later turns update the page without piling up versions, also when folds overlap", async () => {
  const { world, session, page } = worked();
  for (const turn of [1, 2, 3]) {
    session.edit(`src/turn${turn}.ts`);
    session.reply(`Finished step ${turn}.`);
  }
  expect(await Promise.all([1, 2, 3].map(() => world.spawn(["fold"]).exited))).toEqual([0, 0, 0]);
  expect(world.text(page)).toContain("turn3");
  expect(world.json(["checkpoints", page]).checkpoints).toMatchObject([{ written_by: "extraction" }]);
  expect(world.findings()).toEqual([]);
});

test("a decision keeps its page while the session goes on", () => {
  const { world, session } = worked();
  const decisions = world.files("decisions");
  session.edit("src/later.ts");
  world.ok(["fold"]);
  expect(decisions).toHaveLength(1);
  expect(world.files("decisions")).toEqual(decisions);
});

test("generated text neither replaces a person's edit nor undoes their deletion", () => {
  const { world, session, page } = worked();
  const edited = `${world.text(page)}\nAsk Security about this.\n`;
  world.save(page, edited);
  rmSync(world.file("decisions"), { recursive: true });
  session.edit("src/later.ts");
  session.reply("Done.");
  world.ok(["fold"]);
  expect(world.text(page)).toBe(edited);
  expect(world.page(page).written_by).toBe("person");
  expect(world.files("decisions")).toEqual([]);
});

test("a purged session's pages go, edited ones too, and only a person's own lines stay", () => {
  const { world, page } = worked();
  const { frontmatter } = world.page(page);
  world.save(page, `${world.text(page)}\nAsk Security about this.\n`);
  world.ok(["purge-session", frontmatter.session_id, "--confirm"]);
  expect(world.files().map((path) => world.page(path).body)).toEqual(["Ask Security about this."]);
  for (const words of ["refresh tokens", "DynamoDB", "dynamodb", "jose"]) expect(world.filesHolding(words)).toEqual([]);
});

test("a rule's page goes when its note is replaced", () => {
  const { world, session } = worked();
  world.sql("update notes set replaced_by = 'another'");
  session.edit("src/later.ts");
  world.ok(["fold"]);
  expect(world.files("_rules")).toEqual([]);
});

test("images and HTML that a session spoke of stay text", () => {
  const world = new WikiWorld();
  const session = world.session();
  session.prompt("Fix the page that shows ![x](https://example.com/x.png) and <img src=x> in `<Card>` please");
  session.edit("src/card.ts");
  const [page] = world.paths();
  expect(world.page(page).body).toContain("!\\[x]\\(https://example.com/x.png) and \\<img src=x> in `<Card>`");
});

test("what an agent writes from its shell is not taken for the user's words", () => {
  const world = new WikiWorld();
  world.ok(["write-page", "--path", "a", "--body", "x"], { env: { CLAUDECODE: "1" } });
  expect(world.page("a").written_by).toBe("agent");
});

test("a purged project's folder goes, and a person's old file put there later is kept", () => {
  const { world } = worked();
  world.ok(["purge-project", "--confirm"]);
  expect(existsSync(world.wiki)).toBe(false);
  world.writePage("new.md", "A fresh start");
  world.save("old.md", "From my archive");
  utimesSync(world.file("old.md"), 1000, 1000);
  expect(world.paths()).toEqual(["new.md", "old.md"]);
});

test("a rule that is pinned, edited or deleted by hand holds from the very next session", () => {
  const world = new WikiWorld();
  world.ok(["remember", "Deploys go through Argo."]);
  expect(world.files("_rules")).toEqual([expect.stringMatching(/^deploys-go-through-argo-/)]);
  world.save("_rules/db.md", "---\npinned: true\n---\nMigrations are forward-only.");
  expect(world.session().start().context).toContain("forward-only");
  rmSync(world.file("_rules/db.md"));
  expect(world.session().start().context).not.toContain("forward-only");
  world.ok(["forget", "Argo"]);
  expect([...world.files(), ...world.filesHolding("argo"), ...world.filesHolding("Argo")]).toEqual([]);
});
