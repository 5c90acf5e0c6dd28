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

/** Read from the end of HEAD's log, which spares a third git process. */
async function switchesIn(gitDir: string, worktree: string | undefined): Promise<Switch[]> {
  const log = Bun.file(join(gitDir, worktree ? `worktrees/${worktree}` : "", "logs/HEAD"));
  const end = await log
    .slice(-REFLOG_READ_BYTES)
    .text()
    .catch(() => "");
  return [...end.matchAll(/^(\w+) (\w+) .*> (\d+) \S+\tcheckout: moving from (\S+) to /gm)].flatMap(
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
  const [log, status, switches] = await Promise.all([
    git(host, root, ["log", `-${COMMITS_READ}`, "--format=%h %ct %s"]),
    filterOverrides(host, root, gitDir).then((overrides) => git(host, root, statusArgs, overrides)),
    switchesIn(gitDir, worktree),
  ]);
  if (status === undefined) return undefined;
  const [header = "", ...changes] = status.split("\0").filter(Boolean);
  return {
    branch: /^## (?:No commits yet on )?(?!HEAD )(\S+?)(?:\.\.\.|$)/.exec(header)?.[1],
    commits: [...(log ?? "").matchAll(/^(\w+) (\d+) (.*)$/gm)].map(([, hash = "", seconds, subject = ""]) => ({
      hash,
      subject,
      at: Number(seconds) * 1000,
    })),
    switches,
    lacks: (commits, files) => lacking(host, root, commits, files),
    uncommitted: changes.map((change) => change.slice(3)),
  };
}
