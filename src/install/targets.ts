// The agents that can be connected, and the edits that connect each one on this machine.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command, Edit, Setup } from "../agents/setup.ts";
import { AGENTS, agentNamed } from "../agents/table.ts";
import { Failure } from "../host/failure.ts";
import { findProgram, type Host, usualDataDir } from "../host/host.ts";
import { executablePath } from "./executable.ts";
import { INSTRUCTIONS } from "./instructions.ts";
import { type AgentEdit, editsOn, type Part, readReceipts } from "./receipts.ts";
import { readUserFile } from "./user-file.ts";

export const SERVER_NAME = "ai-memory";

export interface Target {
  id: string;
  title: string;
  setup: Setup;
  folder: string;
  /** Its executable, when that is on PATH. */
  program?: string;
  /** It is on this machine, or the user has connected it anyway. */
  isFound: boolean;
}

export async function allTargets(host: Host): Promise<Target[]> {
  const receipts = readReceipts(host);
  const loaded = AGENTS.map(async ({ id, title, setup: load }) => {
    if (!load) return [];
    const { setup } = await load();
    const program = setup.program && findProgram(host, setup.program);
    const folder = setup.folder(host);
    // Connecting one agent can create another's folder.
    const hasFolder = existsSync(folder) && !receipts.createdFolders.includes(folder);
    const isFound = program !== undefined || hasFolder || editsOn(receipts).some(({ agent }) => agent === id);
    return [{ id, title, setup, folder, program, isFound }];
  });
  return (await Promise.all(loaded)).flat();
}

/** The agent of this name, which must have `ability` if one is given. */
export async function targetNamed(host: Host, name: string, ability?: Part | "run"): Promise<Target> {
  const able = (await allTargets(host)).filter(({ setup }) => !ability || setup[ability]);
  const agent = agentNamed(name);
  const target = able.find(({ id }) => id === agent?.id);
  if (target) return target;
  const cause = agent ? `This does not work with ${agent.title}` : `There is no agent "${name}"`;
  throw new Failure("not_found", `${cause}. Choose one of: ${able.map(({ id }) => id).join(", ")}.`);
}

/** Agents may filter the environment, so an unusual data directory is named in the command. */
const ourCommand = (host: Host, args: string[]): Command => ({
  command: executablePath(host),
  args: host.dataDir === usualDataDir(host) ? args : [...args, "--data-dir", host.dataDir],
});

const kebabCase = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|_/g, "-").toLowerCase();

export const instructionsIn = (file: string): Edit => ({ kind: "passage", file, text: INSTRUCTIONS });

interface Choices {
  /** The MCP server's name. */
  name?: string;
  /** The team server for hooks to name, or "" for none. Left out, they keep the one that they were installed with. */
  server?: string;
}

/** None once the user has taken the flag out by hand: sharing never comes back unasked. */
function installedServer(host: Host, id: string, file: string): string | undefined {
  const server = readReceipts(host).files[file]?.edits.find((edit) => edit.agent === id && edit.server)?.server;
  return server && readUserFile(file)?.includes("--server-url") ? server : undefined;
}

export function editsFor(host: Host, target: Target, part: Part, choices: Choices = {}): AgentEdit[] {
  const { id, setup, folder } = target;
  const { name = SERVER_NAME, server } = choices;
  if (part === "hooks" && server === undefined) {
    const plain = editsFor(host, target, part, { server: "" });
    const kept = plain.map(({ edit }) => installedServer(host, id, edit.file)).find(Boolean);
    return kept ? editsFor(host, target, part, { server: kept }) : plain;
  }
  const hook = (event: string): Command => {
    const { command, args } = ourCommand(host, ["hook", "--event", kebabCase(event), "--agent", id]);
    return { command, args: server ? [...args, "--server-url", server] : args };
  };
  const edits = {
    hooks: () => setup.hooks?.({ host, folder, hook }),
    mcp: () => setup.mcp?.({ host, folder, name, server: ourCommand(host, ["serve", "--transport", "stdio"]) }),
    instructions: () => (setup.instructions ? [instructionsIn(join(folder, setup.instructions))] : []),
  }[part]();
  return (edits ?? []).map((edit) => ({ agent: id, part, edit, server }));
}
