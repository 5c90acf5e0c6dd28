// The few shapes in which agents want their hooks and MCP servers written.

import { join } from "node:path";
import type { Host } from "../host/host.ts";
import { withBriefIn } from "./arguments.ts";
import { commandLine, type Shell, shellOn } from "./command-line.ts";
import type { Edit, HookContext, JsonObject, McpContext, RunContext } from "./setup.ts";

export const TIMEOUT_SECONDS = 10;

/** Our event for each of the agent's own. */
export type EventNames = Record<string, string>;

export const sameNames = (...events: string[]): EventNames => Object.fromEntries(events.map((event) => [event, event]));

/** What any agent with Claude Code's event names has. */
export const CORE_EVENTS = sameNames("SessionStart", "UserPromptSubmit", "PostToolUse", "Stop");

/** Claude Code's shape: a group with one handler. */
export const group = (command: string, timeout = TIMEOUT_SECONDS): JsonObject => ({
  hooks: [{ type: "command", command, timeout }],
});

interface HookFile {
  /** Relative to the agent's folder. */
  file: string;
  events: EventNames;
  windows: Shell;
  neverFail?: boolean;
  /** The array that takes an event's item. `hooks.<event>` unless given. */
  path?(event: string): string[];
  item?(command: string, event: string): JsonObject;
}

export const hookItems = ({ host, folder, hook }: HookContext, shape: HookFile): Edit[] =>
  Object.entries(shape.events).map(([theirs, ours]) => {
    const command = commandLine(hook(ours), shellOn(host.platform, shape.windows), shape);
    const value = shape.item?.(command, theirs) ?? group(command);
    return { kind: "item", file: join(folder, shape.file), path: shape.path?.(theirs) ?? ["hooks", theirs], value };
  });

export const versioned = ({ folder }: HookContext, file: string, value: number | string): Edit => ({
  kind: "default",
  file: join(folder, file),
  path: ["version"],
  value,
});

export const mcpServerIn =
  (file: string, extras: JsonObject = {}, key = "mcpServers") =>
  ({ folder, name, server }: McpContext): Edit[] => [
    { kind: "entry", file: join(folder, file), path: [key, name], value: { ...extras, ...server } },
  ];

/** For agents with no way to add to their system prompt: the brief opens the user's first prompt, or is it. */
export const openingPrompt = ({ brief, args }: RunContext): string[] =>
  withBriefIn(args, ["-p", "--prompt", "-i", "--interactive", "--prompt-interactive"], brief) ?? ["-i", brief, ...args];

export const xdgConfig = ({ env, home }: Host): string => env.XDG_CONFIG_HOME || join(home, ".config");

/** Where desktop applications keep their settings. */
export function applicationSettings(host: Host): string {
  if (host.platform === "win32") return host.env.APPDATA || join(host.home, "AppData", "Roaming");
  return host.platform === "darwin" ? join(host.home, "Library", "Application Support") : xdgConfig(host);
}
