// A throwaway home with projects in it, and the executable to run there.
import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Dice } from "./data/dice.ts";
import { type Session, transcriptOf } from "./data/session.ts";

const POLL_MS = 5;

export interface Ran {
  ms: number;
  stdout: string;
}

export interface RunOptions {
  cwd?: string;
  input?: string;
  /** The exit codes of a run that did its job. */
  exits?: number[];
}

/** Nothing is inherited but PATH: a variable such as NODE_EXTRA_CA_CERTS would slow Node and flatter every ratio. */
export function timed(command: string[], { cwd, input = "", exits = [0] }: RunOptions = {}, env = {}): Ran {
  const options = { cwd, env: { PATH: process.env.PATH, ...env }, stdin: Buffer.from(input) };
  const began = performance.now();
  const { exitCode, stdout, stderr } = Bun.spawnSync(command, options);
  const ms = performance.now() - began;
  if (!exits.includes(exitCode ?? -1))
    throw new Error(`${command.join(" ")} exited with ${exitCode}: ${stderr}${stdout}`);
  return { ms, stdout: stdout.toString() };
}

export class Stage {
  readonly dice: Dice;
  readonly env: Record<string, string>;

  constructor(
    readonly executable: string,
    readonly home: string,
    readonly dataDir: string,
    seed: string,
  ) {
    this.dice = new Dice(seed);
    this.env = { PATH: process.env.PATH ?? "", HOME: home, USER: "bench", AI_MEMORY_DATA_DIR: dataDir };
  }

  /** The lower the number, the more of the store is this project's. */
  project(number = 0): string {
    return join(this.home, `project-${number}`);
  }

  run(args: string[], options?: RunOptions): Ran {
    return timed([this.executable, ...args], { cwd: this.project(), ...options }, this.env);
  }

  json<Result>(args: string[], options?: RunOptions): Result {
    return JSON.parse(this.run([...args, "--json"], options).stdout);
  }

  /** Like `run`, for a command that talks to a server in this process. */
  async runBeside(args: string[], env: object): Promise<Ran> {
    const began = performance.now();
    const child = this.spawn(args, env);
    const [stdout, code] = await Promise.all([child.stdout.text(), child.exited]);
    if (code !== 0) throw new Error(`${args.join(" ")} exited with ${code}: ${await child.stderr.text()}`);
    return { ms: performance.now() - began, stdout };
  }

  spawn(args: string[], env: object = {}) {
    const stdio = { stdin: "pipe", stdout: "pipe", stderr: "pipe" } as const;
    return Bun.spawn([this.executable, ...args], { cwd: this.project(), env: { ...this.env, ...env }, ...stdio });
  }

  get scratch(): string {
    return join(this.home, "scratch");
  }

  /** A path that nothing has used. */
  fresh(): string {
    mkdirSync(this.scratch, { recursive: true });
    return join(this.scratch, this.dice.hex(8));
  }

  get transcripts(): string {
    return join(this.home, ".claude/projects/bench");
  }

  writeTranscript(session: Session, endedAt = Date.now(), folder = this.transcripts): string {
    const path = join(folder, `${session.id}.jsonl`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, transcriptOf(session, endedAt));
    utimesSync(path, new Date(endedAt), new Date(endedAt));
    return path;
  }

  /** A hook exits 0 whatever happens, so one that has gone wrong shows only in `status`. */
  hook(session: Pick<Session, "id" | "cwd">, event: string, fields: object = {}): Ran {
    const { id, cwd } = session;
    const transcript_path = join(this.transcripts, `${id}.jsonl`);
    const input = JSON.stringify({ session_id: id, cwd, transcript_path, ...fields });
    return this.run(["hook", "--event", event, "--agent", "claude-code"], { cwd, input });
  }

  /** Waits for the fold that the end of a turn starts, which would otherwise slow whatever is timed next. */
  rest(): void {
    while (Bun.spawnSync(["pgrep", "-f", `fold --data-dir ${this.dataDir}`]).success) Bun.sleepSync(POLL_MS);
  }
}
