// A hook never harms its agent: whatever happens, it prints what that agent expects and exits 0 in time.

import type { Agent, HookAdapter, Injection } from "../agents/agent.ts";
import { claudeDialect } from "../agents/dialect.ts";
import { type Moment, momentNamed } from "../agents/moments.ts";
import { agentNamed } from "../agents/table.ts";
import { spool } from "../capture/spool.ts";
import { idOf } from "../events/ids.ts";
import { gateAt } from "../gate/gate.ts";
import { isUpToDate, tellWatchers } from "../handoff/windows.ts";
import { foldInBackground } from "../host/background.ts";
import { refuseForeignDataDir } from "../host/data-dir.ts";
import { messageOf } from "../host/failure.ts";
import { text } from "../host/fields.ts";
import { currentHost, type Host } from "../host/host.ts";
import { allowCompiling } from "../host/jit.ts";
import { serverAddress } from "../host/server-address.ts";
import type { HookArguments } from "./arguments.ts";
import { guestCalling, hasOwnHooks } from "./guests.ts";
import { isAttended } from "./launch.ts";
import { readPayload } from "./payload.ts";

const DEADLINE_MS = 1800;
const VENDOR_ID_MAX_CHARS = 200;
const TURN_ENDS: readonly Moment[] = ["stop", "stop-failure", "interrupt", "session-end"];

interface Hook {
  agent: Agent["id"];
  adapter: HookAdapter;
  moment: Moment;
  server?: string;
}

/** Records what the call says, and returns what to inject. `hook.moment` is settled here if only the payload names it. */
async function handle(host: Host, hook: Hook, isNamed: boolean): Promise<Injection> {
  const payload = await readPayload();
  if (!isNamed) hook.moment = momentNamed(text(payload.hook_event_name));
  const guest = guestCalling(hook.agent, payload, host.env);
  if (guest) {
    Object.assign(hook, { agent: guest.id, adapter: guest.hooks });
    if (await hasOwnHooks(host, guest)) return {};
  }
  const { agent, adapter, moment } = hook;
  const report = adapter.read(moment, payload, host.env);
  const gate = await gateAt(host, report.cwd ?? host.cwd);
  if (!gate.isOpen) return {};
  if (gate.pauses.some(({ to }) => to === null)) {
    return moment === "session-start" ? { notice: "ai-memory: capture is paused. `ai-memory resume` ends that." } : {};
  }

  const sightings = report.sightings.flatMap(({ event: told, callId }) => {
    // A summary may retell a pause. Only the transcript shows whether the session is that old, and it supersedes this.
    const seen = told.kind === "compaction" && gate.pauses.length > 0 ? { ...told, text: "" } : told;
    const event = report.delegated && seen.kind === "start" ? undefined : gate.admit(seen);
    return event ? [{ event, callId }] : [];
  });
  if (sightings.length === 0) return {};

  const at = Date.now();
  // Without an id, a start is a new session, and the rest of a day's calls in one directory are another.
  const unnamed = () => `unnamed-${idOf(gate.cwd, moment === "session-start" ? at : new Date(at).toDateString())}`;
  const vendorId = report.sessionId?.slice(0, VENDOR_ID_MAX_CHARS) ?? unnamed();
  const { transcript } = report;
  const isUnattended = (moment === "session-start" || moment === "user-prompt-submit") && adapter.isUnattended;
  const attended = isUnattended ? await isAttended(isUnattended) : report.attended;
  const { cwd, place } = gate;
  const record = {
    agent,
    vendorId,
    cwd,
    place,
    attended,
    at,
    transcript,
    server: hook.server,
    sightings,
    unfinished: moment === "pre-tool-use",
  };
  const unspooled = await spool(host, record).catch((error: unknown) => {
    // The brief can still be read from a disk that is full or read-only.
    if (moment === "session-start" && adapter.injectsAt.includes(moment)) return { record, error };
    throw error;
  });

  const sessionId = idOf(agent, vendorId);
  if (!unspooled) await tellWatchers(host, sessionId);
  if (TURN_ENDS.includes(moment)) foldInBackground(host);
  if (report.delegated || !adapter.injectsAt.includes(moment)) return {};
  const failure = sightings.find(({ event }) => event.kind === "command" && event.exit)?.event;
  if (failure?.kind === "command")
    return (await import("../operations/recall.ts")).recall(host, place, sessionId, failure.output);
  const isDue =
    moment === "session-start" || (moment === "user-prompt-submit" && !(await isUpToDate(host, place, sessionId)));
  if (!isDue) return {};
  allowCompiling();
  const { greet } = await import("../operations/greet.ts");
  return greet(host, {
    sessionId,
    place,
    at,
    events: sightings.map(({ event }) => event),
    startsAtPrompt: !adapter.injectsAt.includes("session-start"),
    unspooled: unspooled || undefined,
  });
}

export async function runHook(args: HookArguments): Promise<never> {
  const host = currentHost(args.dataDir);
  const agent = agentNamed(args.agent ?? "claude-code");
  const hook = {
    agent: agent?.id ?? "other",
    adapter: agent?.hooks ?? claudeDialect({}),
    moment: momentNamed(args.event ?? ""),
    server: args.serverUrl && serverAddress(args.serverUrl),
  };
  if (args.serverUrl && !hook.server) console.error("ai-memory hook warning: --server-url is not an http(s) address.");
  let mayLog = false;

  function finish(injection: Injection): never {
    const answer = hook.adapter.answer(hook.moment, injection);
    if (answer) console.log(answer);
    process.exit(0);
  }

  async function fail(cause: string): Promise<never> {
    const { describeProblem, logProblem, withAdvice } = await import("../host/problems.ts");
    const message = describeProblem(`The ${hook.moment} hook of ${hook.agent} failed: ${cause}`);
    console.error(`ai-memory hook warning: ${message}`);
    if (mayLog) logProblem(host, message);
    // Bad input is the caller's to see. Anything else at a session's start is the user's.
    const isForUser = hook.moment === "session-start" && !cause.startsWith("its input");
    return finish(isForUser ? { notice: `ai-memory: ${withAdvice(message)}` } : {});
  }

  setTimeout(() => fail(`it took more than ${DEADLINE_MS} ms.`), DEADLINE_MS);
  try {
    await refuseForeignDataDir(host);
    mayLog = true;
    return finish(await handle(host, hook, args.event !== undefined));
  } catch (error) {
    return fail(messageOf(error));
  }
}
