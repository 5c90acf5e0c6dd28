// Brings over the data of the Rust ai-memory, whose directory is only read. Doing it again adds only what is new.
import { join } from "node:path";
import { agentNamed } from "../../agents/table.ts";
import { idOf, randomId } from "../../events/ids.ts";
import { type Gate, gateAt } from "../../gate/gate.ts";
import { claim } from "../../handoff/claims.ts";
import { markAllBehind } from "../../handoff/windows.ts";
import { type Original, openOriginal, type Row } from "../../original/database.ts";
import { importPages, pageFilesIn } from "../../original/pages.ts";
import { handedOver, importSession, observed } from "../../original/sessions.ts";
import { registerWorkplace } from "../../projects/registry.ts";
import { GLOBAL } from "../../store/page-tables.ts";
import { sessionById } from "../../store/sessions.ts";
import type { Store } from "../../store/store.ts";
import type { Context } from "../context.ts";
import { refresh } from "../refresh.ts";
import { settle } from "../settle.ts";

/** What was not here before. A session counts if it gained any event. */
export interface BroughtOver {
  sessions: number;
  handoffs: number;
  pages: number;
  unreadable: string[];
}

type SessionRow = Pick<Row<"sessions">, "id" | "project_id" | "agent_kind" | "cwd">;

async function tally({ db }: Store, sessionId: string): Promise<{ events: number; handoffs: number }> {
  const events = await db.selectFrom("events").select("kind").where("session_id", "=", sessionId).execute();
  return { events: events.length, handoffs: events.filter(({ kind }) => kind === "handover").length };
}

/** The original goes by folder names. Each session is placed by its own directory, so two `api`s come apart again. */
async function importProject(context: Context, original: Original, project: Row<"projects">, wiki: string) {
  const { host, store } = context;
  const handoffs = original.openHandoffs.filter(({ project_id }) => project_id === project.id);
  const known = original.sessions.filter(({ project_id }) => project_id === project.id);
  const own = Map.groupBy(
    handoffs,
    (handoff) => known.find(({ id }) => id === handoff.from_session_id)?.id ?? handoff.id,
  );
  const alone = handoffs
    .filter(({ id }) => own.has(id))
    .map((handoff) => ({ ...handoff, agent_kind: handoff.from_agent }));
  const sessions: SessionRow[] = [...known, ...alone];

  const directory = project.repo_path || sessions.findLast(({ cwd }) => cwd)?.cwd;
  const nowhere = { root: wiki, path: wiki, fingerprint: "", name: project.name };
  const home: Gate = directory ? await gateAt(host, directory) : { ...(await gateAt(host, wiki)), place: nowhere };
  const result = { sessions: 0, handoffs: 0 };
  const ids = new Map<string, string>();
  for (const session of sessions) {
    const id = idOf(agentNamed(session.agent_kind)?.id ?? "other", session.id);
    const isNew = !(await sessionById(store, id));
    const before = await tally(store, id);
    const open = own.get(session.id) ?? [];
    const happenings = [...original.observationsOf(session.id).map(observed), ...open.map(handedOver)];
    ids.set(session.id, id);
    if (!(await importSession(context, session.cwd ? await gateAt(host, session.cwd) : home, session, happenings)))
      continue;
    const after = await tally(store, id);
    if (after.events > before.events) result.sessions++;
    result.handoffs += after.handoffs - before.handoffs;
    if (!isNew || open.length > 0) continue;
    // The original has handed it over already.
    await refresh(context);
    const digested = await sessionById(store, id);
    if (digested) await claim(store, [digested], randomId(), Date.now());
  }
  if (!home.isOpen || pageFilesIn(wiki).length === 0) return { ...result, pages: 0, unreadable: [] };
  const target = project.name === GLOBAL ? GLOBAL : (await registerWorkplace(store, host, home.place)).project.id;
  return { ...result, ...(await importPages(store, target, home.place, wiki, ids)) };
}

export async function importOriginal(context: Context, folder: string): Promise<BroughtOver> {
  using original = openOriginal(folder);
  const total: BroughtOver = { sessions: 0, handoffs: 0, pages: 0, unreadable: [] };
  for (const project of original.projects) {
    context.progress?.(`Reading ${project.name}`);
    const part = await importProject(
      context,
      original,
      project,
      join(folder, "wiki", project.workspace_id, project.id),
    );
    for (const count of ["sessions", "handoffs", "pages"] as const) total[count] += part[count];
    total.unreadable.push(...part.unreadable);
  }
  await markAllBehind(context.host);
  await settle(context);
  return total;
}
