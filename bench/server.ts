// How fast a team server takes events in batches, and gives them back. Each is on the disk before it is acknowledged.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Event } from "../src/events/event.ts";
import { IDS_PER_CHANGE } from "../src/store/changes.ts";
import { hasPostgres, startPostgres } from "../test/support/postgres.ts";
import { caller, eventsRecord, sessionRow } from "../test/support/sync.ts";

const CLIENTS = 4;
const SESSIONS_PER_CLIENT = 25;
const EVENTS_PER_SESSION = 1000;
const EVENTS = CLIENTS * SESSIONS_PER_CLIENT * EVENTS_PER_SESSION;

function eventAt(place: number): Event {
  const path = `src/module-${place % 97}/part-${place}.ts`;
  if (place % 20 === 0)
    return { kind: "prompt", text: `Make ${path} retry when the upload fails. 失敗したら再試行して。` };
  if (place % 5 === 0)
    return { kind: "reply", text: `The check in ${path} ran too late, so I moved it up. `.repeat(6) };
  if (place % 2 === 0) return { kind: "edit", paths: [path] };
  return {
    kind: "command",
    command: `npm test -- ${path}`,
    exit: 0,
    output: `ok ${place} - ${path} uploads\n`.repeat(8),
  };
}

/** One request: a whole session, in records of the size that a client makes. */
function sessionRecords() {
  const session = sessionRow();
  return Array.from({ length: EVENTS_PER_SESSION / IDS_PER_CHANGE }, (_, record) =>
    eventsRecord(
      session,
      Array.from({ length: IDS_PER_CHANGE }, (_, place) => eventAt(record * IDS_PER_CHANGE + place)),
    ),
  );
}

async function eventsPerSecond(work: () => Promise<number[]>): Promise<number> {
  const began = performance.now();
  const events = (await work()).reduce((sum, count) => sum + count);
  if (events !== EVENTS) throw new Error(`${events} events made the trip, and not ${EVENTS}.`);
  return Math.round((EVENTS / (performance.now() - began)) * 1000);
}

async function measure(executable: string, flags: string[]) {
  await using cleanup = new AsyncDisposableStack();
  const home = cleanup.adopt(mkdtempSync(join(tmpdir(), "ai-memory-bench-")), (path) =>
    rmSync(path, { recursive: true }),
  );
  const options = { cwd: home, env: { HOME: home } };
  const { token } = JSON.parse(
    `${Bun.spawnSync([executable, "user", "add", "bench", "--json", ...flags], options).stdout}`,
  );
  const server = cleanup.use(Bun.spawn([executable, "serve", "--bind", "127.0.0.1:0", ...flags], options));
  const [url = ""] = /http:\S+/.exec(new TextDecoder().decode((await server.stdout.getReader().read()).value)) ?? [];
  const { open, push } = caller(url, token);
  const clients = await Promise.all(
    Array.from({ length: CLIENTS }, async (_, client) => ({
      project: await open(`project-${client}`),
      sessions: Array.from({ length: SESSIONS_PER_CLIENT }, sessionRecords),
    })),
  );
  const pushed = await eventsPerSecond(() =>
    Promise.all(
      clients.map(async ({ project, sessions }) => {
        let count = 0;
        for (const records of sessions) count += (await push(project, records)).accepted.length * IDS_PER_CHANGE;
        return count;
      }),
    ),
  );
  const pulled = await eventsPerSecond(() =>
    Promise.all(
      clients.map(async ({ project }) => {
        let count = 0;
        for (let answer = { cursor: 0, head: 1, records: [] }; answer.cursor < answer.head;) {
          answer = await push(project, [], answer.cursor);
          for (const { record } of answer.records as { record: { events: unknown[] } }[]) count += record.events.length;
        }
        return count;
      }),
    ),
  );
  return { "pushed, events/s": pushed, "pulled, events/s": pulled };
}

export async function benchServer(executable: string): Promise<void> {
  const figures: Record<string, object> = { SQLite: await measure(executable, []) };
  if (hasPostgres) {
    const postgres = await startPostgres({ durable: true });
    figures.PostgreSQL = await measure(executable, ["--database-url", await postgres.database()]).finally(
      postgres.stop,
    );
  }
  console.log(`\nTeam server: ${EVENTS} events from ${CLIENTS} clients, ${EVENTS_PER_SESSION} to a request`);
  console.table(figures);
}
