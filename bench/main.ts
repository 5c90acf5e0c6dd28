// Usage: npm run bench -- [part ...] [--stores new,usual,large] [--only <pattern>] [--rounds <n>] [--seed <text>]

import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { untimed } from "./coverage.ts";
import { measure, type Row } from "./measure.ts";
import { printTable, printTimes } from "./report.ts";
import { resourceRows } from "./resources.ts";
import { BACKUP_ROWS, COMMAND_ROWS, UPKEEP_ROWS } from "./rows/commands.ts";
import { HOOK_ROWS } from "./rows/hooks.ts";
import { MODEL_ROWS } from "./rows/models.ts";
import { DELETING_ROUTE_ROWS, ROUTE_ROWS } from "./rows/routes.ts";
import { TEAM_ROWS } from "./rows/team.ts";
import { TOOL_ROWS } from "./rows/tools.ts";
import { benchServer } from "./server.ts";
import { SIZES, type Size, stageWith } from "./stores.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    stores: { type: "string", default: Object.keys(SIZES).join() },
    only: { type: "string", default: "" },
    rounds: { type: "string", default: "31" },
    seed: { type: "string", default: "1" },
    executable: { type: "string", default: join(import.meta.dir, "../dist/ai-memory") },
  },
});

function oneOf<Name extends string>(known: Record<Name, unknown>, name: string): Name {
  if (name in known) return name as Name;
  throw new Error(`There is no "${name}". There are: ${Object.keys(known).join(", ")}.`);
}

const sizes: Size[] = flags.stores.split(",").map((name) => oneOf(SIZES, name));
const executable = resolve(flags.executable);
const freshStages = () => sizes.map((size) => stageWith(executable, size, flags.seed));

async function time(title: string, rows: Row[]): Promise<void> {
  const chosen = rows.filter(({ name }) => new RegExp(flags.only, "i").test(name));
  if (chosen.length === 0) return;
  const stages = freshStages();
  printTimes(title, sizes, await measure(chosen, stages, Number(flags.rounds)));
  for (const stage of stages) {
    const [problem] = stage.json<{ problems: { message: string }[] }>(["status"]).problems;
    if (problem) throw new Error(`Something went wrong while it was timed: ${problem.message}`);
  }
}

const ROWS = {
  hooks: HOOK_ROWS,
  commands: COMMAND_ROWS,
  mcp: TOOL_ROWS,
  http: [...ROUTE_ROWS, ...TEAM_ROWS],
  upkeep: [...MODEL_ROWS, ...DELETING_ROUTE_ROWS, ...UPKEEP_ROWS],
  backups: BACKUP_ROWS,
};

const PARTS = {
  hooks: () => time("Hook", ROWS.hooks),
  commands: () => time("Command", ROWS.commands),
  mcp: () => time("MCP", ROWS.mcp),
  http: () => time("HTTP", ROWS.http),
  upkeep: () => time("Upkeep", ROWS.upkeep),
  backups: () => time("Backup", ROWS.backups),
  resources: async () => printTable(["Resource", ...sizes, "Target"], await resourceRows(freshStages())),
  server: () => benchServer(executable),
};

const parts = (positionals.length > 0 ? positionals : Object.keys(PARTS)).map((name) => oneOf(PARTS, name));
const missing = await untimed(Object.values(ROWS).flat());
if (missing.length > 0) throw new Error(`These have no row in bench/rows: ${missing.join(", ")}.`);
for (const part of parts) await PARTS[part]();
