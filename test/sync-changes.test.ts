// What deleting, renaming, moving and joining do to a project that is shared.
import { afterAll, describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { hasPostgres, startPostgres, tablesHolding } from "./support/postgres.ts";
import { machine, serve, until, workOn } from "./support/server.ts";
import { eventsRecord, sessionRow } from "./support/sync.ts";

const postgres = hasPostgres ? await startPostgres() : undefined;
afterAll(() => postgres?.stop());

test.each(hasPostgres ? ["sqlite", "postgres"] : ["sqlite"])(
  "forget and both purges take the text from a teammate's files and a server on %s",
  async (dialect) => {
    const databaseUrl = dialect === "postgres" ? await postgres?.database() : undefined;
    await using server = await serve({ databaseUrl });
    const ann = machine(server.url, server.user("ann").token);
    const { token } = server.user("bob");
    ann.ok(["grant", "bob"]);
    const bob = machine(server.url, token);
    const onServer = async (word: string) =>
      databaseUrl ? tablesHolding(databaseUrl, word) : server.world.filesHolding(word);

    workOn(ann, "Migrate the wombat service.");
    const [{ id }] = ann.json(["sessions"]).sessions;
    workOn(ann, "Tune the narwhal cache. Never use the quokka package.");
    ann.ok(["write-page", "--path", "notes/cache.md", "--body", "On the narwhal. Never use the quokka package."]);
    for (const world of [ann, bob]) world.ok(["sync"]);
    await until(async () => /pages|wiki/.test((await onServer("wombat")).join()));

    for (const [word, who, command] of [
      ["quokka", bob, ["forget", "quokka"]],
      ["wombat", ann, ["purge-session", id, "--confirm"]],
      ["narwhal", ann, ["purge-project", "--confirm"]],
    ] as const) {
      expect(await onServer(word)).not.toEqual([]);
      expect(bob.filesHolding(word)).not.toEqual([]);
      expect(who.ok([...command])).not.toContain("keeps its copy");
      for (const world of [ann, bob]) world.ok(["sync"]);
      expect([ann, bob].flatMap((world) => world.filesHolding(word))).toEqual([]);
      await until(async () => (await onServer(word)).length === 0);
    }
  },
);

test.each([["sqlite", "a machine"], ["sqlite", "the server"], ...(hasPostgres ? [["postgres", "a machine"]] : [])])(
  "a server on %s drops the name of a project purged on %s, until it is used again",
  async (dialect, where) => {
    const databaseUrl = dialect === "postgres" ? await postgres?.database() : undefined;
    await using server = await serve({ databaseUrl });
    const [ann, bob, eve] = [server.user("ann"), server.user("bob"), server.user("eve")];
    const [desk, laptop] = [machine(server.url), machine(server.url)];
    for (const world of [desk, laptop]) {
      world.ok(["remember", "Auth is Cognito"]);
      world.ok(["rename-project", "--to", "zanzibar"]);
      world.ok(["connect", server.url], { env: { AI_MEMORY_AUTH_TOKEN: ann.token } });
    }
    for (const user of ["bob", "eve"]) desk.ok(["grant", user]);
    const names = async ({ ok }: typeof ann) => (await ok("/api/v1/projects")).projects.map(({ name }) => name);
    expect(await names(bob)).toEqual(["zanzibar"]);
    const stale = eventsRecord(sessionRow(), [{ kind: "prompt", text: "Sent too late" }]);
    const [id = ""] = Object.keys((await bob.ok("/sync")).heads);

    if (where === "a machine") desk.ok(["purge-project", "--confirm"]);
    else server.admin("purge-project", "--project", "zanzibar", "--confirm");
    await bob.push(id, [stale]);
    laptop.ok(["sync"]);
    expect(await names(bob)).toEqual([]);
    const holders = async () =>
      databaseUrl ? tablesHolding(databaseUrl, "zanzibar") : server.world.filesHolding("zanzibar");
    await until(async () => (await holders()).length === 0);
    expect(existsSync(join(server.world.dataDir, "wiki/zanzibar"))).toBe(false);

    expect(laptop.json(["revoke", "eve"]).members).toEqual(["ann", "bob"]);
    laptop.ok(["remember", "Start again from scratch"]);
    expect([await names(ann), await names(bob), await names(eve)]).toEqual([["zanzibar"], ["zanzibar"], []]);
  },
);

test("a deletion says when the server still has the text, and one that is killed on taking it still clears it", async () => {
  const first = await serve();
  const desk = machine(first.url, first.user("ann").token);
  desk.ok(["remember", "The staging host is zanzibar"]);
  await first.stop();
  expect(desk.ok(["forget", "zanzibar"])).toContain(`${first.url} keeps its copy until`);
  expect(desk.ok(["status"])).toContain(`${first.url}, 1 change waiting`);
  const again = { world: first.world, port: first.port };
  {
    await using _ = await serve(again);
    desk.ok(["sync"]);
  }
  await using server = await serve(again);
  await until(() => server.world.filesHolding("zanzibar").length === 0);
});

describe("a shared project", () => {
  /** Two machines that share `shop`, and a project `side` that only the first has. */
  async function twoMachines() {
    const server = await serve();
    const { token } = server.user("ann");
    const [desk, laptop] = [machine(server.url, token), machine(server.url, token)];
    desk.ok(["rename-project", "--to", "shop"]);
    const side = { cwd: desk.repository("side") };
    desk.session("codex", side).prompt("Draw the logo. Never use clip art.");
    return { server, desk, laptop, side, [Symbol.asyncDispose]: server[Symbol.asyncDispose] };
  }

  test("stays one project when a machine or the server renames it", async () => {
    await using team = await twoMachines();
    const { server, desk, laptop } = team;
    server.admin("rename-project", "--from", laptop.json(["sessions"]).project, "--to", "store");
    desk.ok(["remember", "Auth is Cognito"]);
    laptop.ok(["remember", "Deploy on Tuesdays"]);
    for (const world of [desk, laptop]) expect(world.json(["notes"]).notes).toHaveLength(2);
    expect(server.world.sql("select name from projects")).toEqual([{ name: "store" }]);
  });

  test.each(["move-session", "join-project"])("is sent what %s brings in, after saying so", async (command) => {
    await using team = await twoMachines();
    const { server, desk, laptop, side } = team;
    const [{ id }] = desk.json(["sessions"], side).sessions;
    const args = command === "join-project" ? [command, "shop"] : [command, id, "--to", "shop"];
    expect(desk.run(args, side).stdout).toContain(`would be shared with ${server.url}`);
    desk.ok([...args, "--confirm"], side);
    expect(laptop.ok(["sessions"])).toContain("Draw the logo");
    expect(laptop.ok(["notes"])).toContain("clip art");
    desk.ok(["purge-session", id, "--confirm"]);
    laptop.ok(["sync"]);
    expect(laptop.filesHolding("clip art")).toEqual([]);
  });

  test("says before a purge that it reaches everyone, and on disconnecting what was never sent", async () => {
    await using team = await twoMachines();
    const { server, desk, side } = team;
    expect(desk.run(["purge-project"]).stderr).toContain(`sent to ${server.url}, for everyone`);
    expect(desk.run(["purge-project"], side).stderr).not.toContain("everyone");
    await server.stop();
    desk.ok(["remember", "Auth is Cognito"]);
    expect(desk.ok(["disconnect"])).toContain("never got 1 change");
  });

  test("is not turned into another of the server's projects by connect --as", async () => {
    await using team = await twoMachines();
    const { server, desk, laptop, side } = team;
    desk.ok(["connect", server.url], side);
    expect(laptop.run(["connect", server.url, "--as", "side"]).stderr).toContain("already another");
    desk.ok(["remember", "Auth is Cognito"]);
    expect(laptop.json(["notes"]).notes).toMatchObject([{ text: "Auth is Cognito" }]);
  });

  test("lets nothing move out, on a machine or on the server, since the others would keep it", async () => {
    await using team = await twoMachines();
    const { server, desk, laptop } = team;
    workOn(desk);
    const [{ id }] = desk.json(["sessions"]).sessions;
    const move = ["move-session", id, "--to", "side", "--create", "--confirm"];
    for (const args of [move, ["join-project", "side", "--confirm"]])
      expect(desk.run(args).stderr).toContain(`"shop" is shared with ${server.url}`);
    const { project } = laptop.json(["sessions"]);
    expect(server.world.run([...move, "--from-project", project]).stderr).toContain("served to other machines");
    expect(desk.json(["sync"]).projects).toMatchObject([{ project: "shop", error: null }]);
  });
});
