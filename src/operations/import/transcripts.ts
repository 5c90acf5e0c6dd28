import { resolve } from "node:path";
import { z } from "zod";
import { describeTranscripts, discoverTranscripts, type Found, type Sought } from "../../capture/discover.ts";
import { readTranscript, skippedLines, type Transcript } from "../../capture/transcripts.ts";
import { keepOutlines } from "../../handoff/outlines.ts";
import { markAllBehind } from "../../handoff/windows.ts";
import { messageOf } from "../../host/failure.ts";
import { locate, type Place } from "../../projects/locate.ts";
import { findWorkplace } from "../../projects/registry.ts";
import type { Context } from "../context.ts";
import { flag, operation } from "../operation.ts";
import { refresh } from "../refresh.ts";
import { settle } from "../settle.ts";
import { type BroughtOver, importOriginal } from "./original.ts";

export interface Imported {
  transcripts: number;
  events: number;
  unreadable: string[];
  skipped: { path: string; lines: number }[];
}

/** The transcripts of sessions that ran in the current directory's project, in any of its worktrees or former places. */
export async function discoverHere({ host, store }: Context, sought?: Sought): Promise<Found[]> {
  const identityOf = async (place: Place) =>
    (await findWorkplace(store, host, place))?.project.id ?? (place.fingerprint || place.path);
  const here = await identityOf((await locate(host, host.cwd)).place);
  const found = await discoverTranscripts(host, sought);
  const ours = new Set<string | undefined>();
  for (const cwd of new Set(found.flatMap((transcript) => transcript.cwd || []))) {
    // Another project's broken marker is not this one's concern.
    const location = await locate(host, cwd).catch(() => undefined);
    if (location && (await identityOf(location.place)) === here) ours.add(cwd);
  }
  return found.filter(({ cwd }) => ours.has(cwd));
}

export async function readAll(context: Context, found: Transcript[]): Promise<Imported> {
  const { host, store } = context;
  const result: Imported = { transcripts: found.length, events: 0, unreadable: [], skipped: [] };
  for (const [index, transcript] of found.entries()) {
    context.progress?.(`Reading ${index + 1} of ${found.length}: ${transcript.path}`);
    try {
      result.events += await readTranscript(store, host, transcript);
      const lines = await skippedLines(store, transcript.path);
      if (lines > 0) result.skipped.push({ path: transcript.path, lines });
    } catch (error) {
      result.unreadable.push(`${transcript.path}: ${messageOf(error)}`);
    }
  }
  if (result.events > 0 && !store.isSnapshot) await markAllBehind(host);
  return result;
}

export const importTranscripts = operation({
  name: "import",
  description: "Read this project's past sessions from the agents' own transcripts",
  input: z.object({
    files: z.array(z.string()).default([]).describe("Read these transcripts instead"),
    all: flag("Read every project's"),
    from_ai_memory: z.string().optional().describe("Instead, bring over this data directory of the Rust ai-memory"),
  }),
  async run(context, { files, all, from_ai_memory }): Promise<Imported | BroughtOver> {
    await refresh(context);
    if (from_ai_memory !== undefined) return importOriginal(context, resolve(context.host.cwd, from_ai_memory));
    const paths = files.map((file) => resolve(context.host.cwd, file));
    const found = await (paths.length > 0
      ? describeTranscripts(paths)
      : all
        ? discoverTranscripts(context.host)
        : discoverHere(context));
    const result = await readAll(context, found);
    await settle(context);
    await keepOutlines(context.store);
    return result;
  },
});
