// The three stores. Each is filled once, by the executable's own `import`, and copied for every run.
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { DAY_MS } from "../src/events/wording.ts";
import { code, fill, SOURCE_FILES, say } from "./data/prose.ts";
import { makeSession } from "./data/session.ts";
import { Stage, timed } from "./stage.ts";

export const SIZES = {
  new: { events: 8, sessions: 5, projects: 1 },
  usual: { events: 100_000, sessions: 500, projects: 10 },
  large: { events: 1_000_000, sessions: 5000, projects: 50 },
};

export type Size = keyof typeof SIZES;

/** The page that rows read. */
export const PAGE = "decisions/storage.md";

export const CACHE = join(tmpdir(), "ai-memory-bench");
/** Rows that leave work to hand over each have a project of their own. */
const PROJECTS_FOR_ROWS = 5;
const HISTORY_MS = 300 * DAY_MS;
/** Claude Code deletes older transcripts. */
const TRANSCRIPTS_KEPT_MS = 30 * DAY_MS;
const SESSIONS_PER_IMPORT = 500;
/** Prompts and replies come on top of the calls. */
const EVENTS_PER_CALL = 1.33;
/** A store that was made by another version of one of these is made again. */
const RECIPE = ["stores.ts", "data/prose.ts", "data/session.ts", "../src/store/schema.ts", "../src/store/full-text.ts"];

export function makeRepository({ dice, env }: Stage, cwd: string): void {
  for (const file of SOURCE_FILES) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeFileSync(join(cwd, file), code(dice, 10));
  }
  const git = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  for (const args of ["init -b main", "add .", "commit -m Begin"]) timed([...git, ...args.split(" ")], { cwd }, env);
  writeFileSync(join(cwd, fill(dice, "{path}")), code(dice, 12));
}

function fillStore(stage: Stage, size: Size): void {
  const { events, sessions, projects } = SIZES[size];
  const { dice } = stage;
  const roots = Array.from({ length: Math.max(projects, PROJECTS_FOR_ROWS) }, (_, number) => stage.project(number));
  for (const root of roots) makeRepository(stage, root);
  for (let made = 1; made <= sessions; made++) {
    // Sessions come in pairs, a shorter and a longer, so that the total is the one asked for.
    const share = 1 + (made % 2 ? 1 : -1) * ((Math.ceil(made / 2) % 10) / 10);
    const calls = size === "new" ? 0 : Math.round(((events / sessions) * share) / EVENTS_PER_CALL);
    const cwd = made <= projects ? stage.project(made - 1) : dice.favour(roots.slice(0, projects));
    const session = makeSession(dice, cwd, { calls, turns: calls ? undefined : 1, fileLines: 1 });
    if (size === "new" && made > events - sessions) session.steps.pop();
    const ageMs = HISTORY_MS * (1 - made / sessions);
    const folder = ageMs < TRANSCRIPTS_KEPT_MS ? join(stage.transcripts, "../kept") : stage.transcripts;
    stage.writeTranscript(session, Date.now() - ageMs, folder);
    if (made % SESSIONS_PER_IMPORT > 0 && made < sessions) continue;
    stage.run(["import", "--all"]);
    rmSync(stage.transcripts, { recursive: true, force: true });
    console.error(`Generating the ${size} store: ${made} of ${sessions} sessions`);
  }
  stage.run(["write-page", "--path", PAGE, "--body", say(dice, "en", "answer", 12)]);
}

/** A stage with a fresh copy of the store. It is left behind, for a profiler to use. */
export function stageWith(executable: string, size: Size, seed: string): Stage {
  const recipe = Bun.hash(RECIPE.map((file) => readFileSync(join(import.meta.dir, file), "utf8")).join());
  const folder = join(CACHE, `${size}-${encodeURIComponent(seed)}`);
  const [home, dataDir, pristine] = [join(folder, "home"), join(folder, "data"), join(folder, `store-${recipe}`)];
  if (!existsSync(pristine)) {
    rmSync(folder, { recursive: true, force: true });
    fillStore(new Stage(executable, home, dataDir, `${seed} ${size}`), size);
    renameSync(dataDir, pristine);
  }
  const stage = new Stage(executable, home, dataDir, `${seed} rows`);
  for (const used of [dataDir, stage.transcripts, stage.scratch]) rmSync(used, { recursive: true, force: true });
  cpSync(pristine, dataDir, { recursive: true, preserveTimestamps: true });
  // The copy's files are new to the wiki's mirror, and are not on the disk yet.
  for (const args of [["fold"], ["search", "--global", "anything"]]) stage.run(args);
  timed(["sync"]);
  return stage;
}
