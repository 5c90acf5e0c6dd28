// The one gate between an agent's records and anything that we write, whether they come by hook or by transcript.
// This half needs no database, so that a hook can afford it. `store-gate.ts` is the other.

import type { Event } from "../events/event.ts";
import { sanitize } from "../events/sanitize.ts";
import { stepsOf } from "../events/shell.ts";
import { dataPath } from "../host/data-dir.ts";
import type { Host } from "../host/host.ts";
import { locate, type Place } from "../projects/locate.ts";
import type { Marker } from "../projects/marker.ts";
import { canonical, realPath, within } from "../projects/paths.ts";
import { placeKeys } from "./deletion.ts";
import { appliesTo, type Pause, readPauses } from "./pauses.ts";

export interface Gate {
  place: Place;
  cwd: string;
  /** False when nothing at all may be captured here. */
  isOpen: boolean;
  /** Past and present. Whether one covers an event depends on when that happened. */
  pauses: Pause[];
  /** The event as it may be stored, or nothing. */
  admit(event: Event): Event | undefined;
}

/** As in `.gitignore`: a pattern with no slash matches at any depth, and a folder covers all that is in it. */
function ignoreTest({ folder, ignorePaths }: Marker): (path: string) => boolean {
  const globs = ignorePaths.flatMap((written) => {
    const pattern = written
      .trim()
      .toLowerCase()
      .replaceAll("\\", "/")
      .replace(/\/(?:\*\*)?$/, "");
    const rooted = pattern.includes("/") ? pattern.replace(/^\.?\//, "") : `**/${pattern}`;
    return [rooted, `${rooted}/**`].map((glob) => new Bun.Glob(glob));
  });
  return (path) => {
    const inner = (within(folder, path) ?? path.replaceAll("\\", "/").replace(/^\//, "")).toLowerCase();
    return globs.some((glob) => glob.match(inner));
  };
}

export async function gateAt(host: Host, directory: string): Promise<Gate> {
  const { place, markers } = await locate(host, directory);
  const cwd = canonical(directory, host.cwd);
  const isOpen = markers.every((marker) => marker.capture);
  const everywhere = await readPauses(dataPath(host, "pauses"));
  const pauses = everywhere.filter((pause) => appliesTo(pause, placeKeys(place)));
  const tests = markers.filter((marker) => marker.ignorePaths.length > 0).map(ignoreTest);
  const isIgnored = (path: string): boolean => path !== "" && tests.some((test) => test(absolute(path)));
  const relative = (path: string): string => within(place.root, absolute(path)) ?? absolute(path);

  /** A path that seems to lie outside the project may lead into it through a link. */
  function absolute(path: string): string {
    const spelled = canonical(path, cwd);
    const real = within(place.root, spelled) === undefined ? realPath(spelled) : spelled;
    return within(place.root, real) === undefined ? spelled : real;
  }

  function withoutIgnored(event: Event): Event | undefined {
    switch (event.kind) {
      case "edit":
        return { ...event, paths: event.paths.filter((path) => !isIgnored(path)).map(relative) };
      case "tool":
        if (isIgnored(event.target)) return undefined;
        return [place.root, cwd].some((folder) => event.target.startsWith(folder))
          ? { ...event, target: relative(event.target) }
          : event;
      case "command": {
        const words = tests.length > 0 ? stepsOf(event.command).flatMap((step) => step.words) : [];
        return words.some((word) => isIgnored(word.replace(/^(?:\d?[<>]+|-{0,2}[\w-]+=)?["']?@?/, "")))
          ? undefined
          : event;
      }
      default:
        return event;
    }
  }

  return {
    place,
    cwd,
    isOpen,
    pauses,
    admit(event) {
      const allowed = isOpen ? withoutIgnored(event) : undefined;
      return allowed && sanitize(allowed);
    },
  };
}
