import { z } from "zod";
import { type EventHit, searchEvents } from "../search/events.ts";
import { type PageHit, searchPages } from "../search/pages.ts";
import { parseQuery } from "../search/query.ts";
import { GLOBAL } from "../store/page-tables.ts";
import { isExpired } from "../store/pages.ts";
import { syncWiki } from "../wiki/mirror.ts";
import { type Context, findProject, projectName } from "./context.ts";
import { withEmbeddings } from "./models/optional.ts";
import { flag, operation, scope } from "./operation.ts";
import { settle } from "./settle.ts";

const HITS_MAX = 100;
const SCOPES_MAX = 25;

/** The Rust ai-memory groups projects into workspaces. Here all are in the one that it uses by default. */
const WORKSPACE = "default";

const rounded = (score: PageHit["score"] | EventHit["score"]) =>
  Object.fromEntries(
    Object.entries(score).flatMap(([part, value]) => (part === "line" ? [] : [[part, Number(value.toFixed(3))]])),
  );

async function projectsNamed(context: Context, names: (string | undefined)[]) {
  const found = names.map((name) => (name === GLOBAL ? { id: GLOBAL, name } : findProject(context, name)));
  return (await Promise.all(found)).filter((project) => project !== undefined);
}

export const search = operation({
  name: "search",
  description: "Search the wiki's pages and what was said and run in past sessions",
  onlyReads: true,
  input: z.object({
    query: z.string().describe("Words or a question, in any language; no operators"),
    limit: z.number().int().min(1).default(10).describe(`Hits of each sort, up to ${HITS_MAX}`),
    ...scope,
    scopes: z
      .array(z.object({ project: z.string() }))
      .max(SCOPES_MAX)
      .default([])
      .describe("Search these projects instead"),
    global: flag("Search every project"),
    include_expired: flag("Include expired pages"),
    explain: flag("Show how each score is made up"),
  }),
  async run(context, input) {
    const { store } = context;
    await settle(context);
    const query = parseQuery(input.query);
    const limit = Math.min(input.limit, HITS_MAX);
    const named = input.scopes.length > 0 ? input.scopes.map(({ project }) => project) : [input.project];
    const projects = await (input.global
      ? store.db.selectFrom("projects").selectAll().execute()
      : projectsNamed(context, named));
    const names = new Map([...projects.map(({ id, name }) => [id, name] as const), [GLOBAL, GLOBAL]]);
    const chosen = input.global ? [] : [...new Set(projects.map(({ id }) => id))];
    await syncWiki(context, names.keys());
    const { result: nearest, warnings } = await withEmbeddings(context, input.query, [...names.keys()]);
    const several = input.global || chosen.length > 1;
    const common = ({ snippet, matches, score }: PageHit | EventHit, place: number, projectId: string) => ({
      snippet,
      matches,
      rank: place + 1,
      ...(several && { workspace_name: WORKSPACE, project_name: names.get(projectId) }),
      ...(input.explain && { score_details: rounded(score) }),
    });

    async function pagesIn(projectIds: string[] | undefined) {
      const hits = await searchPages(
        store,
        query,
        { projectIds, limit, includeExpired: input.include_expired },
        nearest,
      );
      return hits.map((hit, place) => {
        const { version_id: id, path, title, writer, project_id } = hit.page;
        return {
          id,
          path,
          title,
          ...common(hit, place, project_id),
          writer,
          ...(isExpired(hit.page) && { expired: true }),
        };
      });
    }

    async function eventsIn(projectIds: string[]) {
      const hits = await searchEvents(store, query, { projectIds, limit });
      return hits.map((hit, place) => {
        const { id, session_id, agent, kind, title, project_id, at } = hit;
        return {
          id,
          session_id,
          agent,
          kind,
          title,
          ...common(hit, place, project_id),
          created_at: new Date(at).toISOString(),
        };
      });
    }

    const hits = await pagesIn(chosen);
    const everywhere = input.global ? await pagesIn(undefined) : undefined;
    const shared = input.global || chosen.includes(GLOBAL) ? [] : await pagesIn([GLOBAL]);
    // Every project's events are a lot to look through, so they are searched only when the pages leave room.
    const raw = await eventsIn(everywhere && everywhere.length < limit ? [...names.keys()] : chosen);
    return {
      project: several ? undefined : (names.get(chosen[0] ?? "") ?? (await projectName(context))),
      hits,
      ...(everywhere && { global_hits: everywhere }),
      ...(shared.length > 0 && { global_scope_hits: shared }),
      ...(raw.length > 0 && { raw_hits: raw }),
      ...(input.explain && { streams_active: nearest ? ["fts", "vectors"] : ["fts"] }),
      ...(warnings.length > 0 && { warnings }),
    };
  },
});
