// The Rust ai-memory's database, which alone holds its sessions and handoffs.
import { Database } from "bun:sqlite";
import { copyFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { Failure, messageOf } from "../host/failure.ts";

const uuid = z
  .instanceof(Uint8Array)
  .transform((bytes) => bytes.toHex().replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"));
const time = z.number().transform((microseconds) => Math.floor(microseconds / 1000));
const text = z.string().catch("");
const texts = z
  .string()
  .transform((json) => Bun.JSONL.parseChunk(json).values[0])
  .pipe(z.array(z.string()))
  .catch([]);

const ROWS = {
  projects: z.object({ id: uuid, workspace_id: uuid, name: text, repo_path: text }),
  sessions: z.object({ id: uuid, project_id: uuid, agent_kind: text, cwd: text, started_at: time }),
  observations: z.object({ id: uuid, kind: text, title: text, body: text, created_at: time }),
  handoffs: z.object({
    id: uuid,
    project_id: uuid,
    from_session_id: uuid.nullable(),
    from_agent: text,
    cwd: text,
    summary: text,
    open_questions: texts,
    next_steps: texts,
    files_touched: texts,
    created_at: time,
  }),
};

export type Row<Table extends keyof typeof ROWS> = z.output<(typeof ROWS)[Table]>;

export interface Original extends Disposable {
  projects: Row<"projects">[];
  sessions: Row<"sessions">[];
  openHandoffs: Row<"handoffs">[];
  observationsOf(sessionId: string): Row<"observations">[];
}

/** Reads a copy: SQLite would otherwise create files beside the original, even to read it. */
export function openOriginal(folder: string): Original {
  const source = join(folder, "db", "memory.sqlite");
  if (!existsSync(source)) {
    throw new Failure(
      "not_found",
      `${folder} is not a data directory of the Rust ai-memory: it has no db/memory.sqlite.`,
    );
  }
  using cleanup = new DisposableStack();
  const scratch = mkdtempSync(join(tmpdir(), "ai-memory-"));
  cleanup.defer(() => rmSync(scratch, { recursive: true, force: true }));
  for (const suffix of ["", "-wal"].filter((suffix) => existsSync(source + suffix))) {
    copyFileSync(source + suffix, join(scratch, `copy${suffix}`));
  }
  const database = cleanup.use(new Database(join(scratch, "copy")));

  function read<Table extends keyof typeof ROWS>(table: Table, rest: string, ...values: Uint8Array[]): Row<Table>[] {
    try {
      const rows = database.query(`select * from ${table} ${rest}`).all(...values);
      return rows.map((row) => ROWS[table].parse(row) as Row<Table>);
    } catch (error) {
      const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
      throw new Failure("invalid", `Cannot read the ${table} of ${source}: ${cause}`);
    }
  }

  const projects = read("projects", "");
  const sessions = read("sessions", "order by started_at");
  const openHandoffs = read("handoffs", "where state = 'open' order by created_at");
  const kept = cleanup.move();
  return {
    projects,
    sessions,
    openHandoffs,
    observationsOf: (id) =>
      read("observations", "where session_id = ? order by created_at", Uint8Array.fromHex(id.replaceAll("-", ""))),
    [Symbol.dispose]: () => kept.dispose(),
  };
}
