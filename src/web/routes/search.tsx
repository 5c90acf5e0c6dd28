import type { Child } from "hono/jsx";
import { search } from "../../operations/search.ts";
import { GLOBAL } from "../../store/page-tables.ts";
import { Empty, Layout } from "../parts/layout.tsx";
import { Choices } from "../parts/navigation.tsx";
import { Agent, Highlighted, Text, Time } from "../parts/text.tsx";
import { ask, projectOf, type Visit } from "../request.ts";
import { pageUrl, projectLabel, searchUrl, sessionUrl, withQuery } from "../urls.ts";

const HITS_SHOWN = 20;

const Found = ({ title, hits }: { title: string; hits: Child[] }) =>
  hits.length === 0 ? null : (
    <section class="found">
      <h2>{title}</h2>
      <ul class="rows">
        {hits.map((hit) => (
          <li>
            <div>{hit}</div>
          </li>
        ))}
      </ul>
    </section>
  );

export async function showSearch(visit: Visit) {
  const project = projectOf(visit);
  const q = visit.req.query("q")?.trim() ?? "";
  const found = await ask(visit, search, { query: q, limit: HITS_SHOWN, global: !project });
  const shared = (found.global_scope_hits ?? []).map((hit) => ({ ...hit, project_name: GLOBAL }));
  const pages = [...(found.global_hits ?? found.hits), ...shared].map((hit) => (
    <>
      <a class="title" href={pageUrl(hit.project_name ?? project, hit.path)}>
        <Text of={hit.title} />
      </a>
      <Highlighted {...hit} />
      <p class="facts">
        {hit.project_name && <Text of={projectLabel(hit.project_name)} />}
        <Text of={hit.path} />
      </p>
    </>
  ));
  const events = (found.raw_hits ?? []).map((hit) => (
    <>
      <Highlighted {...hit} />
      <p class="facts">
        {hit.project_name && <Text of={hit.project_name} />}
        <Agent id={hit.agent} />
        <Time at={hit.created_at} />
        <a
          href={`${withQuery(sessionUrl(hit.project_name ?? project, hit.session_id), { event: hit.id })}#e-${hit.id}`}
        >
          Open this {hit.kind}
        </a>
      </p>
    </>
  ));
  const scopes = [project, ""].map((name) => ({
    label: <Text of={name ? projectLabel(name) : "All projects"} />,
    href: withQuery(searchUrl(name), { q }),
    chosen: name === project,
  }));
  return visit.html(
    <Layout title={q ? `${q} · Search` : "Search"} project={project} searches>
      <div class="narrow">
        <h1 class="unseen">Search</h1>
        <search>
          <form class="query" action={searchUrl(project)}>
            <input type="search" name="q" value={q} aria-label="Search" autofocus={!q} />
            <button type="submit" class="primary">
              Search
            </button>
          </form>
        </search>
        {project && <Choices label="Where to search" of={scopes} />}
        {pages.length + events.length === 0 && (
          <Empty title={q ? "Nothing matches" : "Search pages, prompts, replies and commands"}>
            Try a file's name, part of an error or a plain question, in any language.
          </Empty>
        )}
        <Found title="Pages" hits={pages} />
        <Found title="In sessions" hits={events} />
      </div>
    </Layout>,
  );
}
