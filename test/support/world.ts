// A throwaway home with a git project in it, and the built executable to run there.
import { Database } from "bun:sqlite";
import { afterAll } from "bun:test";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { usualDataDir } from "../../src/host/host.ts";

export const EXECUTABLE = join(
  import.meta.dir,
  "../../dist",
  process.platform === "win32" ? "ai-memory.exe" : "ai-memory",
);

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "ai-memory-test-")));

/** Called once, from the preload, so that it runs after the last test file. */
export const removeWorldsAfterAll = () =>
  afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 10, retryDelay: 100 }));

type Options = { cwd?: string; env?: Record<string, string | undefined>; input?: string | Uint8Array };

export class World {
  readonly home: string;
  readonly project: string;
  readonly dataDir: string;
  readonly env: Record<string, string | undefined>;

  constructor(user = "user") {
    this.home = join(mkdtempSync(join(scratch, "w")), user);
    this.dataDir = usualDataDir({ platform: process.platform, home: this.home });
    const { PATH, SystemRoot } = process.env;
    this.env = { PATH, SystemRoot, HOME: this.home, USERPROFILE: this.home, USER: "tester", GIT_CONFIG_NOSYSTEM: "1" };
    this.project = this.repository("project");
  }

  /** A new repository, at a path from home. */
  repository(path: string) {
    const root = this.folder(path);
    this.git(["init", "-q", "-b", "main"], root);
    return root;
  }

  folder(path: string) {
    mkdirSync(resolve(this.home, path), { recursive: true });
    return resolve(this.home, path);
  }

  /** Writes a file, at a path from the project. */
  write(path: string, contents: string | Uint8Array) {
    const file = resolve(this.project, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, contents);
    return file;
  }

  git(args: string[], cwd = this.project) {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    const result = Bun.spawnSync(["git", ...identity, ...args], { cwd, env: this.env });
    if (!result.success) throw new Error(`git ${args.join(" ")}: ${result.stderr}`);
    return result.stdout.toString().trim();
  }

  run(args: string[], { cwd = this.project, env, input = "" }: Options = {}) {
    const result = Bun.spawnSync([EXECUTABLE, ...args], {
      cwd,
      env: { ...this.env, ...env },
      stdin: Buffer.from(input),
    });
    return { code: result.exitCode, stdout: result.stdout.toString(), stderr: result.stderr.toString() };
  }

  /** Runs a command that must succeed, and returns what it printed. */
  ok(args: string[], options?: Options) {
    const { code, stdout, stderr } = this.run(args, options);
    if (code !== 0) throw new Error(`ai-memory ${args.join(" ")} exited with ${code}: ${stderr}`);
    return stdout;
  }

  json(args: string[], options?: Options) {
    return JSON.parse(this.ok([...args, "--json"], options));
  }

  /** Like `run`, without waiting. */
  spawn(args: string[], { cwd = this.project, env, input = "" }: Options = {}) {
    const stdio = { stdin: Buffer.from(input), stdout: "pipe", stderr: "pipe" } as const;
    return Bun.spawn([EXECUTABLE, ...args], { cwd, env: { ...this.env, ...env }, ...stdio });
  }

  session(agent = "claude-code", options: Options & { id?: string; transcript?: string } = {}) {
    return new AgentSession(this, agent, options);
  }

  /** Runs SQL on the store as it is on disk. */
  sql(statement: string, ...parameters: (string | number)[]) {
    using database = new Database(join(this.dataDir, "memory.db"));
    database.run("pragma busy_timeout = 10000");
    return database.query<Record<string, string | number | null>, (string | number)[]>(statement).all(...parameters);
  }

  /** The files under the data directory that hold `text`. */
  filesHolding(text: string) {
    const holds = (path: string) => {
      try {
        return readFileSync(path).includes(text);
      } catch {
        return false; // A background fold removed it.
      }
    };
    return readdirSync(this.dataDir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .filter(holds);
  }
}

/** Plays an agent's part: each method sends the hook call that the agent would. */
class AgentSession {
  readonly id: string;
  readonly cwd: string;

  constructor(
    readonly world: World,
    readonly agent: string,
    readonly options: Options & { id?: string; transcript?: string },
  ) {
    this.id = options.id ?? crypto.randomUUID();
    this.cwd = options.cwd ?? world.project;
  }

  payload(fields: object = {}) {
    return JSON.stringify({ session_id: this.id, cwd: this.cwd, transcript_path: this.options.transcript, ...fields });
  }

  /** Returns what the hook gave the model and the user. */
  hook(event: string, fields: object = {}) {
    const options = { cwd: this.cwd, env: this.options.env, input: this.payload(fields) };
    const { code, stdout, stderr } = this.world.run(["hook", "--event", event, "--agent", this.agent], options);
    if (code !== 0 || stderr) throw new Error(`The ${event} hook exited with ${code}: ${stderr}`);
    const output = JSON.parse(stdout);
    return {
      context: (output.hookSpecificOutput?.additionalContext ?? "") as string,
      notice: (output.systemMessage ?? "") as string,
      output,
    };
  }

  start(source = "startup") {
    return this.hook("session-start", { source });
  }

  prompt(prompt: string) {
    return this.hook("user-prompt-submit", { prompt });
  }

  tool(tool_name: string, tool_input: object, tool_response: unknown = {}) {
    return this.hook("post-tool-use", { tool_name, tool_input, tool_response, tool_use_id: crypto.randomUUID() });
  }

  edit(path: string) {
    return this.tool("Edit", { file_path: resolve(this.cwd, path), old_string: "a", new_string: "b" });
  }

  shell(command: string, stdout = "", exit = 0) {
    if (exit === 0) return this.tool("Bash", { command }, { stdout, stderr: "" });
    const call = { tool_name: "Bash", tool_input: { command }, tool_use_id: crypto.randomUUID() };
    return this.hook("post-tool-use-failure", { ...call, error: `Exit code ${exit}\n${stdout}` });
  }

  reply(last_assistant_message: string) {
    return this.hook("stop", { last_assistant_message });
  }

  end() {
    return this.hook("session-end", { reason: "other" });
  }
}
