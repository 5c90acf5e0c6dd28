// What a session is told when one of its commands fails. Hooks load this only then.
import type { Injection } from "../agents/agent.ts";
import { recallFix, signatureOf } from "../handoff/fixes.ts";
import type { Host } from "../host/host.ts";
import type { Place } from "../projects/locate.ts";
import { findWorkplace } from "../projects/registry.ts";
import { openSqlite } from "../store/sqlite.ts";

const LOCK_WAIT_MS = 100;

export async function recall(host: Host, place: Place, sessionId: string, output: string): Promise<Injection> {
  const signature = signatureOf(output);
  if (!signature) return {};
  try {
    const store = await openSqlite(host, { lockWaitMs: LOCK_WAIT_MS });
    const workplace = await findWorkplace(store, host, place);
    return { context: workplace && (await recallFix(store, workplace.project.id, sessionId, signature)) };
  } catch {
    // The failure is already in the spool, and a hint is not worth a wait. The next fold reports a store that stays shut.
    return {};
  }
}
