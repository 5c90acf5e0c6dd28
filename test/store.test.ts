// One suite for both databases.
import { afterAll, describe, expect, test } from "bun:test";
import { applyDeletions } from "../src/deletion/apply.ts";
import type { Event } from "../src/events/event.ts";
import { idOf, randomId } from "../src/events/ids.ts";
import { newDeletion } from "../src/gate/deletion.ts";
import { fingerprintOf } from "../src/gate/statement.ts";
import { claim, claimsOn } from "../src/handoff/claims.ts";
import { recentThreads } from "../src/handoff/threads.ts";
import { addNote, notesOf } from "../src/notes/notes.ts";
import { type Context, openContext } from "../src/operations/context.ts";
import { parseInput } from "../src/operations/operation.ts";
import { search } from "../src/operations/search.ts";
import { settle } from "../src/operations/settle.ts";
import { appendEvents, eventRow, RANK } from "../src/store/append.ts";
import { confinedTo } from "../src/store/confine.ts";
import { allEvents } from "../src/store/events.ts";
import { GLOBAL } from "../src/store/page-tables.ts";
import { pagesOf } from "../src/store/pages.ts";
import { type Store, write } from "../src/store/store.ts";
import { nextBatch } from "../src/sync/load.ts";
import { openProject, requireFeed } from "../src/team/projects.ts";
import { savePage } from "../src/wiki/record.ts";
import { hasPostgres, startPostgres } from "./support/postgres.ts";
import { World } from "./support/world.ts";

const postgres = hasPostgres ? await startPostgres() : undefined;
const opened: Store[] = [];
afterAll(async () => {
  for (const { db } of opened) await db.destroy();
  await postgres?.stop();
});

async function open(databaseUrl: string | undefined) {
  const { home, dataDir } = new World();
  const context = await openContext({ env: {}, platform: process.platform, home, cwd: "", dataDir, databaseUrl });
  opened.push(context.store);
  return context;
}

const projectOf = (store: Store, name: string) => openProject(store, { key: `remote:${idOf(name)}`, name });

async function addSession(store: Store, project_id: string, ...events: Event[]) {
  const id = randomId();
  const { origin, author } = store;
  const place = { worktree: "w", root: "/work", cwd: "/work", agent: "codex", vendor_id: id };
  const row = {
    id,
    project_id,
    thread_id: id,
    origin,
    author,
    attended: 1,
    started_at: Date.now() - 10,
    ...place,
  } as const;
  await store.db.insertInto("sessions").values(row).execute();
  await appendEvents(store, id, rowsOf(id, RANK.hook, ...events));
  return id;
}

const rowsOf = (session_id: string, rank: number, ...events: Event[]) =>
  events.map((event, place) =>
    eventRow(
      { id: randomId(), session_id, at: Date.now() - 5, position: rank === RANK.transcript ? place : null, rank },
      event,
    ),
  );

const prompt = (text: string): Event => ({ kind: "prompt", text });
const page = (projectId: string, body: string, path = "notes/a.md") =>
  ({ projectId, path, content: { frontmatter: {}, body }, writer: "person" }) as const;
const find = (context: Context, input: object) => search.run(context, parseInput(search, input));

describe.each(["sqlite", "postgres"])("on %s", (dialect) => {
  const check = test.skipIf(dialect === "postgres" && !hasPostgres);
  async function fresh() {
    const context = await open(dialect === "postgres" ? await postgres?.database() : undefined);
    return { context, store: context.store, project: await projectOf(context.store, "shop") };
  }

  check("an event is stored once, and its transcript's sighting takes the place of its hook's", async () => {
    const { store, project } = await fresh();
    const id = await addSession(store, project, prompt("yes"), prompt("yes"));
    const read = rowsOf(id, RANK.transcript, prompt("yes"), prompt("yes"), { kind: "reply", text: "Done." });
    const results = await Promise.all([1, 2, 3].map(() => appendEvents(store, id, read)));
    expect(results.map(({ added }) => added).sort()).toEqual([0, 0, 1]);
    expect((await allEvents(store, id)).map((event) => event.id)).toEqual(read.map((row) => row.id));
  });

  check("a write that fails leaves nothing behind", async () => {
    const { store, project } = await fresh();
    const failing = write(store, async (locked) => {
      await addSession(locked, project, prompt("half"));
      throw new Error("stop");
    });
    await expect(failing).rejects.toThrow("stop");
    expect(await store.db.selectFrom("events").selectAll().execute()).toEqual([]);
    expect((await requireFeed(store, project)).head).toBe(0);
  });

  check("work is digested into a thread, which one claim takes", async () => {
    const { context, store, project } = await fresh();
    await addSession(store, project, prompt("Fix the cart total \0 when it is empty"), {
      kind: "edit",
      paths: ["cart.ts"],
    });
    await settle(context);
    const { sessions = [] } = (await recentThreads(store, project, "w"))[0] ?? {};
    expect(sessions).toMatchObject([
      { work: 2, prompts: 1, files: '["cart.ts"]', title: expect.stringContaining("cart total") },
    ]);
    const pending = async () => sessions.map((await claimsOn(store, sessions, Date.now())).isPending);
    expect(await pending()).toEqual([true]);
    await claim(store, sessions, randomId(), Date.now());
    expect(await pending()).toEqual([false]);
  });

  check("two edits of one version both stand, and are found in English and Japanese", async () => {
    const { context, store, project } = await fresh();
    const { id: parentId } = await savePage(store, page(project, "first"));
    await Promise.all(
      ["Deploys need approval", "認証はCognitoを使う"].map((body) =>
        savePage(store, { ...page(project, body), parentId }),
      ),
    );
    expect((await pagesOf(store, project)).map(({ body }) => body.trim()).sort()).toEqual([
      "Deploys need approval",
      "認証はCognitoを使う",
    ]);
    for (const query of ["deploy", "認証"])
      expect((await find(context, { query, project: "shop" })).hits).toHaveLength(1);
  });

  check("a forgotten statement leaves the events, the notes and the index", async () => {
    const { context, store, project } = await fresh();
    const text = "The staging host is zanzibar";
    const id = await addSession(store, project, prompt(`${text}. Fix the deploy.`));
    await addNote(store, { project_id: project, text, session_id: null, at: Date.now() - 5 });
    expect((await find(context, { query: "zanzibar", project: "shop" })).raw_hits).toHaveLength(1);
    const subject = { kind: "text", statement: fingerprintOf(text, randomId()) } as const;
    await applyDeletions(store, context.host, [newDeletion(store, { project_id: project, places: [] }, subject)]);
    expect(JSON.stringify(await find(context, { query: "zanzibar", project: "shop" }))).not.toContain("zanzibar");
    expect(await allEvents(store, id)).toMatchObject([{ text: "Fix the deploy." }]);
    expect(await notesOf(store, project)).toEqual([]);
  });

  check("a user's store has no row of another's project or of the global scope, and changes none", async () => {
    const { context, store, project } = await fresh();
    await addSession(store, project, prompt("quokka"));
    for (const id of [project, GLOBAL]) await savePage(store, page(id, "quokka"));
    for (const project_id of [project, null])
      await addNote(store, { project_id, text: "quokka", session_id: null, at: 1 });
    await settle(context);
    const own = await projectOf(await confinedTo(store, "ann"), "blog");
    const ann = await confinedTo(store, "ann");
    const everything = async ({ db }: Store) => {
      const tables = ["projects", "sessions", "events", "notes", "pages", "page_versions", "changes"] as const;
      return JSON.stringify(await Promise.all(tables.map((table) => db.selectFrom(table).selectAll().execute())));
    };
    const before = await everything(store);
    expect(await everything(ann)).not.toMatch(new RegExp(`quokka|${project}`));
    await ann.db.updateTable("notes").set({ text: "changed" }).execute();
    await ann.db.updateTable("events").set({ body: "{}" }).execute();
    await ann.db.deleteFrom("events").execute();
    await ann.db
      .deleteFrom("pages")
      .where(({ or, eb }) => or([eb("pinned", "=", 0), eb("pinned", "=", 1)]))
      .execute();
    for (const id of [project, GLOBAL])
      await expect(savePage(ann, page(id, "mine", "b.md"))).rejects.toThrow("only to projects");
    expect(await everything(store)).toBe(before);
    await savePage(ann, page(own, "mine"));
    expect(await pagesOf(ann, own)).toMatchObject([{ author: "@ann" }]);
  });

  check("a change that commits late is not skipped by a reader's cursor", async () => {
    const { store, project } = await fresh();
    const note = (text: string) => ({ project_id: project, text, session_id: null, at: Date.now() });
    const [begun, released] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const slow = write(
      store,
      async (locked) => {
        await addNote(locked, note("Slow comes first"));
        begun.resolve();
        await released.promise;
      },
      project,
    );
    await begun.promise;
    const quick = write(store, (locked) => addNote(locked, note("Quick is second")), project);
    const pull = async (after: number) => nextBatch(store, project, after, (await requireFeed(store, project)).head);
    const early = Bun.sleep(100).then(() => pull(0));
    await Bun.sleep(200);
    released.resolve();
    await Promise.all([slow, quick]);
    const batches = [await early, await pull((await early).upTo)];
    expect(batches.flatMap(({ records }) => records.map(({ record }) => record))).toMatchObject([
      { text: "Slow comes first" },
      { text: "Quick is second" },
    ]);
  });
});

test.skipIf(!hasPostgres)("replicas that start together on an empty database make one schema", async () => {
  const url = await postgres?.database();
  const replicas = await Promise.all([1, 2, 3].map(() => open(url)));
  expect(new Set(replicas.map(({ store }) => store.origin)).size).toBe(1);
});
