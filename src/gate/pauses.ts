// Every pause is kept for good: an agent's transcript still holds what happened during it.

import { dataPath } from "../host/data-dir.ts";
import { Failure } from "../host/failure.ts";
import { fields } from "../host/fields.ts";
import type { Host } from "../host/host.ts";

export interface Pause {
  /** The project's `placeKeys`, or null for everywhere. */
  places: string[] | null;
  from: number;
  /** Null while it lasts. */
  to: number | null;
}

function isPause(value: unknown): value is Pause {
  const { places, from, to } = fields(value);
  return (
    (places === null || Array.isArray(places)) && typeof from === "number" && (to === null || typeof to === "number")
  );
}

/** A file that cannot be read stops capture, since it may hold a pause. */
export async function readPauses(path: string): Promise<Pause[]> {
  const file = Bun.file(path);
  if (!(await file.exists())) return [];
  const pauses: unknown = await file.json().catch(() => undefined);
  if (Array.isArray(pauses) && pauses.every(isPause)) return pauses;
  throw new Failure(
    "invalid",
    `${path} is damaged, so nothing is captured. Restore it, or delete it to end all pauses.`,
  );
}

export async function writePauses(host: Host, pauses: Pause[]): Promise<void> {
  const { replaceFile } = await import("../host/replace-file.ts");
  replaceFile(dataPath(host, "pauses"), JSON.stringify(pauses));
}

export const appliesTo = ({ places }: Pause, keys: string[]): boolean =>
  places === null || places.some((key) => keys.includes(key));
