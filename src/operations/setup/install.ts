// Connecting agents and disconnecting them. Each operation only says what it would do, until `apply`.
import { resolve } from "node:path";
import { z } from "zod";
import { refuseForeignDataDir } from "../../host/data-dir.ts";
import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { requireServerAddress } from "../../host/server-address.ts";
import type { FileChange } from "../../install/change-file.ts";
import { markPassage } from "../../install/edits.ts";
import { executablePath } from "../../install/executable.ts";
import { install } from "../../install/install.ts";
import { INSTRUCTIONS } from "../../install/instructions.ts";
import type { AgentEdit } from "../../install/receipts.ts";
import { allTargets, editsFor, instructionsIn, SERVER_NAME, type Target, targetNamed } from "../../install/targets.ts";
import { flag, hostOperation } from "../operation.ts";

export interface Installation {
  applied: boolean;
  agents: string[];
  changes: FileChange[];
  /** The copy of ai-memory that the agents call. */
  executable?: string;
  /** What the user still has to do. */
  notes: string[];
}

export const apply = flag("Make the changes. Without it they are only shown");
const configFile = z.string().min(1).optional().describe("Edit this file instead of the agent's user-wide one");

async function connect(host: Host, targets: Target[], edits: AgentEdit[], applied: boolean): Promise<Installation> {
  await refuseForeignDataDir(host);
  const changes = install(host, edits, applied);
  const changed = changes.filter(({ action }) => action !== "none").map(({ file }) => file);
  const hasNewHooks = ({ id }: Target) =>
    edits.some(({ agent, part, edit }) => agent === id && part === "hooks" && changed.includes(edit.file));
  return {
    applied,
    agents: targets.map(({ title }) => title),
    changes,
    executable: edits.some(({ part }) => part !== "instructions") ? executablePath(host) : undefined,
    notes: targets.filter(hasNewHooks).flatMap(({ setup }) => setup.afterInstall ?? []),
  };
}

const redirect = (host: Host, edits: AgentEdit[], file: string | undefined): AgentEdit[] =>
  file ? edits.map(({ edit, ...rest }) => ({ ...rest, edit: { ...edit, file: resolve(host.cwd, file) } })) : edits;

/** The agents that were named, else all that are installed here. */
async function chosenTargets(host: Host, names: string[], ability?: "instructions"): Promise<Target[]> {
  if (names.length > 0) return Promise.all(names.map((name) => targetNamed(host, name, ability)));
  const able = (await allTargets(host)).filter(({ setup }) => !ability || setup[ability]);
  const found = able.filter(({ isFound }) => isFound);
  if (found.length > 0) return found;
  const known = able.map(({ id }) => id).join(", ");
  throw new Failure("not_found", `Found no coding agent, on PATH or by its folder. Name one with --agent: ${known}.`);
}

const agents = z
  .array(z.string())
  .default([])
  .describe("Only this agent; can be repeated. Default: all that are found");

export const setUp = hostOperation({
  name: "setup",
  description: "Find your coding agents and connect them all: hooks and the MCP server",
  input: z.object({ agent: agents, apply }),
  async runOn(host, input) {
    const targets = await chosenTargets(host, input.agent);
    const edits = targets.flatMap((target) => [...editsFor(host, target, "hooks"), ...editsFor(host, target, "mcp")]);
    return connect(host, targets, edits, input.apply);
  },
});

export const installHooks = hostOperation({
  name: "install-hooks",
  description: "Add the hooks that record one agent's sessions and hand it the brief",
  input: z.object({
    agent: z.string().default("claude-code").describe("claude-code (the default), codex, …"),
    server_url: z.string().optional().describe("Share every project that this agent works in with this team server"),
    config_file: configFile,
    apply,
  }),
  async runOn(host, input) {
    const target = await targetNamed(host, input.agent, "hooks");
    const server = input.server_url === undefined ? "" : requireServerAddress(input.server_url);
    const edits = redirect(host, editsFor(host, target, "hooks", { server }), input.config_file);
    const installation = await connect(host, [target], edits, input.apply);
    if (!server) return installation;
    const { savedToken } = await import("../../sync/credentials.ts");
    installation.notes.push(`Every project that ${target.title} works in will be shared with ${server}.`);
    if (!savedToken(host, server)) {
      installation.notes.push(
        `Hooks hold no token. Store one with \`ai-memory connect ${server}\`, or set AI_MEMORY_AUTH_TOKEN.`,
      );
    }
    return installation;
  },
});

export const installMcp = hostOperation({
  name: "install-mcp",
  description: "Give one agent the MCP server, with which it searches and writes memory",
  input: z.object({
    client: z.string().default("claude-code").describe("claude-code (the default), codex, …"),
    name: z
      .string()
      .regex(/^[a-z][\w-]{0,39}$/i, "must be a letter and then letters, digits, - or _")
      .default(SERVER_NAME)
      .describe("The server's name there"),
    config_file: configFile,
    apply,
  }),
  async runOn(host, input) {
    const target = await targetNamed(host, input.client, "mcp");
    return connect(
      host,
      [target],
      redirect(host, editsFor(host, target, "mcp", { name: input.name }), input.config_file),
      input.apply,
    );
  },
});

export const installInstructions = hostOperation({
  name: "install-instructions",
  description: "Tell agents, in their instruction files, when to use the MCP tools",
  input: z.object({
    agent: agents,
    target: z
      .string()
      .min(1)
      .optional()
      .describe("Write to this file, such as a project's AGENTS.md, instead of the user-wide ones"),
    print: flag("Only print the passage, to paste where you like"),
    apply,
  }),
  async runOn(host, { agent, target, print, apply }): Promise<Installation> {
    if (print && apply) throw new Failure("invalid", "--print writes nothing, so it cannot go with --apply.");
    if (print) return { applied: false, agents: [], changes: [], notes: [markPassage(INSTRUCTIONS)] };
    if (target)
      return connect(
        host,
        [],
        [{ agent: "", part: "instructions", edit: instructionsIn(resolve(host.cwd, target)) }],
        apply,
      );
    const targets = await chosenTargets(host, agent, "instructions");
    return connect(
      host,
      targets,
      targets.flatMap((each) => editsFor(host, each, "instructions")),
      apply,
    );
  },
});
