// Writes a transcript where and as Claude Code does, a row at a time.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { World } from "./world.ts";

export class ClaudeTranscript {
  readonly id = crypto.randomUUID();
  readonly path: string;
  /** The time of the rows to come. Default: the present. */
  at?: number;

  constructor(
    readonly world: World,
    readonly cwd = world.project,
  ) {
    this.path = join(world.folder(".claude/projects/project"), `${this.id}.jsonl`);
  }

  #row(type: string, content: unknown, more: object = {}) {
    const timestamp = new Date(this.at ?? Date.now()).toISOString();
    const row = { type, uuid: crypto.randomUUID(), sessionId: this.id, cwd: this.cwd, entrypoint: "cli", timestamp };
    appendFileSync(this.path, `${JSON.stringify({ ...row, message: { role: type, content }, ...more })}\n`);
    return this;
  }

  prompt(text: string) {
    return this.#row("user", text);
  }

  reply(text: string) {
    return this.#row("assistant", [{ type: "text", text }]);
  }

  summary(text: string) {
    return this.#row("user", text, { isCompactSummary: true });
  }

  tool(name: string, input: object, content = "") {
    const id = crypto.randomUUID();
    this.#row("assistant", [{ type: "tool_use", id, name, input }]);
    return this.#row("user", [{ type: "tool_result", tool_use_id: id, content }]);
  }

  shell(command: string, output = "") {
    return this.tool("Bash", { command }, output);
  }

  /** A new session that begins with a copy of this one's rows. */
  fork() {
    const fork = new ClaudeTranscript(this.world, this.cwd);
    writeFileSync(fork.path, readFileSync(this.path, "utf8").replaceAll(this.id, fork.id));
    return fork;
  }

  /** The same session, as its hooks see it. */
  hooks() {
    return this.world.session("claude-code", { id: this.id, cwd: this.cwd, transcript: this.path });
  }
}
