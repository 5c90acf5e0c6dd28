import { type Config, loadConfig } from "../host/config.ts";
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { locate, type Place } from "../projects/locate.ts";
import { freeName, namesFor, projectNamed } from "../projects/names.ts";
import { placelessFor } from "../projects/placeless.ts";
import { findWorkplace, registerWorkplace, type Workplace } from "../projects/registry.ts";
import { type OpenOptions, openSqlite } from "../store/sqlite.ts";
import type { Store } from "../store/store.ts";
import type { Project } from "../store/tables.ts";

/** What an operation works with. `host.cwd` is the directory of whoever asked. */
export interface Context {
  host: Host;
  store: Store;
  config: Config;
  /** The MCP client that asks. What it writes is an agent's words, never the user's. */
  agent?: string;
  /** Tells a waiting person how a long job is going. */
  progress?(message: string): void;
  /** Asks them for something that must not be shown. With `known`, they may leave it out. */
  askSecret?(question: string, known?: string): Promise<string>;
}

export async function openContext(host: Host, options?: OpenOptions): Promise<Context> {
  const config = await loadConfig(host);
  if (!host.databaseUrl) return { host, config, store: await openSqlite(host, options) };
  return { host, config, store: await (await import("../store/postgres.ts")).openPostgres(host.databaseUrl) };
}

/** The current directory's project and worktree, if anything has been recorded there. */
export async function currentWorkplace({ host, store }: Context): Promise<Workplace | undefined> {
  return host.cwd ? findWorkplace(store, host, (await locate(host, host.cwd)).place) : undefined;
}

async function projectAt({ host, store }: Context, place: Place): Promise<Project | undefined> {
  return (await findWorkplace(store, host, place))?.project ?? placelessFor(store, place);
}

/** The project with this name, else the current directory's if it has one. */
export async function findProject(context: Context, name?: string): Promise<Project | undefined> {
  if (name === undefined) return projectAt(context, (await locate(context.host, context.host.cwd)).place);
  const project = await projectNamed(context.store, name);
  if (project || (context.host.cwd && name === (await projectName(context)))) return project;
  throw new Failure("not_found", `There is no project "${name}". \`ai-memory projects\` lists them.`);
}

/** What `findProject`'s project is called or, where nothing has been recorded yet, will be. */
export async function projectName(context: Context, name?: string): Promise<string> {
  const { host, store } = context;
  if (name !== undefined) return (await projectNamed(store, name))?.name ?? name;
  if (!host.cwd) return "";
  const { place } = await locate(host, host.cwd);
  return (await projectAt(context, place))?.name ?? freeName(store, ...namesFor(place));
}

/** Like `findProject`, for callers that have nothing to do without one. */
export async function requireProject(context: Context, name?: string): Promise<Project> {
  const project = await findProject(context, name);
  if (!project) throw new Failure("not_found", `Nothing has been recorded in ${context.host.cwd} yet.`);
  return project;
}

/** Like `findProject`, for callers about to write: the current directory becomes a project if it is none yet. */
export async function ensureProject(context: Context, name?: string): Promise<Project> {
  const { host, store } = context;
  const found = await findProject(context, name);
  return found ?? (await registerWorkplace(store, host, (await locate(host, host.cwd)).place)).project;
}
