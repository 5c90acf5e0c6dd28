// Moves the spool into the store. Any number of processes may do so at once, and any of them may be killed.

import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { idOf } from "../events/ids.ts";
import type { Pause } from "../gate/pauses.ts";
import { admitRows } from "../gate/store-gate.ts";
import { dataPath } from "../host/data-dir.ts";
import { codeOf, Failure } from "../host/failure.ts";
import { decoded, type Fields, fields } from "../host/fields.ts";
import type { Host } from "../host/host.ts";
import { logProblem } from "../host/problems.ts";
import { appendEvents, eventId, eventRow, RANK } from "../store/append.ts";
import { metaValue, setMeta } from "../store/meta.ts";
import { batches, type Store, write } from "../store/store.ts";
import { ensureSession } from "./sessions.ts";
import { SPOOL_VERSION, type SpoolRecord } from "./spool.ts";

/** A file that is still incomplete after this long has lost its writer. */
const TORN_AFTER_MS = 60_000;
/** The key in `meta` of the records that a hurried fold has stored, and left in the spool. */
const FOLDED = "folded_records";

type Spooled = SpoolRecord & { name: string };

export function spooledNames(host: Host): string[] {
  const folder = dataPath(host, "spool");
  return existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => name.endsWith(".json"))
        .sort()
    : [];
}

async function foldedAmong(store: Store, spooled: string[]): Promise<Set<string>> {
  const noted = spooled.length > 0 ? await metaValue(store, FOLDED) : undefined;
  return new Set(noted?.split(" ")).intersection(new Set(spooled));
}

export async function hasUnfolded(store: Store, host: Host): Promise<boolean> {
  const spooled = spooledNames(host);
  return (await foldedAmong(store, spooled)).size < spooled.length;
}

function setAside(host: Host, name: string): void {
  const path = dataPath(host, "spool", name);
  const { mtimeMs, size } = statSync(path);
  if (Math.abs(Date.now() - mtimeMs) < TORN_AFTER_MS) return;
  if (size === 0) {
    rmSync(path, { force: true });
    return;
  }
  mkdirSync(dataPath(host, "damaged"), { recursive: true });
  renameSync(path, dataPath(host, "damaged", name));
  logProblem(host, `A hook's record was incomplete and was moved to ${dataPath(host, "damaged")}.`);
}

/** A record that could not be folded would hold up every one behind it. */
function isWhole({ version, agent, vendorId, cwd, place, at, sightings }: Fields): boolean {
  const names = [agent, vendorId, cwd, fields(place).root, fields(place).path, fields(place).fingerprint];
  return (
    version === SPOOL_VERSION &&
    typeof at === "number" &&
    names.every((name) => typeof name === "string") &&
    Array.isArray(sightings) &&
    sightings.every((sighting) => typeof fields(fields(sighting).event).kind === "string")
  );
}

function readRecord(store: Store, host: Host, name: string): Spooled[] {
  try {
    const record = decoded(readFileSync(dataPath(host, "spool", name), "utf8"));
    if (Number(record.version) > SPOOL_VERSION) {
      throw new Failure("conflict", "The spool holds records of a newer ai-memory. Upgrade this one to read them.");
    }
    if (isWhole(record)) return [{ ...(record as unknown as SpoolRecord), name }];
    if (!store.isSnapshot) setAside(host, name);
  } catch (error) {
    // If it is gone, another fold has taken it.
    if (codeOf(error) !== "ENOENT") throw error;
  }
  return [];
}

/** Stores records of one session. A hook has heeded the pauses already. */
export async function foldSession(
  store: Store,
  host: Host,
  records: Spooled[],
  pauses?: Pause[],
): Promise<string | undefined> {
  const [first] = records;
  if (!first) return undefined;
  const attended = records.findLast((record) => record.attended !== undefined)?.attended;
  const session_id = idOf(first.agent, first.vendorId);
  const seen = records.flatMap(({ name, at, sightings, unfinished }) =>
    sightings.map(({ event, callId }, index) => {
      const rank = unfinished ? RANK.unfinished : RANK.hook;
      const id = eventId(session_id, name, index);
      return eventRow({ id, session_id, at, position: null, rank }, event, callId);
    }),
  );
  const rows = await admitRows(store, { sessionId: session_id, startedAt: first.at, project: first, pauses }, seen);
  if (rows.length === 0) return undefined;
  const isNew = await ensureSession(store, host, { ...first, attended });
  await appendEvents(store, session_id, rows, isNew);
  const server = records.findLast((record) => record.server)?.server;
  if (server) await (await import("../refiling/share.ts")).shareForHook(store, host, session_id, server);
  for (const path of new Set(records.flatMap(({ transcript }) => transcript ?? []))) {
    await store.db
      .insertInto("transcripts")
      .values({ path, agent: first.agent, session_id })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  return session_id;
}

/** Returns the sessions that were heard from. A record leaves the spool only once its events are on the disk. */
export async function foldSpool(store: Store, host: Host, isOverdue: () => boolean): Promise<Set<string>> {
  const heardFrom = new Set<string>();
  const spooled = spooledNames(host);
  const folded = await foldedAmong(store, spooled);
  for (const names of batches(spooled)) {
    const records = names.flatMap((name) => (folded.has(name) ? [] : readRecord(store, host, name)));
    records.sort((a, b) => a.at - b.at);
    for (const { name } of records) folded.add(name);
    await write(store, async (locked) => {
      for (const ofSession of Map.groupBy(records, ({ agent, vendorId }) => `${agent} ${vendorId}`).values()) {
        const sessionId = await foldSession(locked, host, ofSession);
        if (sessionId) heardFrom.add(sessionId);
      }
      if (store.isHurried) await setMeta(locked, FOLDED, [...folded].join(" "));
      // A commit that changed nothing would not wait for what a hurried fold wrote to reach the disk.
      else await locked.db.deleteFrom("meta").where("key", "=", FOLDED).execute();
    });
    if (!store.isSnapshot && !store.isHurried) {
      for (const name of names) if (folded.has(name)) rmSync(dataPath(host, "spool", name), { force: true });
    }
    if (isOverdue()) break;
  }
  return heardFrom;
}
