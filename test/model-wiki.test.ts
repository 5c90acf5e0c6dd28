import { describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { connect } from "./support/mcp.ts";
import { KEY, ModelWorld, refusal, saying } from "./support/provider.ts";
import { SECRETS } from "./support/secrets.ts";

const writePage = (world: ModelWorld, path: string, body: string) =>
  world.ok(["write-page", "--path", path, "--body", body]);

function toolsIn(world: ModelWorld) {
  Object.assign(world.env, world.settings);
  return connect(world);
}

describe("with a language model", () => {
  test("a task's page gains a marked section, and a person's text is never replaced", async () => {
    using world = new ModelWorld();
    world.work();
    await using tools = await toolsIn(world);
    world.answer = () => saying(["did", "Tokens now rotate. <img src=x>"]);
    const page = await tools.call("memory_consolidate", { instructions: "Mind the rotation." });
    expect(world.calls[0]?.raw).toContain("Mind the rotation.");
    expect(page.new_body_markdown).toMatch(/\(written by a model\)\n- Tokens now rotate. \\<img[\s\S]*npm test/);
    expect((await tools.call("memory_read_page", { path: page.path })).frontmatter.model).toBe("openai-compat/local");

    writePage(world, page.path, "My own account.");
    expect((await tools.call("memory_consolidate")).warnings.join()).toContain("was left so");
    expect((await tools.call("memory_read_page", { path: page.path })).body).toBe("My own account.");
  });

  test("explore opens with its overview, and every tool falls back when it fails", async () => {
    using world = new ModelWorld();
    world.work();
    await using tools = await toolsIn(world);
    world.answer = () => saying(["overview", "Tokens are half done."], ["overview", "All tests pass."]);
    const explored = await tools.call("memory_explore", { focus: "tokens" });
    expect(explored).toMatchObject({ written_by: "model", prose: expect.stringContaining("Tokens are half done.") });
    expect(explored.prose).not.toContain("All tests pass");

    world.answer = () => refusal(500, "Down");
    const warnings = [expect.stringContaining("HTTP 500")];
    for (const name of ["memory_explore", "memory_consolidate"]) {
      expect(await tools.call(name)).toMatchObject({ written_by: "extraction", warnings });
    }
    expect(await tools.call("memory_auto_improve")).toMatchObject({ warnings });
    expect(world.calls).toHaveLength(2);
  });

  test("its rule becomes a standing note only when the user approves it", async () => {
    using world = new ModelWorld();
    world.work();
    world.answer = () => saying(["rule", "Keep every token opaque."]);
    const { proposals } = await world.result(["auto-improve"]);
    const proposal = proposals.find(({ body }) => body === "Keep every token opaque.");
    expect(proposal.rationale).toContain("A model (openai-compat/local) wrote this.");
    expect(world.ok(["handoff"])).not.toContain("opaque");
    world.ok(["pending-writes", "approve", proposal.id]);
    expect(world.ok(["handoff"])).toContain("Keep every token opaque.");
  });

  test("lint reports a contradiction only in the pages' own words", async () => {
    using world = new ModelWorld();
    writePage(world, "a.md", "Sessions last one hour.");
    writePage(world, "b.md", "Sessions last a week.");
    world.answer = () =>
      saying(
        ["contradiction", "Sessions last a week. || Sessions last one hour.", ["e1", "e2"]],
        ["contradiction", "Sessions never end. || Sessions last a week.", ["e1", "e2"]],
      );
    expect((await world.result(["lint", "--no-llm"])).findings).toEqual([]);
    expect((await world.result(["lint"])).findings).toMatchObject([{ kind: "contradiction", pages: ["b.md", "a.md"] }]);
    expect(world.calls).toHaveLength(1);
  });
});

describe("bootstrap", () => {
  function seeded() {
    const world = new ModelWorld();
    const readme = `\ufeff# Shop\n[![ci](https://example.com/b.svg)](https://example.com)\n\nSells [teapots](docs/a.md) online. ${SECRETS[0].text}\n\n\`\`\`console\n$ make serve\nListening\n\`\`\`\n`;
    world.write("README.md", readme.replaceAll("\n", "\r\n"));
    world.write("docs/決済.md", "# 決済\n\n支払いはStripeを使う。\n");
    world.write("docs/private/pay.md", "Salaries are hidden here.");
    world.write(".ai-memory.toml", '[capture]\nignore_paths = ["docs/private"]\n');
    symlinkSync(world.write("../diary.md", "A diary is hidden here."), `${world.project}/docs/link.md`);
    world.git(["add", "."]);
    world.git(["commit", "-qm", "Open the shop"]);
    return world;
  }

  test("needs no model, and reads nothing that is ignored or lies outside", () => {
    using world = seeded();
    const { body } = world.json(["bootstrap"]);
    expect(body).toStartWith("## What it is\nSells teapots online. use [REDACTED]");
    for (const fact of ["- `make serve`\n\n", "`docs/決済.md`: 支払いはStripe", "Open the shop"])
      expect(body).toContain(fact);
    expect(body).not.toContain("hidden");
    expect(world.json(["search", "teapots"]).hits[0].path).toBe("bootstrap.md");
    expect(world.run(["bootstrap"]).stderr).toContain("--force");
    expect(world.run(["bootstrap", "--dry-run", "--since", "lately"]).stderr).toContain("must be a date");
    expect(world.ok(["bootstrap", "--dry-run", "--since", "2 weeks ago"])).toContain("Open the shop");
    expect(world.ok(["bootstrap", "--dry-run", "--exclude-git"])).not.toContain("Open the shop");
  });

  test("adds what a model makes of it, and leaves an edited page alone", async () => {
    using world = seeded();
    world.answer = () => saying(["procedure", "Start it with `make serve`."], ["procedure", "Then `make destroy`."]);
    const { body, written_by } = await world.result(["bootstrap"]);
    expect([written_by, body.split("\n")[1], body.includes("destroy")]).toEqual([
      "model",
      "- Start it with `make serve`.",
      false,
    ]);
    expect(world.calls[0]?.raw).not.toMatch(new RegExp(`hidden|${SECRETS[0].secret}`));
    writePage(world, "bootstrap.md", "Mine.");
    expect((await world.use(["bootstrap", "--force"])).stderr).toContain("was left so");
  });
});

describe("with embeddings", () => {
  function paged(provider = "openai-compat") {
    const world = new ModelWorld(provider, "EMBEDDING");
    writePage(world, "auth.md", "Credentials are checked by Cognito.");
    writePage(world, "ops.md", "We ship on Tuesdays, without fail.");
    return world;
  }
  const found = async (world: ModelWorld, query: string, env = {}) => {
    const { hits, warnings = [] } = await world.result(["search", query], env);
    return { paths: hits.map(({ path }) => path).sort(), warning: warnings.join() };
  };

  test.each([
    ["openai", "authorization", '"dimensions":4'],
    ["gemini", "x-goog-api-key", '"outputDimensionality":4'],
    ["voyage", "authorization", '"output_dimension":4'],
    ["openai-compat", "authorization", '"dimensions":4'],
  ])("from %s, search finds a page by meaning beside those found by words", async (provider, header, size) => {
    using world = paged(provider);
    world.settings.AI_MEMORY_EMBEDDING_DIM = "4";
    await world.printed(["fold"]);
    expect(await found(world, `login Tuesdays ${SECRETS[0].text}`)).toEqual({
      paths: ["auth.md", "ops.md"],
      warning: "",
    });
    expect(await found(world, "theme")).toEqual({ paths: [], warning: "" });
    for (const { headers, raw } of world.calls) {
      expect(headers.get(header)).toContain(KEY);
      expect(raw).toContain(size);
      expect(raw).not.toContain(SECRETS[0].secret);
    }
  });

  test("a slow provider leaves search to the words, says so, and is not waited for again", async () => {
    using world = paged();
    world.answer = () => new Promise(() => {});
    for (const _ of [1, 2]) {
      const { paths, warning } = await found(world, "Cognito", { AI_MEMORY_EMBEDDING_QUERY_TIMEOUT_MS: "1000" });
      expect(paths).toEqual(["auth.md"]);
      expect(warning).toContain("Searched by words alone. openai-compat gave no answer within 1 s.");
    }
    expect(world.calls).toHaveLength(1);
    expect(await world.printed(["status"])).toMatch(/Embeddings +failing/);
  });

  test("embed shows progress, resumes where it stopped, and starts again for another model", async () => {
    using world = paged();
    const [folder] = new Bun.Glob("wiki/**/auth.md").scanSync({ cwd: world.dataDir, absolute: true });
    for (let page = 0; page < 38; page++) world.write(`${folder}/../note-${page}.md`, `Note ${page}.`);
    world.answer = () => (world.calls.length === 2 ? refusal(503, "Overloaded") : undefined);
    expect((await world.use(["embed"])).stderr).toMatch(/Embedded 32 of 40\n.*Stopped at 32 of 40/);
    expect(await world.result(["embed"])).toMatchObject({ embedded: 8, remaining: 0 });
    expect(world.sql("select distinct model, size from page_vectors")).toEqual([
      { model: "openai-compat/local", size: 4 },
    ]);
    const other = { AI_MEMORY_EMBEDDING_MODEL: "other" };
    expect(await found(world, "login", other)).toEqual({ paths: [], warning: expect.stringContaining(": 40.") });
    expect(await world.result(["embed"], other)).toMatchObject({ embedded: 40 });
  });

  test("embed --force keeps the vectors while the provider is down, and embed ends its rest", async () => {
    using world = paged();
    await world.printed(["embed"]);
    world.answer = () => refusal(503, "Overloaded");
    expect((await world.use(["embed", "--force"])).stderr).toContain("Overloaded");
    world.answer = () => undefined;
    expect(await world.result(["embed"])).toMatchObject({ embedded: 0 });
    expect(await found(world, "login")).toEqual({ paths: ["auth.md"], warning: "" });
  });

  test("when the same name starts to give vectors of another size, search says so and embed replaces them", async () => {
    using world = paged();
    await world.printed(["embed"]);
    world.answer = ({ body }) => Response.json({ data: body.input.map(() => ({ embedding: [1, 0] })) });
    expect((await found(world, "login")).warning).toContain("by words alone");
    expect(await world.result(["embed"])).toMatchObject({ embedded: 2, remaining: 0 });
  });

  test("a vector goes with its text, even while it is being made", async () => {
    using world = paged();
    await world.printed(["embed"]);
    world.ok(["remember", "We ship on Tuesdays"]);
    world.ok(["forget", "Tuesdays"]);
    expect(world.sql("select seq from page_vectors")).toHaveLength(1);
    world.answer = () => void world.ok(["purge-project", "--confirm"]);
    await world.printed(["embed"]);
    expect(world.calls).toHaveLength(2);
    expect(world.sql("select seq from page_vectors")).toEqual([]);
  });
});

test("no secret from a prompt, command, output, page or query reaches a model or an embedding provider", async () => {
  using world = new ModelWorld();
  Object.assign(world.settings, {
    AI_MEMORY_EMBEDDING_PROVIDER: "openai-compat",
    AI_MEMORY_EMBEDDING_BASE_URL: world.url,
    AI_MEMORY_EMBEDDING_MODEL: "local",
  });
  const places = ["prompt", "command", "output", "reply", "page", "file", "readme", "commit", "wish", "focus", "query"];
  const planted = places.map((place, at) => ({ place, ...SECRETS[Math.floor((at * SECRETS.length) / places.length)] }));
  const [prompt, command, output, reply, page, file, readme, commit, wish, focus, query] = planted.map(
    ({ place, text }) => `marked-${place} ${text}`,
  );
  const session = world.work(`Fix the login. ${prompt}`);
  session.shell(`echo ${command}`, output, 1);
  session.reply(reply);
  session.end();
  writePage(world, "auth.md", page);
  const [written] = new Bun.Glob("wiki/**/auth.md").scanSync({ cwd: world.dataDir, absolute: true });
  world.write(`${written}/../by-hand.md`, file);
  world.write("README.md", readme);
  world.git(["commit", "--allow-empty", "-qm", commit]);
  for (const args of [
    ["fold"],
    ["consolidate", "--instructions", wish],
    ["auto-improve", "--min-observations", "1", "--min-session-duration-secs", "0"],
    ["explore", focus],
    ["lint"],
    ["bootstrap"],
    ["embed"],
    ["search", query],
  ])
    await world.printed(args);

  const sentTo = (route: string) => world.calls.flatMap(({ path, raw }) => (path.endsWith(route) ? raw : [])).join();
  for (const place of ["prompt", "page", "file", "query"]) expect(sentTo("embeddings")).toContain(`marked-${place}`);
  for (const { place, secret } of planted) {
    if (place !== "query") expect(sentTo("completions")).toContain(`marked-${place}`);
    expect(sentTo("")).not.toContain(JSON.stringify(secret).slice(1, -1));
  }
});
