// Finds the transcripts that agents have left on this machine.
import { existsSync, statSync } from "node:fs";
import { AGENTS } from "../agents/table.ts";
import type { TranscriptFormat } from "../agents/transcript.ts";
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { identify } from "./transcript-scan.ts";
import type { Transcript } from "./transcripts.ts";

export interface Found extends Transcript {
  cwd?: string;
  delegated: boolean;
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
  const { birthtimeMs, mtimeMs } = statSync(path);
  const { cwd, delegated = false } = identified.header;
  return { path, agent: identified.agent, cwd, delegated, createdAt: birthtimeMs || mtimeMs, changedAt: mtimeMs };
}

/** A parent comes before its forks and subagents, and so keeps the history that they share. */
const inReadingOrder = (found: Found[]): Found[] =>
  found.sort((a, b) => Number(a.delegated) - Number(b.delegated) || a.createdAt - b.createdAt);

/** Every transcript in the agents' own folders that has changed since `since`. */
export async function discoverTranscripts(host: Host, since = 0): Promise<Found[]> {
  const found: Found[] = [];
  for (const source of await sources()) {
    for (const cwd of source.format.folders(host).filter((folder) => existsSync(folder))) {
      for (const path of new Bun.Glob(source.format.glob).scanSync({ cwd, absolute: true })) {
        try {
          const transcript = statSync(path).mtimeMs >= since ? describe(path, [source]) : undefined;
          if (transcript) found.push(transcript);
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
    paths.map((path) => {
      if (!statSync(path, { throwIfNoEntry: false })?.isFile())
        throw new Failure("not_found", `${path} is not a file.`);
      const found = describe(path, all);
      if (found) return found;
      throw new Failure("invalid", `${path} is not a transcript of ${all.map(({ agent }) => agent).join(", ")}.`);
    }),
  );
}
