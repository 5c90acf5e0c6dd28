// `.ai-memory.toml` arrives with a clone, so all it can do is capture less and suggest a name.
import { dirname } from "node:path";
import { Failure } from "../host/failure.ts";
import { asFlag, readToml } from "../host/toml.ts";

export const MARKER_NAME = ".ai-memory.toml";

const PATTERNS_MAX = 128;
const PATTERN_MAX_CHARS = 1024;
const NAME_MAX_CHARS = 100;

export interface Marker {
  folder: string;
  project?: string;
  capture: boolean;
  ignorePaths: string[];
}

/** A link can lead to any file of the user's, and the parser's errors quote what they stumble on. */
function unreadable(path: string, error: unknown): never {
  if (!process.getBuiltinModule("node:fs").lstatSync(path).isSymbolicLink()) throw error;
  throw new Failure("invalid", `${path} is a link to something that is not a small TOML file.`);
}

export async function readMarker(path: string): Promise<Marker> {
  const table = await readToml(path).catch((error: unknown) => unreadable(path, error));
  const invalid = (rule: string) => new Failure("invalid", `In ${path}, ${rule}.`);

  // A slip in one of these names would otherwise record what was meant to be kept out.
  const stray = table.keys().find((key) => /^capture\.(?!(?:enabled|ignore_paths)$)/.test(key));
  if (stray) throw invalid(`${stray} is not a setting. There are capture.enabled and capture.ignore_paths`);

  const capture = asFlag(table.get("capture.enabled") ?? table.get("capture") ?? true);
  if (capture === undefined) throw invalid("capture.enabled must be true or false");

  const project = table.get("project");
  if (project !== undefined && (typeof project !== "string" || project.length > NAME_MAX_CHARS)) {
    throw invalid(`project must be a name of at most ${NAME_MAX_CHARS} characters`);
  }

  const ignorePaths: unknown[] = [table.get("capture.ignore_paths") ?? table.get("ignore_paths") ?? []].flat();
  const isPattern = (value: unknown): value is string => typeof value === "string" && value.length <= PATTERN_MAX_CHARS;
  if (ignorePaths.length > PATTERNS_MAX || !ignorePaths.every(isPattern)) {
    throw invalid(`capture.ignore_paths must list at most ${PATTERNS_MAX} patterns of ${PATTERN_MAX_CHARS} characters`);
  }
  return { folder: dirname(path), project: project?.trim() || undefined, capture, ignorePaths };
}
