// Hooks and background folds have nobody to tell. What goes wrong there is kept for `status` and the next session start.

import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { clip, oneLine } from "../events/clip.ts";
import { redact } from "../events/redact.ts";
import { DAY_MS } from "../events/wording.ts";
import { dataPath } from "./data-dir.ts";
import type { Host } from "./host.ts";

const LOG_MAX_BYTES = 256 * 1024;
const MESSAGE_MAX_BYTES = 500;
const RECENT_MS = 7 * DAY_MS;
/** Begins a line that withdraws earlier ones. The log is only appended to, so no other process's line is lost. */
const RESOLVED = "Resolved: ";

export interface Problem {
  at: number;
  message: string;
  count: number;
}

export const describeProblem = (message: string): string => clip(oneLine(redact(message)), MESSAGE_MAX_BYTES);

export const withAdvice = (message: string): string =>
  message.includes("Run `ai-memory ") ? message : `${message.replace(/\.$/, "")}. Run \`ai-memory doctor\`.`;

/** Never throws: a full or read-only disk is often the very problem being reported. */
export function logProblem(host: Host, message: string): void {
  const log = dataPath(host, "problems");
  try {
    mkdirSync(host.dataDir, { recursive: true });
    if (existsSync(log) && statSync(log).size > LOG_MAX_BYTES) renameSync(log, `${log}.old`);
    appendFileSync(log, `${new Date().toISOString()} ${describeProblem(message)}\n`);
  } catch {}
}

/** Each distinct problem of the last week, newest first. */
export function recentProblems(host: Host, since = Date.now() - RECENT_MS): Problem[] {
  const log = dataPath(host, "problems");
  const problems = new Map<string, Problem>();
  for (const line of existsSync(log) ? readFileSync(log, "utf8").split("\n") : []) {
    const space = line.indexOf(" ");
    const [at, message] = [Date.parse(line.slice(0, space)), line.slice(space + 1)];
    if (message.startsWith(RESOLVED)) {
      const opening = message.slice(RESOLVED.length);
      for (const earlier of problems.keys()) if (earlier.startsWith(opening)) problems.delete(earlier);
    } else if (at > since) problems.set(message, { at, message, count: (problems.get(message)?.count ?? 0) + 1 });
  }
  return [...problems.values()].sort((a, b) => b.at - a.at);
}

/** Stops listing the problems so far that begin with these words. */
export function resolveProblems(host: Host, opening: string): void {
  if (recentProblems(host).some(({ message }) => message.startsWith(opening))) logProblem(host, RESOLVED + opening);
}

/** The problems that the user has not been told about. They count as told from now on. */
export function takeNewProblems(host: Host): Problem[] {
  const seen = dataPath(host, "problemsSeen");
  const problems = recentProblems(host, existsSync(seen) ? Number(readFileSync(seen, "utf8")) : undefined);
  if (problems[0]) writeFileSync(seen, String(problems[0].at));
  return problems;
}
