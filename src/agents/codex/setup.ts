import { join } from "node:path";
import { fields } from "../../host/fields.ts";
import { commandLine, shellOn } from "../command-line.ts";
import type { Setup } from "../setup.ts";
import { readConfig } from "./config.ts";
import { codexFolder } from "./folder.ts";
import { findDistrust } from "./trust.ts";

/** Codex's trust covers these numbers too, so changing one makes every user approve again. It allows an ending 3 s. */
const TIMEOUT_SECONDS = {
  SessionStart: 10,
  UserPromptSubmit: 10,
  PostToolUse: 10,
  Stop: 10,
  Interrupt: 3,
  SubagentStop: 10,
  SessionEnd: 3,
};

const INSTRUCTIONS = /^(-c=?|--config=)?developer_instructions\s*=(.*)/s;

/** Codex reads the value of `-c` as TOML or, failing that, as it stands. */
function overrideOf(value: string): unknown {
  try {
    return fields(Bun.TOML.parse(`value = ${value}`)).value;
  } catch {
    return value;
  }
}

export const setup: Setup = {
  program: "codex",
  folder: codexFolder,
  instructions: "AGENTS.md",
  afterInstall: 'Codex runs no hook until you trust it. Start `codex` and choose "Trust all and continue".',
  obstacle: ({ host, folder, program }) => findDistrust(host, folder, program),

  hooks: ({ host, folder, hook }) =>
    Object.entries(TIMEOUT_SECONDS).map(([event, timeout]) => {
      const command = commandLine(hook(event), shellOn(host.platform, "powershell"));
      const value = { hooks: [{ type: "command", command, timeout }] };
      return { kind: "item", file: join(folder, "hooks.json"), path: ["hooks", event], value };
    }),

  mcp: ({ folder, name, server }) => [
    { kind: "entry", file: join(folder, "config.toml"), path: ["mcp_servers", name], value: { ...server } },
  ],

  run({ folder, brief, args }) {
    // The flag replaces the user's own setting, so that is passed along.
    const setting = (theirs: unknown) =>
      `developer_instructions=${JSON.stringify([brief, theirs].filter(Boolean).join("\n\n"))}`;
    const index = args.findLastIndex((arg) => INSTRUCTIONS.test(arg));
    const [, flag = "", value] = INSTRUCTIONS.exec(args[index] ?? "") ?? [];
    if (value !== undefined) return { args: args.with(index, flag + setting(overrideOf(value))) };
    return { args: ["-c", setting(readConfig(folder)?.developer_instructions), ...args] };
  },
};
