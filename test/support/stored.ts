import { Database } from "bun:sqlite";
import { join } from "node:path";

/** Each session's agent and work, an event a line, with a transcript's events in its order. */
export function storedSessions(dataDir: string) {
  using database = new Database(join(dataDir, "memory.db"));
  database.run("pragma busy_timeout = 10000");
  const sessions = database.query("select id, agent from sessions order by started_at").all();
  const events = database.query(
    "select body from events where session_id = ? and kind not in ('start', 'end') order by position is null, position, at, seq",
  );
  return sessions.map(({ id, agent }) => ({
    agent,
    events: events
      .all(id)
      .map(({ body }) => described(JSON.parse(body)))
      .filter((line) => line !== "stop: done"),
  }));
}

function described({ kind, text, command, exit, output, paths, name, reason }) {
  if (kind === "command") return `$ ${command} (${exit ?? "?"}) ${output}`.trim();
  return `${kind}: ${text ?? paths ?? name ?? reason}`;
}

export function sessionsOf(world) {
  world.ok(["status"]);
  return storedSessions(world.dataDir);
}
