import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { connect } from "./support/mcp.ts";
import { WikiWorld } from "./support/wiki.ts";

function withPage() {
  const world = new WikiWorld();
  world.writePage("notes/a.md", "original");
  return world;
}

const bodies = (world: WikiWorld) =>
  world
    .paths()
    .map((path) => world.page(path).body)
    .sort();

describe("hand edits", () => {
  test("an edit, a new file, a rename and a deletion each flow back, and no file is rewritten", () => {
    const world = withPage();
    const original = world.text("notes/a.md");
    for (const word of ["edited", "edited twice"]) {
      world.save("notes/a.md", original.replace("original", word));
      expect(world.page("notes/a.md").body).toBe(word);
    }
    world.save("新しい.md", "# 新規\n");
    renameSync(world.file("notes/a.md"), world.file("notes/b.md"));
    expect(world.paths()).toEqual(["notes/b.md", "新しい.md"]);
    expect(world.text("新しい.md")).toBe("# 新規\n");
    world.ok(["restore-page", "--path", "notes/a.md"]);
    expect(world.page("notes/a.md").body).toBe("edited twice");
  });

  test("a renamed folder, and an edit that keeps the file's size and date, are noticed", () => {
    const world = withPage();
    renameSync(world.file("notes"), world.file("ideas"));
    expect(world.paths()).toEqual(["ideas/a.md"]);
    for (const [before, after] of [
      ["original", "one text"],
      ["one text", "new text"],
    ]) {
      world.save("ideas/a.md", world.text("ideas/a.md").replace(before, after));
      utimesSync(world.file("ideas/a.md"), 1000, 1000);
      expect(world.page("ideas/a.md").body).toBe(after);
    }
  });

  test("a running server sees each edit at its next query", async () => {
    const world = withPage();
    await using mcp = await connect(world);
    const found = async (query: string) => (await mcp.call("memory_query", { query })).hits.map(({ path }) => path);
    for (let round = 0; round < 20; round++) {
      const path = round % 4 === 3 ? `new${round}/deep/b.md` : "notes/a.md";
      world.save(path, `zebra${round}x`);
      expect(await found(`zebra${round}x`)).toContain(path);
    }
    rmSync(world.file("notes"), { recursive: true });
    expect(await found("zebra18x")).not.toContain("notes/a.md");
  });

  test("files are read as people save them", () => {
    const world = withPage();
    const clean = "---\ntitle: Auth\npinned: true\n---\n\nOne\nTwo\n";
    const variants = {
      windows: `\ufeff${clean.replaceAll("\n", "\r\n")}`,
      mac: clean.replaceAll("\n", "\r"),
      cased: "\n--- \nTitle: Auth\n# why\nPinned: Yes\n---\nOne\nTwo",
      slip: "---\ntitle: Auth\nnote: a: [b\npinned:true\n---\nOne\nTwo",
    };
    for (const [name, text] of Object.entries(variants)) world.save(`${name}.md`, text);
    for (const name of Object.keys(variants))
      expect(world.page(name)).toMatchObject({ title: "Auth", body: "One\nTwo" });
    expect(world.sql("select path from pages where pinned = 1")).toHaveLength(4);
    world.save("unclosed.md", "---\ntitle: Auth\nText");
    world.save("rules.md", "---\nJust some words\n---\nText");
    expect(world.page("unclosed").body).toBe("---\ntitle: Auth\nText");
    expect(world.page("rules").body).toBe("---\nJust some words\n---\nText");
  });

  test("a secret typed into a file stays out of the database", () => {
    const world = withPage();
    const token = `ghp_${"a1B2c3D4e".repeat(4)}`;
    world.save("ci.md", `Use ${token}`);
    expect(world.page("ci").body).toBe("Use [REDACTED]");
    expect(world.filesHolding(token)).toEqual([world.file("ci.md")]);
  });

  test("a file that cannot be taken in is reported, and never replaced", () => {
    const world = withPage();
    const shiftJis = new Uint8Array([0x94, 0x46, 0x8f, 0xd8]);
    world.save("notes/a.md", shiftJis);
    world.save("long.md", `---\nlist: [${"x,".repeat(6000)}]\n---\n`);
    world.writePage("notes/a.md", "newer");
    expect(world.findings()).toEqual(["skipped_file long.md", "skipped_file notes/a.md"]);
    expect([...readFileSync(world.file("notes/a.md"))]).toEqual([...shiftJis]);
  });
});

describe("when both sides changed", () => {
  test("a write keeps the hand edit that it had not seen, until the copy is deleted", () => {
    const world = withPage();
    world.save("notes/a.md", "by hand");
    const { conflict } = world.writePage("notes/a.md", "by command");
    expect(world.files()).toEqual(conflict.toSorted());
    expect(bodies(world)).toEqual(["by command", "by hand"]);
    expect(world.findings()).toEqual([`conflict ${conflict[1]}`]);
    world.writePage("notes/a.md", "merged");
    rmSync(world.file(conflict[1]));
    expect(bodies(world)).toEqual(["merged"]);
  });

  test("an editor that saves over an agent's newer text loses neither, and the person's keeps the name", async () => {
    const world = withPage();
    const buffer = world.text("notes/a.md");
    await using mcp = await connect(world);
    await mcp.call("memory_write_page", { path: "notes/a.md", body: "by agent" });
    world.save("notes/a.md", buffer.replace("original", "by hand"));
    expect(bodies(world)).toEqual(["by agent", "by hand"]);
    expect(world.page("notes/a.md")).toMatchObject({ body: "by hand", written_by: "person" });
  });
});

describe("the folder", () => {
  test("is written again when it has gone, and follows its project's name", () => {
    const world = withPage();
    rmSync(join(world.dataDir, "wiki"), { recursive: true });
    expect(world.paths()).toEqual(["notes/a.md"]);
    expect(world.files()).toEqual(["notes/a.md"]);
    world.sql("update projects set name = 'renamed'");
    expect(world.paths()).toEqual(["notes/a.md"]);
    expect(readdirSync(join(world.dataDir, "wiki"))).toEqual(["renamed"]);
  });

  test("keeps .git, .obsidian and attachments as they are", () => {
    const world = withPage();
    const own = [".git/x.md", ".obsidian/app.json", "notes/photo.png"];
    for (const path of own) world.save(path, "mine");
    world.ok(["delete-page", "--path", "notes/a.md"]);
    expect(world.json(["reindex"]).pages).toBe(0);
    expect(own.map((path) => world.text(path))).toEqual(["mine", "mine", "mine"]);
  });

  test.skipIf(process.platform === "win32")("is neither read nor written through a link", () => {
    const world = withPage();
    const outside = world.folder("outside");
    world.write(join(outside, "x.md"), "outside");
    symlinkSync(outside, world.file("linked"));
    symlinkSync(join(outside, "x.md"), world.file("x.md"));
    expect(world.paths()).toEqual(["notes/a.md"]);
    for (const path of ["linked/x.md", "x.md"]) world.writePage(path, path);
    expect(world.findings()).toEqual(["no_file linked/x.md", "no_file x.md"]);
    world.ok(["delete-page", "--path", "linked/x.md"]);
    expect(readFileSync(join(outside, "x.md"), "utf8")).toBe("outside");
  });

  test.skipIf(process.platform !== "linux")(
    "reports a second file that differs only in case, and follows a change of case",
    () => {
      const world = withPage();
      world.save("notes/A.md", "another");
      expect(world.findings()).toEqual(["skipped_file notes/A.md"]);
      expect(world.page("notes/A.md").body).toBe("original");
      rmSync(world.file("notes/a.md"));
      expect(world.page("notes/a.md")).toMatchObject({ path: "notes/A.md", body: "another" });
    },
  );

  test.skipIf(process.platform === "win32" || process.getuid?.() === 0)(
    "is only read when the data directory is read-only",
    () => {
      const world = withPage();
      world.save("notes/a.md", "edited");
      chmodSync(world.dataDir, 0o500);
      try {
        expect(world.page("notes/a.md").body).toBe("edited");
      } finally {
        chmodSync(world.dataDir, 0o700);
      }
      expect(world.sql("select body from page_versions")).toEqual([{ body: "original" }]);
    },
  );

  test("rebuilds a lost database, with who wrote each page", async () => {
    const world = withPage();
    {
      await using mcp = await connect(world);
      await mcp.call("memory_write_page", { path: "b.md", body: "zebra", tags: ["007", "a: b"], title: "null" });
    }
    for (const suffix of ["", "-wal", "-shm"]) rmSync(join(world.dataDir, `memory.db${suffix}`), { force: true });
    expect(world.json(["reindex"], { cwd: world.home })).toMatchObject({ projects: 1, pages: 2 });
    expect(world.json(["read-page", "zebra"])).toMatchObject({
      written_by: "agent",
      frontmatter: { tags: ["007", "a: b"], title: "null" },
    });
  });

  test("reindex gives the same results after the index is overwritten with junk", () => {
    const world = withPage();
    const before = world.json(["search", "original"]);
    world.sql("update indexed_pages set terms = 'junk'");
    world.ok(["reindex"]);
    expect(before.hits).toHaveLength(1);
    expect(world.json(["search", "original"])).toEqual(before);
    expect(world.json(["checkpoints"]).checkpoints).toHaveLength(1);
  });

  test("is whole after folds are killed while they write it, with no false edit or deletion", async () => {
    const world = withPage();
    const PAGES = 300;
    for (let index = 1; index < PAGES; index++) world.save(`many/${index}.md`, `Page ${index}`);
    world.paths();
    rmSync(world.wiki, { recursive: true });
    world.sql("insert into unmirrored select project_id, key from pages");
    for (const target of [1, 40, 110, 150, 230]) {
      const folds = [world.spawn(["fold"]), world.spawn(["fold"])];
      while (world.files().length < target && folds.some(({ exitCode }) => exitCode === null)) await Bun.sleep(1);
      for (const fold of folds) fold.kill("SIGKILL");
      await Promise.all(folds.map(({ exited }) => exited));
    }
    world.paths();
    expect(world.files()).toHaveLength(PAGES);
    expect(existsSync(world.file(".ai-memory.tmp"))).toBe(false);
    expect(world.sql("select count(*) as count from page_versions")).toEqual([{ count: PAGES }]);
  });
});
