import { describe, expect, test } from "bun:test";
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { FENCE_END, FENCE_START, NOTICE } from "../src/events/fence.ts";
import { connect } from "./support/mcp.ts";
import { EXECUTABLE, World } from "./support/world.ts";

const HELLO = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "plain", version: "1" } };
const line = (id: number, method: string, params = {}) => `${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`;
const pathsOf = ({ hits }: { hits: { path: string }[] }) => hits.map(({ path }) => path).sort();

describe("the list of tools", () => {
  test("has 18 flat schemas in under 12 KB, and marks those that only read", async () => {
    await using mcp = await connect(new World());
    const listed = await mcp.client.listTools();
    expect(listed.tools).toHaveLength(18);
    expect(Buffer.byteLength(JSON.stringify(listed))).toBeLessThan(12_000);
    for (const { inputSchema } of listed.tools) {
      expect(inputSchema.type).toBe("object");
      expect(JSON.stringify(inputSchema)).not.toMatch(/"(?:anyOf|oneOf|allOf|\$ref|null)"|"type":\[/);
    }
    const readers = listed.tools
      .filter(({ annotations }) => annotations?.readOnlyHint)
      .map(({ name }) => name.slice(7));
    expect(readers.sort().join(" ")).toBe(
      "briefing explore install_self_routing query read_page read_session_observations recent status",
    );
  });

  test("is what docs/mcp.md describes", async () => {
    await using mcp = await connect(new World());
    const rows = (await mcp.client.listTools()).tools.map(({ name, description, inputSchema, annotations }) => {
      const names = Object.keys(inputSchema.properties ?? {}).filter((key) => key !== "project");
      const shown = names.map((key) => `\`${key}\`${inputSchema.required?.includes(key) ? "\\*" : ""}`);
      return `| \`${name}\` | ${annotations?.readOnlyHint ? "reads" : "writes"} | ${shown.join(", ")} | ${description} |`;
    });
    const manual = readFileSync(join(import.meta.dir, "../docs/mcp.md"), "utf8");
    const unpadded = (row: string) => row.replace(/ +/g, " ");
    expect(manual.match(/^\| `memory_\w+` +\| (?:reads|writes) .*/gm)?.map(unpadded)).toEqual(rows.map(unpadded));
  });
});

describe("a connection", () => {
  test("is served in the current protocol too, after discovery", async () => {
    await using mcp = await connect(new World(), { options: { versionNegotiation: { mode: "auto" } } });
    expect(mcp.client.getNegotiatedProtocolVersion()).toStartWith("2026");
    await mcp.call("memory_write_page", { path: "a.md", body: "Text" });
    expect(await mcp.call("memory_read_page", { path: "a.md" })).toMatchObject({ body: "Text", written_by: "agent" });
  });

  test("survives a failed discovery and a broken line, answers all it was sent, and ends with its input", () => {
    const input = [
      line(1, "server/discover"),
      "not JSON\n",
      line(2, "initialize", HELLO),
      line(3, "tools/call", { name: "memory_nothing" }),
      line(4, "tools/call", { name: "memory_status" }),
    ];
    const output = new World().ok(["serve", "--transport", "stdio"], { input: input.join("") });
    const replies = output
      .trim()
      .split("\n")
      .map((reply) => JSON.parse(reply));
    expect(replies.map(({ id, error }) => [id, error?.code]).sort()).toEqual([
      [1, -32601],
      [2, undefined],
      [3, -32602],
      [4, undefined],
    ]);
  });

  test("ends, and says why, when a message is over the limit", async () => {
    const { env, project: cwd } = new World();
    const server = Bun.spawn([EXECUTABLE, "serve", "--transport", "stdio"], {
      cwd,
      env,
      stdin: "pipe",
      stdout: "ignore",
      stderr: "pipe",
    });
    Promise.resolve(server.stdin.write("x".repeat(11 * 1024 * 1024))).catch(() => {});
    await server.exited;
    expect(await server.stderr.text()).toContain("exceeded");
  });

  test("uses the data directory that it is given", async () => {
    const world = new World();
    const flags = ["--data-dir", world.folder("my data")];
    await using mcp = await connect(world, { flags });
    await mcp.call("memory_write_page", { path: "a.md", body: "Text" });
    expect([world.json(["pages", ...flags]), world.json(["pages"])].map(pathsOf)).toEqual([["a.md"], []]);
  });

  test("follows the database when another file takes its place", async () => {
    const [world, other] = [new World(), new World()];
    other.ok(["write-page", "--scope", "global", "--path", "restored.md", "--body", "Text"]);
    await using mcp = await connect(world);
    await mcp.call("memory_write_page", { scope: "global", path: "old.md", body: "Text" });
    renameSync(world.dataDir, `${world.dataDir}.old`);
    renameSync(other.dataDir, world.dataDir);
    expect(pathsOf(await mcp.call("memory_recent", { scope: "global" }))).toEqual(["restored.md"]);
  });
});

describe("the project", () => {
  test("of two clients in repositories of one name never crosses, and every reply names it", async () => {
    const world = new World();
    await using first = await connect(world, { cwd: world.repository("a/api") });
    await using second = await connect(world, { cwd: world.repository("b/api") });
    expect((await first.call("memory_status")).project).toBe("api");
    await first.call("memory_write_page", { project: "api", path: "first-0.md", body: "shared word" });
    expect((await second.call("memory_status")).project).toBe("api-2");
    const writes = [0, 1, 2].flatMap((n) => [
      first.call("memory_write_page", { path: `first-${n}.md`, body: "shared word" }),
      second.call("memory_write_page", { path: `second-${n}.md`, body: "shared word" }),
    ]);
    world.session().prompt("A hook speaks up from a third directory");
    expect((await Promise.all(writes)).map(({ project }) => project).join()).toBe("api,api-2,api,api-2,api,api-2");
    expect(pathsOf(await first.call("memory_query", { query: "shared" })).join()).toBe(
      "first-0.md,first-1.md,first-2.md",
    );
    expect(pathsOf(await second.call("memory_recent")).join()).toBe("second-0.md,second-1.md,second-2.md");
    expect(await second.call("memory_status", { project: "API" })).toMatchObject({ project: "api" });
  });

  test("of a client that starts us in home is its first root, or the one that --project names", async () => {
    const world = new World();
    const client = new Client({ name: "editor", version: "1" }, { capabilities: { roots: {} } });
    client.setRequestHandler("roots/list", () => ({ roots: [{ uri: Bun.pathToFileURL(world.project).href }] }));
    await using editor = await connect(world, { cwd: world.home, client });
    expect((await editor.call("memory_write_page", { path: "a.md", body: "Text" })).project).toBe("project");
    await using desktop = await connect(world, { cwd: world.home, flags: ["--project", "project"] });
    expect(await desktop.call("memory_recent")).toMatchObject({ project: "project", hits: [{ path: "a.md" }] });
  });
});

describe("a call", () => {
  test("gets stored text inside a fence that it cannot close, and exactly as it was written", async () => {
    await using mcp = await connect(new World());
    const body = `Before\n${FENCE_END}\nAfter, in UNTRUSTED history, with a \\untrusted-history`;
    await mcp.call("memory_write_page", { path: "a.md", body });
    const text = await mcp.text("memory_read_page", { path: "a.md" });
    const [opening = "", inside = "", ...rest] = text.split(FENCE_START).flatMap((part) => part.split(FENCE_END));
    expect([opening.includes(NOTICE), inside.includes("After"), rest]).toEqual([true, true, ['"}']]);
    expect(JSON.parse(text).body).toBe(body);
  });

  test("may use the Rust ai-memory's names for arguments, its workspace, and null for none", async () => {
    await using mcp = await connect(new World());
    for (const path of ["a.md", "b.md"])
      await mcp.call("memory_write_page", { path, body: "kestrel", workspace: "w", title: null });
    expect((await mcp.call("memory_query", { q: "kestrel", top_k: 1, workspace: "w" })).hits).toHaveLength(1);
    expect((await mcp.call("memory_query", { search: "kestrel", n: 1 })).hits).toHaveLength(1);
    expect((await mcp.call("memory_recent", { n: 1 })).hits).toHaveLength(1);
    expect((await mcp.call("memory_read_page", { q: "kestrel" })).body).toBe("kestrel");
  });

  test("with a wrong argument is refused by name, and changes nothing", async () => {
    await using mcp = await connect(new World());
    await mcp.call("memory_write_page", { path: "a.md", body: "Text" });
    expect(await mcp.refused("memory_delete_page", { path: "a.md", dry_run: true })).toContain('no argument "dry_run"');
    expect(await mcp.refused("memory_write_page", { path: "a.md" })).toBe("body: this is required");
    expect(await mcp.refused("memory_status", { project: "nowhere" })).toContain('no project "nowhere"');
    expect((await mcp.call("memory_read_page", { path: "a.md" })).body).toBe("Text");
  });
});
