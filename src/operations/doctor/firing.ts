// Hooks can be installed and still never run. The proof is what they stored, set against the agents' own transcripts.
import { discoverTranscripts } from "../../capture/discover.ts";
import { ago, plural } from "../../events/wording.ts";
import { gateAt } from "../../gate/gate.ts";
import type { Target } from "../../install/targets.ts";
import { RANK } from "../../store/append.ts";
import type { Store } from "../../store/store.ts";
import type { Context } from "../context.ts";
import { type Finding, note, ok, problem } from "./finding.ts";

const LATEST_SESSIONS_CHECKED = 100;

const latestSessions = ({ db, origin }: Store, agent: string) =>
  db
    .selectFrom("sessions")
    .select("id")
    .where("agent", "=", agent)
    .where("origin", "=", origin)
    .orderBy("started_at", "desc")
    .limit(LATEST_SESSIONS_CHECKED);

/** When each of the agent's latest sessions was last heard from by a hook, with its transcripts. */
const heardByHook = (store: Store, agent: string) =>
  store.db
    .selectFrom("events")
    .leftJoin("transcripts", "transcripts.session_id", "events.session_id")
    .select(({ fn }) => ["path", fn.max("at").as("at")])
    .where("events.session_id", "in", latestSessions(store, agent))
    .where((where) => where("rank", "=", RANK.hook).or("twin", "is not", null))
    .groupBy("path")
    .execute();

export async function checkFiring(
  { host, store }: Context,
  { id, title }: Target,
  installedAt: number | undefined,
): Promise<Finding> {
  const heard = await heardByHook(store, id);
  const lastHeardAt = Math.max(0, ...heard.map(({ at }) => at));
  const since = Math.max(lastHeardAt, installedAt ?? 0) || Date.now();

  let missed = 0;
  for (const { agent, path, cwd, delegated, createdAt } of await discoverTranscripts(host, { since })) {
    if (agent !== id || delegated || createdAt <= since || !cwd || heard.some((row) => row.path === path)) continue;
    if ((await gateAt(host, cwd).catch(() => undefined))?.isOpen) missed++;
  }
  if (missed > 0) {
    const message = `The hooks are not firing: ${plural(missed, "session")} since ${new Date(since).toLocaleString()} ran without them.`;
    return problem(
      title,
      message,
      `Check that ${title} has hooks turned on and start a session. \`ai-memory import --all\` recovers the missed ones.`,
    );
  }
  return lastHeardAt > 0
    ? ok(title, `A hook last fired ${ago(lastHeardAt, Date.now())}.`)
    : note(title, "No hook has fired yet.", `Start ${title} and send a prompt.`);
}

export async function checkTranscripts({ store }: Context, { id, title }: Target): Promise<Finding[]> {
  const unknown = await store.db
    .selectFrom("transcripts")
    .select("path")
    .where("recognised", "=", 0)
    .where("session_id", "in", latestSessions(store, id))
    .execute();
  if (!unknown[0]) return [];
  const message = `The format of ${plural(unknown.length, "transcript")} is unknown, such as ${unknown[0].path}. Briefs are made from the hooks alone.`;
  return [problem(title, message, "Upgrade to the latest version, then: ai-memory import --all")];
}
