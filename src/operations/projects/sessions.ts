import { z } from "zod";
import { agentNamed } from "../../agents/table.ts";
import { randomId } from "../../events/ids.ts";
import { markAllBehind } from "../../handoff/windows.ts";
import { Failure } from "../../host/failure.ts";
import { projectNamed } from "../../projects/names.ts";
import { createPlaceless } from "../../projects/placeless.ts";
import { audienceOf, moveSession, refuseIfShared } from "../../refiling/move.ts";
import { appendEvents, eventRow, RANK } from "../../store/append.ts";
import { filesOf, findSession } from "../../store/sessions.ts";
import { write } from "../../store/store.ts";
import type { Session } from "../../store/tables.ts";
import { syncWiki } from "../../wiki/mirror.ts";
import { findProject, projectName, requireProject } from "../context.ts";
import { flag, operation, scope } from "../operation.ts";
import { refresh } from "../refresh.ts";
import { settle } from "../settle.ts";

const iso = (at: number | null): string | null => (at ? new Date(at).toISOString() : null);

/** `claude` means what it means to `setup` and `run`. */
const agentId = (name: string): string => agentNamed(name)?.id ?? name;

export const describeSession = (session: Session) => ({
  id: session.id,
  agent: session.agent,
  author: session.author,
  agent_session_id: session.vendor_id,
  title: session.title,
  outcome: session.outcome,
  prompts: session.prompts,
  files: filesOf(session),
  cwd: session.cwd,
  started_at: new Date(session.started_at).toISOString(),
  last_work_at: iso(session.worked_at),
  ended_at: iso(session.ended_at),
});

export const listSessions = operation({
  name: "sessions",
  description: "List a project's sessions, most recently worked in first",
  input: z.object({
    limit: z.number().int().min(1).default(20).describe("How many"),
    agent: z.string().optional().describe("Only this agent's"),
    ...scope,
  }),
  onlyReads: true,
  async run(context, { limit, agent, project }) {
    await refresh(context);
    const sessions = await context.store.db
      .selectFrom("sessions")
      .selectAll()
      .where("project_id", "=", (await findProject(context, project))?.id ?? "")
      .$if(agent !== undefined, (query) => query.where("agent", "=", agentId(agent ?? "")))
      .orderBy("worked_at", "desc")
      .orderBy("started_at", "desc")
      .limit(limit)
      .execute();
    return { project: await projectName(context, project), sessions: sessions.map(describeSession) };
  },
});

export const finalizeSession = operation({
  name: "finalize-session",
  description: "Mark a session that never reported its end as ended, and write its page",
  input: z.object({
    session_id: z.string().optional().describe("Default: the agent's latest open session"),
    agent: z.string().default("codex").describe("Whose sessions; default: codex"),
    all: flag("All of that agent's open sessions"),
    all_owners: flag("Other people's too"),
    ...scope,
  }),
  async run(context, { session_id, agent, all, all_owners, project: name }) {
    const { store } = context;
    await refresh(context);
    const project = await requireProject(context, name);
    const candidates = session_id
      ? [await findSession(store, project.id, session_id)]
      : await store.db
          .selectFrom("sessions")
          .selectAll()
          .where((where) => where.and({ project_id: project.id, agent: agentId(agent) }))
          .$if(!all_owners, (query) => query.where("origin", "=", store.origin))
          .orderBy("started_at", "desc")
          .execute();
    const open = candidates.filter(({ ended_at }) => ended_at === null).slice(0, all ? undefined : 1);
    for (const { id, worked_at } of open) {
      const where = { id: randomId(), session_id: id, at: Math.max(Date.now(), worked_at), position: null };
      await appendEvents(store, id, [eventRow({ ...where, rank: RANK.hook }, { kind: "end" })]);
    }
    await settle(context);
    return { project: project.name, finalized: open.map(({ id }) => id) };
  },
});

export const move = operation({
  name: "move-session",
  description: "File a session, with its notes and pages, under another project",
  input: z.object({
    id: z.string().describe("The session's id, or the start of it"),
    to: z.string().describe("The project that it belongs to"),
    from_project: z.string().optional().describe("Where it is now; default: this directory's project"),
    pages: z.enum(["move", "regenerate"]).default("move").describe("regenerate: leave edited pages where they are"),
    create: flag("Create the project if there is none of that name"),
    confirm: flag("Do it. Without this, only say what would happen"),
  }),
  async run(context, { id, to, from_project, pages, create, confirm }) {
    const { store, host } = context;
    await settle(context);
    const source = await requireProject(context, from_project);
    const session = await findSession(store, source.id, id);
    const existing = await projectNamed(store, to);
    if (!existing && !create) throw new Failure("not_found", `There is no project "${to}". \`--create\` makes one.`);
    if (existing?.id === source.id) throw new Failure("invalid", `That session is already in ${source.name}.`);
    await refuseIfShared(store, source, "`ai-memory purge-session` deletes a session from every machine.");
    const shared_with = existing ? await audienceOf(store, existing.id) : null;
    const plan = { session: describeSession(session), from: source.name, shared_with };
    if (!confirm) return { ...plan, to: existing?.name ?? to, moved: false };

    await syncWiki(context, [source.id, ...(existing ? [existing.id] : [])]);
    const target = await write(store, async (locked) => {
      const project = existing ?? (await createPlaceless(locked, to));
      await moveSession(locked, session, project.id, pages === "move");
      return project;
    });
    await markAllBehind(host);
    await settle(context);
    return { ...plan, to: target.name, moved: true };
  },
});
