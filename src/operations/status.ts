import { z } from "zod";
import { version } from "../../package.json";
import { spooledNames } from "../capture/fold.ts";
import { gateAt } from "../gate/gate.ts";
import { ignoredKeys } from "../host/config.ts";
import { dataPath } from "../host/data-dir.ts";
import type { Host } from "../host/host.ts";
import { recentProblems } from "../host/problems.ts";
import { feedOf, waitingIn } from "../store/changes.ts";
import type { Store } from "../store/store.ts";
import { currentWorkplace } from "./context.ts";
import { providerStatus } from "./models/optional.ts";
import { operation } from "./operation.ts";
import { refresh } from "./refresh.ts";

async function count({ db }: Store, table: "projects" | "sessions" | "events" | "notes"): Promise<number> {
  const all = db.selectFrom(table).select(db.fn.countAll().as("rows"));
  const { rows } = await (table === "notes" ? all.where("replaced_by", "is", null) : all).executeTakeFirstOrThrow();
  return Number(rows);
}

async function captureHere(host: Host): Promise<"on" | "paused" | "off"> {
  const gate = await gateAt(host, host.cwd);
  if (!gate.isOpen) return "off";
  return gate.pauses.some(({ to }) => to === null) ? "paused" : "on";
}

export const status = operation({
  name: "status",
  description: "Show what is stored, and anything that has gone wrong",
  input: z.object({}),
  onlyReads: true,
  async run(context) {
    const { host, store } = context;
    await refresh(context);
    const agents = await store.db
      .selectFrom("sessions")
      .select(({ fn }) => ["agent", fn.countAll().as("sessions"), fn.max("worked_at").as("at")])
      .groupBy("agent")
      .execute();
    const project = (await currentWorkplace(context))?.project;
    const feed = project && (await feedOf(store, project.id));
    return {
      version,
      data_dir: host.dataDir,
      database_bytes: Bun.file(dataPath(host, "database")).size,
      project: project?.name ?? null,
      sharing: feed?.server ? { server: feed.server, waiting: await waitingIn(store, feed.project_id) } : null,
      capture: host.cwd ? await captureHere(host) : null,
      counts: {
        projects: await count(store, "projects"),
        sessions: await count(store, "sessions"),
        observations: await count(store, "events"),
        notes: await count(store, "notes"),
      },
      spooled: store.isSnapshot ? 0 : spooledNames(host).length,
      agents: agents.map(({ agent, sessions, at }) => ({
        agent,
        sessions: Number(sessions),
        last_work_at: at ? new Date(at).toISOString() : null,
      })),
      providers: { llm: await providerStatus(context, "llm"), embedding: await providerStatus(context, "embedding") },
      ignored_settings: await ignoredKeys(host),
      problems: recentProblems(host).map(({ at, ...problem }) => ({ ...problem, at: new Date(at).toISOString() })),
    };
  },
});
