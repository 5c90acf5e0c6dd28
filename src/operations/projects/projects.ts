import { z } from "zod";
import { forgetFolders } from "../../deletion/scrub.ts";
import { markAllBehind } from "../../handoff/windows.ts";
import { Failure } from "../../host/failure.ts";
import { joinOffer } from "../../projects/join-offer.ts";
import { locate } from "../../projects/locate.ts";
import { MARKER_NAME } from "../../projects/marker.ts";
import { isUsable, projectNamed, renameProject, tidyName } from "../../projects/names.ts";
import { registerWorkplace } from "../../projects/registry.ts";
import { audienceOf, mergeProject, refuseIfShared } from "../../refiling/move.ts";
import { type Store, write } from "../../store/store.ts";
import { syncWiki } from "../../wiki/mirror.ts";
import { currentWorkplace, requireProject } from "../context.ts";
import { flag, operation } from "../operation.ts";
import { settle } from "../settle.ts";

/** Where each of a project's checkouts was last seen. */
async function directoriesOf({ db }: Store, projectId: string): Promise<string[]> {
  const seen = await db
    .selectFrom("checkouts")
    .selectAll()
    .where("project_id", "=", projectId)
    .orderBy("seen_at")
    .execute();
  return [...new Map(seen.map(({ id, path }) => [id, path])).values()];
}

export const listProjects = operation({
  name: "projects",
  description: "List the projects, most recently worked on first",
  input: z.object({}),
  onlyReads: true,
  async run(context) {
    const { store, host } = context;
    await settle(context);
    const current = (await currentWorkplace(context))?.project;
    const rows = await store.db
      .selectFrom("projects")
      .selectAll()
      .select(({ selectFrom, fn }) => {
        const sessions = selectFrom("sessions").whereRef("project_id", "=", "projects.id");
        return [
          sessions.select(fn.countAll().as("n")).as("sessions"),
          sessions.select((inner) => inner.fn.max("worked_at").as("at")).as("at"),
          selectFrom("pages").whereRef("project_id", "=", "projects.id").select(fn.countAll().as("n")).as("pages"),
        ];
      })
      .execute();
    const projects = [];
    for (const { id, name, sessions, pages, at } of rows.sort((a, b) => Number(b.at) - Number(a.at))) {
      projects.push({
        name,
        current: id === current?.id,
        sessions: Number(sessions),
        pages: Number(pages),
        last_work_at: at ? new Date(at).toISOString() : null,
        directories: await directoriesOf(store, id),
      });
    }
    const offer = host.cwd && (await joinOffer(store, (await locate(host, host.cwd)).place, current?.id));
    return { projects, offer: offer || null };
  },
});

export const rename = operation({
  name: "rename-project",
  description: "Give a project, and its folder in the wiki, another name",
  input: z.object({
    from: z.string().optional().describe("Its name now; default: this directory's project"),
    to: z.string().describe("Its new name"),
  }),
  async run(context, { from, to }) {
    await settle(context);
    const project = await requireProject(context, from);
    const name = tidyName(to);
    if (!isUsable(name)) throw new Failure("invalid", `A project cannot be called "${name}". Choose another name.`);
    await write(context.store, async (locked) => {
      const holder = await projectNamed(locked, name);
      if (holder && holder.id !== project.id) {
        const way = "Choose another name, or make the two one with `ai-memory join-project`.";
        throw new Failure("conflict", `There is already a project "${holder.name}". ${way}`);
      }
      await renameProject(locked, project.id, name);
    });
    await settle(context);
    return { from: project.name, to: name };
  },
});

export const joinProject = operation({
  name: "join-project",
  description: "Make this directory, with all that it has recorded, part of another project",
  input: z.object({
    name: z.string().optional().describe(`The project; default: the one that ${MARKER_NAME} names`),
    confirm: flag("Do it. Without this, only say what would happen"),
  }),
  async run(context, { name, confirm }) {
    const { host, store } = context;
    await settle(context);
    const { place } = await locate(host, host.cwd);
    const wanted = name ?? place.name;
    if (!wanted) throw new Failure("invalid", `Name the project to join. No ${MARKER_NAME} here does.`);
    const target = await requireProject(context, wanted);
    const current = (await currentWorkplace(context))?.project;
    const directories = await directoriesOf(store, target.id);
    const shared_with = await audienceOf(store, target.id);
    const plan = {
      project: target.name,
      directory: place.path,
      directories,
      merges: current?.name ?? null,
      shared_with,
    };
    if (current?.id === target.id) return { ...plan, merges: null, joined: true };
    if (current) await refuseIfShared(store, current, "A project that is not shared can join this one.");
    if (!confirm) return { ...plan, joined: false };

    await syncWiki(context, [target.id, ...(current ? [current.id] : [])]);
    await write(store, async (locked) => {
      const { project } = await registerWorkplace(locked, host, place);
      if (project.id !== target.id) await mergeProject(locked, project.id, target.id);
    });
    await markAllBehind(host);
    await settle(context);
    await forgetFolders(store, host);
    return { ...plan, joined: true };
  },
});
