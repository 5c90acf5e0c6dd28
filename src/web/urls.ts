// Every address in the web view.
import { GLOBAL } from "../store/page-tables.ts";

/** The cookie is held to this path, so the browser does not send it with every request to other local servers. */
export const HOME = "/web";
export const SIGN_IN = `${HOME}/sign-in`;
export const SIGN_OUT = `${HOME}/sign-out`;

export type Query = Record<string, string | number | undefined>;

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]): [string, string][] =>
    value ? [[name, `${value}`]] : [],
  );
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** The `@` keeps a project called `search` or `..` from meaning something else. */
export const projectUrl = (project: string, ...parts: string[]): string =>
  [HOME, `@${encodeURIComponent(project)}`, ...parts.flatMap((part) => part.split("/").map(encodeURIComponent))].join(
    "/",
  );

export const PROJECT_ROUTE = "/:project{@[^/]+}";
export const PAGE_ROUTE = "/:path{.+}";

export const sessionUrl = (project: string, id: string): string => projectUrl(project, "sessions", id);

export const pageUrl = (project: string, path: string): string => projectUrl(project, "wiki", path);

export const searchUrl = (project?: string): string => (project ? projectUrl(project, "search") : `${HOME}/search`);

export const projectLabel = (project: string): string => (project === GLOBAL ? "Global pages" : project);
