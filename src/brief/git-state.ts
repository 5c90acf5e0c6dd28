// What the session did in git, and how the working tree stands now.
import { clip } from "../events/clip.ts";
import type { EventOf, Recorded } from "../events/event.ts";
import { listed, plural } from "../events/wording.ts";
import type { Commit, Lacking, WorkingTree } from "../projects/working-tree.ts";

export const COMMITS_SHOWN = 3;
const UNCOMMITTED_SHOWN = 8;
const BRANCH_KNOWN_PROMPTS = 5;
const SUBJECT_MAX_BYTES = 80;

/** Read from what git and gh printed, since a session may have run on another machine or branch. */
export interface GitRecord {
  branch?: string;
  /** The one before it, when files had been changed by the time of the switch. */
  leftBranch?: string;
  commits: Pick<Commit, "hash" | "subject">[];
  /** When a file was last changed. */
  editedAt?: number;
  /** A later command that may have made a commit of its own, which it did not name. */
  movedBy?: string;
  /** Whether a push followed the last commit. */
  isPushed: boolean;
  /** A release script followed it, and those often push. */
  mayBePushed?: boolean;
  /** The commit or the tag that the last push named. */
  pushed?: string;
  /** Whether a rebase followed any commit. */
  isRebased?: boolean;
  pullRequest?: string;
  /** The number of the last pull request that it reviewed, answered or changed. */
  discussed?: string;
}

const BRANCH = /^On branch (\S+)/m;
const SWITCHED = /^Switched to (?:a new )?branch '(.+)'/gm;
const SHORT_STATUS = /^## (?!HEAD )(\S+?)(?:\.\.\.|$)/m;
const COMMITTED = /^\[(\S+)(?: [^\]]{1,20})? ([0-9a-f]{7,40})\] (.*)/gm;
const MOVES_HEAD = /\bgit (?:commit|merge|cherry-pick|revert)(?![\w-]| --(?:abort|no-commit|dry-run))/;
const MESSAGE = /\bgit commit [^"'|&;]*m (["'])(?!\$)([^\n`]+?)(?:\1|\n)/;
const RELEASES = /\b(?:(?:run|rake|make|just|task|cargo|npm|pnpm|yarn|lerna) |\w\/)(?:release|publish|deploy)(?![\w/])/;
const PUSHED = /^\+? ?[0-9a-f]{7,40}\.\.\.?([0-9a-f]{7,40}) |^\* \[new tag\] +(\S+)/m;

/** The commits that git said it had made. */
export const commitsIn = (output: string): (GitRecord["commits"][number] & { branch: string })[] =>
  [...output.matchAll(COMMITTED)].map(([, branch = "", hash = "", subject = ""]) => ({ branch, hash, subject }));

/** The command that may have made a commit, with its message where the line has one. */
function moverIn({ command, exit, output }: EventOf<"command">): string | undefined {
  if (exit !== 0 || /up.to.date|nothing to commit/i.test(output)) return undefined;
  const mover = MOVES_HEAD.exec(command)?.[0];
  const message = mover === "git commit" && MESSAGE.exec(command)?.[2];
  return message ? `git commit -m "${clip(message, SUBJECT_MAX_BYTES)}"` : mover;
}

export function gitRecordOf(events: readonly Recorded[]): GitRecord {
  const record: GitRecord = { commits: [], isPushed: false };
  let promptsSinceSeen = 0;
  const see = (branch: string | undefined): void => {
    if (!branch) return;
    if (record.editedAt !== undefined && record.branch && record.branch !== branch) record.leftBranch = record.branch;
    record.branch = branch;
    promptsSinceSeen = 0;
  };
  for (const event of events) {
    if (event.kind === "prompt") promptsSinceSeen++;
    if (event.kind === "edit") record.editedAt = event.at;
    if (event.kind !== "command") continue;
    const { command, exit, output } = event;
    if (RELEASES.test(command)) record.mayBePushed = true;
    if (!/\b(?:git|gh|glab) /.test(command)) continue;
    const asked = exit === 0 && /^git (?:branch --show-current|rev-parse --abbrev-ref HEAD)$/.test(command);
    // A pull request's text has headings that look like a short status.
    const status = command.includes("git status") ? SHORT_STATUS.exec(output)?.[1] : undefined;
    see(asked ? output : (BRANCH.exec(output)?.[1] ?? status));
    const switched = [...output.matchAll(SWITCHED)].at(-1);
    const movedBy = moverIn(event);
    if (movedBy) Object.assign(record, { movedBy, isPushed: false });
    for (const { branch, hash, subject } of commitsIn(output)) {
      if (command.includes("--amend")) record.commits.pop();
      record.commits.push({ hash, subject });
      Object.assign(record, { movedBy: undefined, isPushed: false, mayBePushed: undefined });
      if (branch !== "detached") see(branch);
    }
    // A line may commit on one branch and end on another.
    if (switched && !commitsIn(output.slice(switched.index))[0]) see(switched[1]);
    if (
      record.commits.length > 0 &&
      /\bgit (?:rebase (?!--abort)|pull .*--rebase)/.test(command) &&
      !output.includes("CONFLICT")
    )
      record.isRebased = true;
    if (exit === 0 && /\bgit push\b/.test(command) && !/rejected|fatal:|error:/.test(output))
      Object.assign(record, { isPushed: true, pushed: PUSHED.exec(output)?.slice(1).find(Boolean) });
    // It moves to the base branch, which it does not name.
    if (exit === 0 && /\bpr merge\b[^|&;]* (?:-d|--delete-branch)\b/.test(command))
      record.branch = record.leftBranch = undefined;
    record.discussed =
      /\bpr (?:checkout|checks|edit|review|merge) (\d+)|\/pulls\/(\d+)/.exec(command)?.slice(1).find(Boolean) ??
      record.discussed;
    if (/\b(?:pr|mr) create\b/.test(command)) {
      record.pullRequest = /https:\/\/\S+\/(?:pull|merge_requests)\/\d+/.exec(output)?.[0] ?? record.pullRequest;
    }
  }
  // People switch branches in their own terminals.
  return record.commits.length > 0 || promptsSinceSeen <= BRANCH_KNOWN_PROMPTS
    ? record
    : { ...record, branch: undefined, leftBranch: undefined };
}

const named = ({ hash, subject }: GitRecord["commits"][number]): string =>
  `${hash} "${clip(subject, SUBJECT_MAX_BYTES)}"`;

function treeLines(
  { branch, commits, uncommitted, deleted, conflicted, underWay, stashedAt = 0, switches }: WorkingTree,
  workedAt: number,
  editedAt = Number.POSITIVE_INFINITY,
): string[] {
  const head = commits[0] ? `last commit ${named(commits[0])}` : "no commits";
  const changes =
    uncommitted.length > 0
      ? `Uncommitted: ${listed(uncommitted, UNCOMMITTED_SHOWN, (path) => clip(path, 120) + (deleted.includes(path) ? " (deleted)" : ""))}`
      : "Nothing uncommitted.";
  // Git keeps whole seconds.
  const since = commits.filter(({ at }) => at > workedAt - (workedAt % 1000));
  const left = switches.find(({ at }) => at > editedAt)?.from;
  return [
    `Git now: ${branch ? `branch \`${branch}\`` : "detached HEAD"}, ${head}. ${changes}`,
    ...(underWay ? [`A ${underWay} is under way and not finished.`] : []),
    ...(conflicted.length > 0
      ? [`In conflict: ${listed(conflicted, UNCOMMITTED_SHOWN, (path) => clip(path, 120))}`]
      : []),
    ...(stashedAt >= editedAt - (editedAt % 1000)
      ? ["Since the last edit, changes have been stashed: see `git stash list`."]
      : []),
    ...(left && left !== branch
      ? [`Since the last edit, the checkout has moved away from \`${clip(left, SUBJECT_MAX_BYTES)}\`.`]
      : []),
    ...(since.length > 0 ? [`Committed since the session stopped: ${listed(since, COMMITS_SHOWN, named)}`] : []),
  ];
}

export function gitLines(record: GitRecord, tree: WorkingTree | undefined, workedAt: number): string[] {
  const { branch, leftBranch, commits, movedBy, isRebased, isPushed, pushed, pullRequest, discussed } = record;
  const did = [
    branch &&
      branch !== tree?.branch &&
      `${commits.length > 0 ? "was last on" : "at one point saw"} branch \`${branch}\``,
    leftBranch && leftBranch !== branch && `was on \`${leftBranch}\` earlier`,
    commits.length > 0 &&
      `committed${commits.length > 1 ? ", latest first," : ""} ${listed(commits.toReversed(), COMMITS_SHOWN, named)}`,
    movedBy && `${commits.length > 0 ? "then " : ""}ran \`${movedBy}\``,
    isRebased && "rebased, so some hashes may have changed",
    isPushed
      ? `pushed ${pushed ?? ""}`.trim()
      : commits.length > 0 && !record.mayBePushed && "did not itself push the latest commit",
    pullRequest ? `opened ${pullRequest}` : discussed && `dealt with PR #${discussed}`,
  ].filter(Boolean);
  return [
    ...(tree ? treeLines(tree, workedAt, record.editedAt) : []),
    ...(did.length > 0 ? [`The session ${did.join("; ")}`] : []),
  ];
}

/** For work that was done on another machine: what of it this checkout does not have. */
export function missingLines({ commits, isPushed }: GitRecord, changed: string[], lacking: Lacking): string[] {
  const absent = commits.filter(({ hash }) => lacking.commits.includes(hash)).toReversed();
  const parts = [
    absent.length > 0 &&
      `${plural(absent.length, "commit")}, ${listed(absent, COMMITS_SHOWN, named)} (${isPushed ? "pushed, so pull" : "no push on record"})`,
    lacking.files.length > 0 &&
      `${plural(lacking.files.length, "file")}, ${listed(lacking.files, UNCOMMITTED_SHOWN, (path) => clip(path, 120))}`,
  ].filter(Boolean);
  const mayDiffer = changed.length > lacking.files.length && (absent.length > 0 || !isPushed);
  return [
    ...(parts.length > 0 ? [`Missing on this machine: ${parts.join("; ")}`] : []),
    ...(mayDiffer ? ["Its edits were made on another machine. Check that they are here before building on them."] : []),
  ];
}
