import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { currentHost } from "../src/host/host.ts";
import { GLOBAL } from "../src/store/page-tables.ts";
import { pagesOf, pinnedRules } from "../src/store/pages.ts";
import { openSqlite } from "../src/store/sqlite.ts";
import { write } from "../src/store/store.ts";
import { savePage } from "../src/wiki/record.ts";
import { addVersion } from "../src/wiki/versions.ts";
import { World } from "./support/world.ts";

const openStore = () => openSqlite(currentHost(new World().dataDir), { lockWaitMs: 1000 });

const step = fc.record({
  parent: fc.nat(),
  writer: fc.constantFrom("person", "agent", "model", "extraction"),
  deleted: fc.constantFrom(0, 0, 0, 1),
  at: fc.nat(3),
  arrival: fc.nat(),
});

test("the same versions make the same pages in any order, and no branch's last text is lost", async () => {
  const store = await openStore();
  let run = 0;
  const property = fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 7 }), async (steps) => {
    async function pagesAfter(order: typeof steps) {
      const project_id = `p${run++}`;
      const idAt = (index: number) => `${index}0000000${project_id}`;
      await write(store, async (locked) => {
        for (const one of order) {
          const index = steps.indexOf(one);
          const { parent, writer, deleted, at } = one;
          const parent_id = parent % (index + 1) === index ? null : idAt(parent % (index + 1));
          const rest = { path: "a.md", frontmatter: "{}", sources: "[]", origin: "", author: "" };
          await addVersion(locked, {
            id: idAt(index),
            project_id,
            parent_id,
            writer,
            deleted,
            at,
            body: `${index}`,
            ...rest,
          });
        }
      });
      return (await pagesOf(store, project_id)).map(({ path, body }) => ({ path, body }));
    }
    const pages = await pagesAfter(steps);
    expect(await pagesAfter(steps.toSorted((a, b) => a.arrival - b.arrival))).toEqual(pages);
    for (const [index, { writer, deleted }] of steps.entries()) {
      const isBuiltOn = steps.some(
        (child, at) => at > index && child.writer !== "extraction" && child.parent % (at + 1) === index,
      );
      if (writer !== "extraction" && !deleted && !isBuiltOn)
        expect(pages.map(({ body }) => body)).toContain(`${index}`);
    }
  });
  await fc.assert(property, { numRuns: 100 });
  await store.db.destroy();
});

test("the pinned rules are the project's and the global ones, unexpired, with who wrote each", async () => {
  const store = await openStore();
  const pages = [
    ["p", "_rules/node.md", { pinned: true }, "agent"],
    [GLOBAL, "_rules/all.md", { pinned: true }, "person"],
    ["other", "_rules/theirs.md", { pinned: true }, "person"],
    ["p", "_rules/loose.md", {}, "person"],
    ["p", "_rules/old.md", { pinned: true, expires_at: "2020-01-01" }, "person"],
    ["p", "xrules/near.md", { pinned: true }, "person"],
  ] as const;
  for (const [at, [projectId, path, frontmatter, writer]] of pages.entries()) {
    await savePage(store, {
      projectId,
      path,
      writer,
      at,
      content: { frontmatter, body: "# Node\n\nUse 22,\nnever 18." },
    });
  }
  expect(await pinnedRules(store, "p")).toMatchObject([
    { path: "_rules/all.md", writer: "person" },
    { path: "_rules/node.md", writer: "agent", text: "Node: Use 22, never 18." },
  ]);
  await store.db.destroy();
});
