// What connecting an agent means, as data. `install/` writes it, takes it back and checks it, and knows no vendor.
import type { Host } from "../host/host.ts";

export type Json = string | number | boolean | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** A program and its arguments, before any shell has seen them. */
export interface Command {
  command: string;
  args: string[];
}

/** Where in which file. A `.toml` file is TOML; any other is JSON, with or without comments. */
interface Place {
  file: string;
  path: string[];
}

/** Missing files, folders and parents are created, and go again with the last thing that needed them. */
export type Edit =
  /** Appended to the array at `path`: a flat hook, a group with its own `hooks` array, or a TOML `[[table]]`. */
  | (Place & { kind: "item"; value: JsonObject })
  /** The key at `path`, which is wholly ours: an MCP server, or a TOML `[table]`. */
  | (Place & { kind: "entry"; value: JsonObject })
  /** A JSON key that the file needs and that may be there already, such as `version`. List it first. */
  | (Place & { kind: "default"; value: Json })
  /** A file that is wholly ours, such as a plugin. Its text must hold a `Command`, by which it is recognised. */
  | { kind: "file"; file: string; text: string }
  /** A marked passage in a Markdown file. */
  | { kind: "passage"; file: string; text: string };

export interface HookContext {
  host: Host;
  folder: string;
  /** `<executable> hook --event <event> --agent <id>`. The event may be in any case; it is written in kebab-case. */
  hook(event: string): Command;
}

export interface McpContext {
  host: Host;
  folder: string;
  name: string;
  server: Command;
}

export interface RunContext {
  host: Host;
  folder: string;
  brief: string;
  /** A private file that holds the brief until the agent exits. */
  briefFile: string;
  /** The user's own arguments. */
  args: string[];
}

export interface Setup {
  /** The agent's own folder for this user. An agent is installed when this exists or its program is on PATH. */
  folder(host: Host): string;
  program?: string;
  hooks?(context: HookContext): Edit[];
  mcp?(context: McpContext): Edit[];
  /** The user-wide instruction file, relative to `folder`. */
  instructions?: string;
  /** What the user still has to do before the hooks run. */
  afterInstall?: string;
  /** Why the agent will not run the installed hooks, and the way out. `program` is its path, when it is on PATH. */
  obstacle?(context: { host: Host; folder: string; program?: string }): Promise<Obstacle | undefined>;
  /** All the arguments, and any variables, that start `program` with a brief. */
  run?(context: RunContext): { args: string[]; env?: Record<string, string> };
}

export interface Obstacle {
  problem: string;
  fix: string;
}
