import { join } from "node:path";
import { type Fields, fields, list, text } from "../../host/fields.ts";
import { jsonDocument } from "../json-document.ts";
import type { Entry, Reading, TranscriptFormat } from "../transcript.ts";
import { sessionsIn, storedRows, timesOf } from "./database.ts";
import { partEvents, promptOf, stopOf } from "./shapes.ts";

function exportedRows(path: string): Fields[] | undefined {
  const document = jsonDocument(path);
  return document && [{ session: document.info }, ...list(document.messages).map(fields)];
}

/** Of a message only what we read is kept: the rest changes later, and would look like a replaced transcript. */
function* dated(rows: Iterable<Fields>): Generator<Fields> {
  for (const row of rows) {
    const { id, role, time, finish, error, summary } = fields(row.info);
    const info = { id, role, finish, error, summary: summary === true, completed: fields(time).completed };
    yield row.info ? { timestamp: fields(time).created, info, parts: row.parts } : row;
  }
}

const isFinished = ({ type, state, time }: Fields): boolean =>
  type === "tool" ? /completed|error/.test(text(fields(state).status)) : !time || Boolean(fields(time).end);

function readAssistant(info: Fields, parts: Fields[], reading: Reading): Entry[] {
  // A message is updated in place, so the bookmark has to wait before one that is still being written.
  if (!info.completed && !info.error) reading.calls.set(text(info.id), { name: "", input: {} });
  const entries = parts
    .filter(isFinished)
    .flatMap((part) =>
      partEvents(part, info).map((event) => ({ event, key: text(part.id), callId: text(part.callID) || undefined })),
    );
  return info.error ? [...entries, { event: stopOf(info.error), key: text(info.id) }] : entries;
}

export const format: TranscriptFormat = {
  folders: ({ env, home }) => [join(env.XDG_DATA_HOME || join(home, ".local", "share"), "opencode")],
  glob: "opencode*.db",
  sessionsIn,
  timesOf,
  records(path) {
    const rows = storedRows(path) ?? exportedRows(path);
    return rows && dated(rows);
  },
  recognises: (row) => text(fields(row.session).id).startsWith("ses_"),
  read(row, reading) {
    const { id, directory, parentID } = fields(row.session);
    if (id)
      Object.assign(reading.header, {
        sessionId: text(parentID, id),
        cwd: text(directory),
        delegated: Boolean(parentID),
      });
    const info = fields(row.info);
    const parts = list(row.parts).map(fields);
    if (info.role === "user") return [{ event: promptOf(parts), key: text(info.id) }];
    if (info.role !== "assistant") return [];
    reading.calls.clear();
    return readAssistant(info, parts, reading);
  },
};
