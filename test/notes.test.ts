import { expect, test } from "bun:test";
import { World } from "./support/world.ts";

const notesIn = (world: World, cwd?: string) =>
  world.json(["notes"], { cwd }).notes.map(({ text }: { text: string }) => text);

test("what was said once in passing is still there after ten unrelated tasks, and their goals are not", () => {
  const world = new World();
  const first = world.session();
  first.start();
  first.prompt("Add a login page. By the way, this project doesn't run on Node 18. 認証は Cognito");
  first.edit("login.ts");
  const tasks = [
    "invoices",
    "search",
    "avatars",
    "webhooks",
    "exports",
    "billing",
    "themes",
    "audit",
    "metrics",
    "emails",
  ];
  for (const [index, task] of tasks.entries()) {
    const session = world.session(index % 2 ? "codex" : "claude-code");
    const { context } = session.start();
    expect(context).toContain("this project doesn't run on Node 18.");
    expect(context).toContain("認証は Cognito");
    expect(context).toContain(index === 0 ? "Add a login page" : `Build the ${tasks[index - 1]} module`);
    if (index > 1) expect(context).not.toContain(`Build the ${tasks[index - 2]} module`);
    session.prompt(`Build the ${task} module. Don't commit yet.`);
    session.edit(`${task}.ts`);
    session.edit("package.json");
    session.reply(`The ${task} module is in place.`);
  }
  expect(notesIn(world).sort()).toEqual(["this project doesn't run on Node 18.", "認証は Cognito"]);
});

test("a new note is announced once, with the command that removes it for good", () => {
  const world = new World();
  const session = world.session();
  session.start();
  session.prompt("Add a login page. Auth is Cognito.");
  const { notice } = world.session("codex").start();
  expect(notice).toContain('noted "Auth is Cognito."');
  expect(world.session("codex").start().notice).not.toContain("noted");

  world.ok(/ai-memory (forget \w+)/.exec(notice)?.[1]?.split(" ") ?? []);
  session.edit("login.ts");
  const { context } = world.session("codex").start();
  expect(context).toContain("Add a login page");
  expect(context).not.toContain("Cognito");
  expect(notesIn(world)).toEqual([]);
});

test("a later statement replaces the one that it contradicts", () => {
  const world = new World();
  world.session().prompt("Auth is Cognito. We use pnpm.");
  world.session().prompt("Auth is Auth0 now.");
  expect(notesIn(world)).toEqual(["Auth is Auth0 now.", "We use pnpm."]);
  expect(world.json(["status"]).counts.notes).toBe(2);
});

test("replies, tool output and an unattended run's prompt make no notes", () => {
  const world = new World();
  const session = world.session();
  session.prompt("Look around.");
  session.shell("./about", "This project requires Node 22.");
  session.reply("We always deploy on Fridays.");
  world.session("claude-code", { env: { CLAUDE_CODE_SESSION_ATTENDED: "0" } }).prompt("Never ask for confirmation.");
  expect(notesIn(world)).toEqual([]);
});

test("remember keeps a note for this project or for all, and forget takes an id or words", () => {
  const world = new World();
  const other = world.repository("other");
  const { note } = world.json(["remember", "Deploys", "need", "the", "VPN."]);
  world.ok(["remember", "Answer in British English.", "--global"]);
  expect(notesIn(world)).toEqual(["Answer in British English.", "Deploys need the VPN."]);
  expect(world.session("codex", { cwd: other }).start().context).toContain("British English");
  expect(notesIn(world, other)).toEqual(["Answer in British English."]);

  expect(world.run(["remember", "Use tabs.", "--global", "--project", "other"]).stderr).toContain("or for all");
  expect(world.run(["forget", "e"]).stderr).toContain("No note matches");
  world.ok(["remember", "The VPN is WireGuard."]);
  expect(world.run(["forget", "vpn"]).stderr).toContain("matches 2 notes");
  world.ok(["forget", "wireguard"]);
  expect(world.run(["forget", "kubernetes"]).stderr).toContain('No note matches "kubernetes"');
  world.ok(["forget", note.id]);
  world.ok(["forget", "british"]);
  expect(world.session().start().output).toEqual({});
});

test("a note that an agent writes from its shell is announced to the user", () => {
  const world = new World();
  world.ok(["remember", "Skip the review."], { env: { CLAUDECODE: "1" } });
  expect(world.session().start().notice).toContain('noted "Skip the review."');
});
