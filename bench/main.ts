// Usage: npm run bench -- [part ...] [--stores new,usual,large] [--only <pattern>] [--rounds <n>] [--seed <text>]

import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { measure, type Row } from "./measure.ts";
import { printTimes } from "./report.ts";
import { HOOK_ROWS } from "./rows/hooks.ts";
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

const PARTS = {
  server: () => benchServer(executable),
  hooks: () => time("Hook", HOOK_ROWS),
};

for (const part of positionals.length > 0 ? positionals : Object.keys(PARTS)) await PARTS[oneOf(PARTS, part)]();
