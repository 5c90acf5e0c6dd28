import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { git } from "../host/git.ts";
import type { Host } from "../host/host.ts";
import { gitConfigOf } from "./git-config.ts";
import type { Place } from "./locate.ts";
import { within } from "./paths.ts";

const COMMITS_READ = 20;
const COMMITS_SOUGHT = 8;
const REFLOG_READ_BYTES = 8192;

export interface Commit {
  hash: string;
  subject: string;
  at: number;
}

/** A checkout of another commit. */
interface Switch {
  from: string;
  at: number;
}

export interface Lacking {
  commits: string[];
  files: string[];
}

export interface WorkingTree {
  /** Absent when HEAD is detached. */
  branch?: string;
  /** Newest first. */
  commits: Commit[];
  uncommitted: string[];
  /** Those of them that are gone from the disk, and those that have conflicts. */
  deleted: string[];
  conflicted: string[];
  /** A rebase, merge, cherry-pick or revert that is not finished. */
  underWay?: string;
  /** When something was last stashed. */
  stashedAt?: number;
  /** The latest, oldest first. */
  switches: Switch[];
  /** Which of another machine's commits and files are not checked out here. */
  lacks(commits: Pick<Commit, "hash">[], files: string[]): Promise<Lacking>;
}

async function lacking(host: Host, root: string, commits: Pick<Commit, "hash">[], files: string[]): Promise<Lacking> {
  const hashes = commits.slice(-COMMITS_SOUGHT).map(({ hash }) => hash);
  const found = await Promise.all(hashes.map((hash) => git(host, root, ["merge-base", "--is-ancestor", hash, "HEAD"])));
  const inside = files.filter((file) => !isAbsolute(file) && within(root, join(root, file)));
  return {
    commits: hashes.filter((_, place) => found[place] === undefined),
    files: inside.filter((file) => !existsSync(join(root, file))),
  };
}

/** `git status` runs the clean filters of files that look changed, and a repository can define its own. */
async function filterOverrides(host: Host, root: string, gitDir: string): Promise<string[]> {
  if (!/filter|include|worktreeconfig/i.test(gitConfigOf(gitDir))) return [];
  const listing = await git(host, root, ["config", "--show-scope", "--name-only", "--get-regexp", "^filter\\."]);
  return [...(listing ?? "").matchAll(/^(?:local|worktree)\t(filter\..+)\.\w+$/gm)].flatMap(([, filter]) => [
    `${filter}.clean=`,
    `${filter}.process=`,
    `${filter}.required=false`,
  ]);
}

/** The file by which git knows that each is not finished. */
const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

/** Reading a log's end spares a git process. */
const endOfLog = (path: string): Promise<string> =>
  Bun.file(path)
    .slice(-REFLOG_READ_BYTES)
    .text()
    .catch(() => "");

function lastStashIn(log: string): number | undefined {
  const seconds = [...log.matchAll(/> (\d+) \S+\t/g)].at(-1)?.[1];
  return seconds ? Number(seconds) * 1000 : undefined;
}

function switchesIn(log: string): Switch[] {
  return [...log.matchAll(/^(\w+) (\w+) .*> (\d+) \S+\tcheckout: moving from (\S+) to /gm)].flatMap(
    ([, before, after, seconds, from = ""]) => (before === after ? [] : { from, at: Number(seconds) * 1000 }),
  );
}

/** The state of the worktree right now, or nothing when git cannot say in time. */
export async function readWorkingTree(host: Host, { root, gitDir, worktree }: Place): Promise<WorkingTree | undefined> {
  if (!gitDir) return undefined;
  const statusArgs = [
    "status",
    "--porcelain",
    "--branch",
    "--no-ahead-behind",
    "--no-renames",
    "--ignore-submodules",
    "-z",
  ];
  const ownDir = join(gitDir, worktree ? `worktrees/${worktree}` : "");
  const [log, status, headLog, stashLog] = await Promise.all([
    git(host, root, ["log", `-${COMMITS_READ}`, "--format=%h %ct %s"]),
    filterOverrides(host, root, gitDir).then((overrides) => git(host, root, statusArgs, overrides)),
    endOfLog(join(ownDir, "logs/HEAD")),
    endOfLog(join(gitDir, "logs/refs/stash")),
  ]);
  if (status === undefined) return undefined;
  const [header = "", ...changes] = status.split("\0").filter(Boolean);
  const pathsWith = (code: RegExp): string[] => changes.flatMap((change) => (code.test(change) ? change.slice(3) : []));
  return {
    branch: /^## (?:No commits yet on )?(?!HEAD )(\S+?)(?:\.\.\.|$)/.exec(header)?.[1],
    commits: [...(log ?? "").matchAll(/^(\w+) (\d+) (.*)$/gm)].map(([, hash = "", seconds, subject = ""]) => ({
      hash,
      subject,
      at: Number(seconds) * 1000,
    })),
    switches: switchesIn(headLog),
    stashedAt: lastStashIn(stashLog),
    underWay: Object.entries(OPERATIONS).find(([file]) => existsSync(join(ownDir, file)))?.[1],
    lacks: (commits, files) => lacking(host, root, commits, files),
    uncommitted: pathsWith(/^/),
    deleted: pathsWith(/^(?:D |[^DU]D)/),
    conflicted: pathsWith(/^(?:U.|.U|AA|DD)/),
  };
}
