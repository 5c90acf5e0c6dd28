// Receiving a brief is not continuing it. A session joins a thread by naming no new task, or by working on its files.
import { onlyContinues } from "../brief/request.ts";
import { hasNoWords, saysOnly, without } from "../brief/words.ts";
import { filesOf, sessionById } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";
import type { Session } from "../store/tables.ts";
import { byPrecedence, recentThreads, type Thread } from "./threads.ts";

/** Most tasks touch these, so sharing them shows nothing. */
const COMMON_FILE =
  /(?:^|\/)(?:README|CHANGELOG|package(?:-lock)?\.json|[\w-]+\.lock|pnpm-lock|go\.(?:mod|sum)|Cargo\.toml|pyproject\.toml|\.gitignore)[^/]*$/i;

const TAKEOVER_MAX_CHARS = 80;

/** "Continue", "yes", "Claude ran out, take over", "fix the failing test", or "continue, and also…". */
function namesNoNewTask(prompt: string): boolean {
  const [opening = ""] = prompt.split(/[,.;:!\n、。，]| and | but |\[/);
  if (onlyContinues(opening) || saysOnly("assent", prompt)) return true;
  if (prompt.length > TAKEOVER_MAX_CHARS) return onlyContinues(prompt);
  const lastClause =
    prompt
      .replace(/[.!。！]+$/, "")
      .split(/[,.;、。，]|ので/)
      .at(-1) ?? "";
  return onlyContinues(lastClause) || hasNoWords(without("padding", without("proceed", without("atHand", prompt))));
}

function sharesFiles(thread: Thread, files: string[]): boolean {
  const theirs = new Set(thread.sessions.flatMap(filesOf));
  const telling = files.filter((file) => !COMMON_FILE.test(file));
  const shared = telling.filter((file) => theirs.has(file)).length;
  return shared > 0 && shared * 2 >= Math.min(telling.length, theirs.size);
}

/** The thread that a session belongs to, given its prompts and the files that it changed. */
export async function threadFor(store: Store, session: Session, prompts: string[], files: string[]): Promise<string> {
  // Others may have joined it there since, so a session never leaves a thread.
  if (session.thread_id !== session.id) return session.thread_id;
  // Its own machine decides, and says so.
  if (session.origin !== store.origin) return session.id;
  const parent = session.forked_from ? await sessionById(store, session.forked_from) : undefined;
  if (parent) return parent.thread_id;
  const continues = prompts[0] !== undefined && namesNoNewTask(prompts[0]);
  if (!continues && files.length === 0) return session.id;

  const received = await store.db
    .selectFrom("claims")
    .select("source_id")
    .where("receiver_id", "=", session.id)
    .execute();
  const earlier = (await recentThreads(store, session.project_id, session.worktree, session.id)).filter(
    (thread) => thread.id !== session.id && thread.sessions.some(({ started_at }) => started_at <= session.started_at),
  );
  const offered = byPrecedence(
    earlier.filter((thread) => thread.sessions.some(({ id }) => received.some(({ source_id }) => source_id === id))),
  );
  const joined =
    offered.find((thread) => sharesFiles(thread, files)) ??
    (continues ? (offered[0] ?? byPrecedence(earlier)[0]) : undefined);
  if (joined)
    await store.db.updateTable("sessions").set({ thread_id: joined.id }).where("thread_id", "=", session.id).execute();
  return joined?.id ?? session.id;
}
