// The sync protocol by hand, for what would take too many real clients, or one that misbehaves.
import type { Event } from "../../src/events/event.ts";
import { idOf, randomId } from "../../src/events/ids.ts";

export function sessionRow(changes: object = {}) {
  const id = randomId();
  const place = { worktree: "w", root: "/work", cwd: "/work" };
  const state = { attended: 1, forked_from: null, started_at: Date.now(), shared: 0 };
  return { id, thread_id: id, agent: "codex", vendor_id: id, ...place, ...state, ...changes };
}

export const ORIGIN = idOf("a machine");

export const eventsRecord = (session: object, events: Event[]) => ({
  kind: "events",
  origin: ORIGIN,
  session,
  events: events.map((event) => {
    const id = randomId();
    return { id, at: Date.now(), position: null, rank: 1, likeness: id.slice(0, 12), twin: null, event };
  }),
});

export function caller(url: string, token: string) {
  async function request(path: string, body?: unknown) {
    const response = await fetch(url + path, {
      method: body === undefined ? "GET" : "POST",
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    return { status: response.status, text, body: JSON.parse(text) };
  }

  async function ok(path: string, body?: unknown) {
    const answer = await request(path, body);
    if (answer.status !== 200) throw new Error(`${path} answered ${answer.status}: ${answer.text}`);
    return answer.body;
  }

  return {
    request,
    ok,
    open: async (name: string, remote = name): Promise<string> =>
      (await ok("/sync/projects", { key: `remote:${idOf(remote)}`, name })).id,
    push: (project: string, records: unknown[], cursor?: number) =>
      ok(`/sync/projects/${project}`, {
        cursor,
        records: records.map((record, place) => ({ number: place + 1, record })),
      }),
  };
}
