import { z } from "zod";
import { placeKeys } from "../../gate/deletion.ts";
import { appliesTo, type Pause, readPauses, writePauses } from "../../gate/pauses.ts";
import { scopeOf } from "../../gate/scope.ts";
import { dataPath } from "../../host/data-dir.ts";
import { locate } from "../../projects/locate.ts";
import { write } from "../../store/store.ts";
import { type Context, findProject } from "../context.ts";
import { flag, operation, scope } from "../operation.ts";

const input = z.object({ ...scope, all: flag("Every project") });

export interface Capture {
  /** A project's name or directory, or null for all of them. */
  project: string | null;
  paused: boolean;
}

/** Changes the pauses under the store's lock, which keeps two commands from overwriting each other. */
async function changePauses(
  context: Context,
  { project: name, all }: z.output<typeof input>,
  change: (pauses: Pause[], places: string[] | null) => Pause[],
): Promise<Capture> {
  const { host, store } = context;
  const project = all ? undefined : await findProject(context, name);
  const here = all || name !== undefined ? undefined : (await locate(host, host.cwd)).place;
  const known = project ? (await scopeOf(store, project.id)).places : [];
  const places = all ? null : [...new Set([...known, ...(here ? placeKeys(here) : [])])];
  return write(store, async () => {
    const pauses = change(await readPauses(dataPath(host, "pauses")), places);
    await writePauses(host, pauses);
    const paused = pauses.some((pause) => pause.to === null && appliesTo(pause, places ?? []));
    return { project: project?.name ?? here?.root ?? null, paused };
  });
}

export const pause = operation({
  name: "pause",
  description: "Stop capturing. What happens until `resume` is never read, not even from transcripts",
  input,
  run: (context, wanted) =>
    changePauses(context, wanted, (pauses, places) => [...pauses, { places, from: Date.now(), to: null }]),
});

export const resume = operation({
  name: "resume",
  description: "Capture again after `pause`",
  input,
  run: (context, wanted) =>
    changePauses(context, wanted, (pauses, places) =>
      pauses.map((open) => {
        const isMeant = places === null || (open.places !== null && appliesTo(open, places));
        return open.to === null && isMeant ? { ...open, to: Date.now() } : open;
      }),
    ),
});
