// Finds the transcripts that agents have left on this machine.
import { existsSync, statSync } from "node:fs";
import { AGENTS } from "../agents/table.ts";
import type { TranscriptFormat } from "../agents/transcript.ts";
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { identify, timesOf } from "./transcript-scan.ts";
import type { Transcript } from "./transcripts.ts";

export interface Found extends Transcript {
  cwd?: string;
  delegated: boolean;
  isFork: boolean;
  createdAt: number;
  changedAt: number;
}

interface Source {
  agent: string;
  format: TranscriptFormat;
}

async function sources(): Promise<Source[]> {
  const loaded = AGENTS.map(async ({ id, transcripts }) =>
    transcripts ? [{ agent: id, format: await transcripts() }] : [],
  );
  return (await Promise.all(loaded)).flat();
}

function describe(path: string, candidates: Source[]): Found | undefined {
  const identified = identify(path, candidates);
  if (!identified) return undefined;
  const { cwd, delegated = false, forkedFrom, inherits } = identified.header;
  const isFork = Boolean(forkedFrom || inherits);
  return { path, agent: identified.agent, cwd, delegated, isFork, ...timesOf(path, identified.format) };
}

/** The sessions in one file. A database holds many. */
function describeFile(file: string, candidates: Source[], since = 0): Found[] {
  for (const source of candidates) {
    const paths = source.format.sessionsIn?.(file);
    const changed = paths?.filter((path) => timesOf(path, source.format).changedAt >= since);
    if (changed) return changed.flatMap((path) => describe(path, [source]) ?? []);
  }
  const found = statSync(file).mtimeMs >= since && describe(file, candidates);
  return found ? [found] : [];
}

/** A parent comes before its forks and subagents, and so keeps the history that they share. */
const inReadingOrder = (found: Found[]): Found[] =>
  found.sort(
    (a, b) =>
      Number(a.delegated) - Number(b.delegated) || Number(a.isFork) - Number(b.isFork) || a.createdAt - b.createdAt,
  );

export interface Sought {
  /** Only those that have changed since then. */
  since?: number;
  /** Chooses which files are opened at all. */
  among?(paths: string[]): Promise<string[]>;
}

/** The transcripts in the agents' own folders. */
export async function discoverTranscripts(host: Host, { since = 0, among }: Sought = {}): Promise<Found[]> {
  const found: Found[] = [];
  for (const source of await sources()) {
    for (const cwd of source.format.folders(host).filter((folder) => existsSync(folder))) {
      const paths = [...new Bun.Glob(source.format.glob).scanSync({ cwd, absolute: true })];
      for (const path of (await among?.(paths)) ?? paths) {
        try {
          // One that names no directory would be filed under whichever we happen to be in.
          found.push(...describeFile(path, [source], since).filter((transcript) => transcript.cwd));
        } catch {
          // Agents delete old transcripts while we look, and some belong to root.
        }
      }
    }
  }
  return inReadingOrder(found);
}

/** Files that the user named, whichever agent wrote them. */
export async function describeTranscripts(paths: string[]): Promise<Found[]> {
  const all = await sources();
  return inReadingOrder(
    paths.flatMap((path) => {
      if (!statSync(path, { throwIfNoEntry: false })?.isFile())
        throw new Failure("not_found", `${path} is not a file.`);
      const found = describeFile(path, all);
      if (found.length > 0) return found;
      throw new Failure("invalid", `${path} is not a transcript of ${all.map(({ agent }) => agent).join(", ")}.`);
    }),
  );
}
