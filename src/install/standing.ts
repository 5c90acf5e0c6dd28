import type { Host } from "../host/host.ts";
import { install } from "./install.ts";
import { editsOn, type Part, readReceipts } from "./receipts.ts";
import { editsFor, type Target } from "./targets.ts";

export interface Standing {
  /** `lost` was installed once, and has since been removed or changed by something else. */
  state: "installed" | "absent" | "lost";
  /** When the files last changed because of us. */
  since?: number;
  error?: string;
  /** The team server that the lost hooks named. */
  server?: string;
}

/** Whether one part of an agent's setup is in place: in its usual files, or in those that the user chose. */
export function standingOf(host: Host, target: Target, part: Part): Standing {
  const receipts = readReceipts(host);
  const recorded = editsOn(receipts).filter((edit) => edit.agent === target.id && edit.part === part);
  const usual = editsFor(host, target, part);
  const placesOf = (edits: typeof usual) =>
    edits.map(({ edit }) => [edit.file, edit.kind === "entry" && edit.path].join());
  const isElsewhere = recorded.length > 0 && !placesOf(recorded).some((place) => placesOf(usual).includes(place));

  const changes = install(host, isElsewhere ? recorded : usual, false);
  const error = changes.find((change) => change.error)?.error;
  if (error || changes.some(({ action }) => action !== "none"))
    return { state: recorded.length > 0 ? "lost" : "absent", error, server: recorded.at(-1)?.server };
  const times = changes.flatMap(({ file }) => receipts.files[file]?.changedAt ?? []);
  return { state: "installed", since: times.length > 0 ? Math.max(...times) : undefined };
}
