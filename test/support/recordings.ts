// Replays what real agents sent and wrote. test/rig/recording.ts makes the recordings.
import { Database } from "bun:sqlite";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { World } from "./world.ts";

/** What the user typed in test/rig/awkward-day.ts: in the session that was later resumed, and in its fork. */
export const awkwardPrompts = (agent: string) =>
  [
    [
      "Add a logout route.",
      "Also keep the old endpoint.",
      "yes",
      "yes",
      `${agent === "codex" ? "$" : "/"}audit src/login.ts`,
      "How many routes are there?",
      "Rename it to sign-out.",
    ],
    ["Try it with a redirect instead."],
  ].map((session) => session.map((prompt) => `prompt: ${prompt}`));

/** Moves the paths in `value` from /home/user to this world. */
const inWorld = (world: World, value: unknown) =>
  JSON.parse(JSON.stringify(value).replaceAll("/home/user", JSON.stringify(world.home).slice(1, -1)));

export function recording(name: string) {
  const text = readFileSync(join(import.meta.dir, "../fixtures/recordings", `${name}.jsonl`), "utf8");
  const lines = Bun.JSONL.parse(text);
  return { calls: lines.filter((line) => line.hook), files: lines.filter((line) => !line.hook) };
}

/** Sends hook calls, and returns what each printed. */
export const sendCalls = (world: World, agent: string, calls) =>
  inWorld(world, calls).map(({ hook, payload, env }) => {
    const { code, stdout, stderr } = world.run(["hook", "--event", hook, "--agent", agent], {
      input: JSON.stringify(payload),
      env,
    });
    if (code !== 0 || stderr) throw new Error(`The ${hook} hook exited with ${code}: ${stderr}`);
    return stdout.trim();
  });

export function writeTranscripts(world: World, files) {
  let path = "";
  for (const { file, table, row } of inWorld(world, files)) {
    if (file) path = world.write(join(world.home, file), "");
    else if (table) insert(path, table, { ...row, ...(row.data && { data: JSON.stringify(row.data) }) });
    else appendFileSync(path, `${JSON.stringify(row)}\n`);
    if (file?.startsWith(".gemini")) world.write(join(path, "../../.project_root"), world.project);
  }
}

function insert(path: string, table: string, row) {
  using database = new Database(path);
  const columns = Object.keys(row);
  database.run(`pragma synchronous = off; create table if not exists ${table} (${columns})`);
  database.run(`insert into ${table} values (${columns.map(() => "?")})`, Object.values(row));
}
