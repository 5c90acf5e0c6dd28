// A throwaway home and repository in which real agents work, with ai-memory installed as a user would install it.
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { agentNamed } from "../../src/agents/table.ts";
import { isIsolated } from "./isolation.ts";
import { Model, type Step } from "./model.ts";
import { executableOf, NODE_FOLDER, RECIPES, type RealAgent } from "./recipes.ts";
import { Terminal } from "./terminal.ts";

const EXECUTABLE = join(import.meta.dir, "../../dist/ai-memory");
const RUN_TIMEOUT_MS = 120_000;

type Running = Bun.Subprocess<"ignore", "pipe", "pipe">;

export class Rig {
  // Codex refuses a home inside the temporary directory.
  readonly root = mkdtempSync("/var/tmp/ai-memory-rig-");
  readonly home = join(this.root, "山田　太郎");
  readonly project = join(this.root, "project");
  readonly model = new Model();
  readonly #env = {
    PATH: `${join(this.root, "bin")}:${NODE_FOLDER}:/usr/bin:/bin`,
    HOME: this.home,
    TMPDIR: join(this.root, "tmp"),
    TMUX_TMPDIR: join(this.root, "tmp"),
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    TERM: "xterm-256color",
    DO_NOT_TRACK: "1",
  };

  constructor() {
    if (!isIsolated()) throw new Error("Real agents run only inside `isolatedTest`.");
    for (const folder of [this.home, this.project, this.#env.TMPDIR, join(this.root, "bin")]) mkdirSync(folder);
    this.command(["git", "init", "-q", "-b", "main"]);
  }

  /** Set RIG_KEEP to look at the files afterwards. */
  [Symbol.dispose](): void {
    this.model.stop();
    if (process.env.RIG_KEEP) console.log(this.root);
    else rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  write(path: string, content: object | string): void {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content, null, 2));
  }

  command(command: string[]): string {
    const { success, stdout, stderr } = Bun.spawnSync(command, { cwd: this.project, env: this.#env });
    if (!success) throw new Error(`${command.join(" ")} failed:\n${stdout}${stderr}`);
    return stdout.toString();
  }

  aiMemory(...args: string[]): string {
    return this.command([EXECUTABLE, ...args]);
  }

  configure(agent: RealAgent): void {
    for (const [path, content] of Object.entries(RECIPES[agent].files(this.model.url, this.project))) {
      this.write(join(this.home, path), content);
    }
  }

  async install(...agents: RealAgent[]): Promise<void> {
    for (const agent of agents) {
      this.configure(agent);
      this.aiMemory("install-mcp", "--client", agent, "--apply");
      await this.installHooks(agent);
    }
  }

  async installHooks(agent: RealAgent): Promise<void> {
    this.aiMemory("install-hooks", "--agent", agent, "--apply");
    if (agent === "codex") await this.#trustCodexHooks();
  }

  /** Writes what Codex writes when the user approves its hooks. */
  async #trustCodexHooks(): Promise<void> {
    const server = Bun.spawn([executableOf("codex"), "app-server"], {
      ...this.#options("codex"),
      stdin: "pipe",
      stderr: "ignore",
    });
    const calls = [
      { id: 1, method: "initialize", params: { clientInfo: { name: "rig", version: "0" } } },
      { method: "initialized" },
      { id: 2, method: "hooks/list", params: { cwds: [this.project] } },
    ];
    server.stdin.write(calls.map((call) => `${JSON.stringify(call)}\n`).join(""));
    let output = "";
    for await (const chunk of server.stdout.pipeThrough(new TextDecoderStream())) {
      output += chunk;
      if (/"id":2,.*\n/.test(output)) break;
    }
    await server.stdin.end();
    const answer = /.*"id":2,.*/.exec(output)?.[0] ?? "";
    const hooks: { key: string; currentHash: string }[] = JSON.parse(answer).result.data[0].hooks;
    for (const { key, currentHash } of hooks) {
      const trust = `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`;
      appendFileSync(join(this.home, ".codex/config.toml"), trust);
    }
  }

  #options(agent: RealAgent): { cwd: string; env: Record<string, string> } {
    return { cwd: this.project, env: { ...this.#env, PWD: this.project, ...RECIPES[agent].env(this.model.url) } };
  }

  start(agent: RealAgent, args: string[], program = executableOf(agent)): Running {
    const limits = { stderr: "pipe", timeout: RUN_TIMEOUT_MS, killSignal: "SIGKILL" } as const;
    return Bun.spawn([program, ...args], { ...this.#options(agent), ...limits });
  }

  /** Runs one prompt to its end without a terminal, and returns the requests that the model received. */
  run(
    agent: RealAgent,
    prompt: string,
    steps: Step[],
    { resume = false, subagent = [] as Step[] } = {},
  ): Promise<string[]> {
    this.model.play(steps, subagent);
    return this.#requestsOf(
      this.start(agent, [...RECIPES[agent][resume ? "resume" : "headless"], prompt]),
      steps.length,
    );
  }

  /** The same through `ai-memory run`, which looks for the agent on PATH. */
  async runThroughAiMemory(agent: RealAgent, prompt: string): Promise<string[]> {
    const program = (await agentNamed(agent)?.setup?.())?.setup.program ?? agent;
    symlinkSync(executableOf(agent), join(this.root, "bin", program));
    const args = ["run", agent, ...RECIPES[agent].headless, prompt];
    this.model.play([]);
    return this.#requestsOf(this.start(agent, args, EXECUTABLE), 1);
  }

  async #requestsOf(child: Running, expected: number): Promise<string[]> {
    const output = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
    if (this.model.requests.length < expected) throw new Error(`The agent stopped early:\n${output.join("\n")}`);
    return this.model.requests;
  }

  /** Types a prompt, to which the model replies after `steps`, and returns the requests that it received. */
  async turn(
    terminal: Terminal,
    prompt: string,
    reply: string,
    steps: Step[] = [],
    subagent: Step[] = [],
  ): Promise<string[]> {
    this.model.play([...steps, { text: reply }], subagent);
    await terminal.submit(prompt);
    await terminal.shows(reply);
    await terminal.settles();
    return this.model.requests;
  }

  terminal(agent: RealAgent, args: string[]): Terminal {
    return new Terminal([executableOf(agent), ...args], this.#options(agent));
  }
}
