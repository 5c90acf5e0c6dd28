import { Hono } from "hono";
import { browsePages, linkTargets, pageRivals } from "../../operations/browse/wiki.ts";
import { readPage } from "../../operations/pages/read.ts";
import type { Authorised } from "../../server/guards.ts";
import { GLOBAL } from "../../store/page-tables.ts";
import { fieldOf } from "../../wiki/content.ts";
import { linkResolver } from "../../wiki/links.ts";
import { faultOfPath, withoutExtension } from "../../wiki/paths.ts";
import type { Rendering } from "../markdown.ts";
import { Alert, Empty, Heading, Layout } from "../parts/layout.tsx";
import { Choices, Pager } from "../parts/navigation.tsx";
import { byline, Prose, Text, Time } from "../parts/text.tsx";
import { ask, projectOf, type Visit } from "../request.ts";
import { PAGE_ROUTE, pageUrl, projectLabel, projectUrl, withQuery } from "../urls.ts";

/** Links on the page at `from` lead to the project's pages, then to global ones, then to writing the page. */
async function linksFrom(visit: Visit, from: string): Promise<Rendering["resolve"]> {
  const project = projectOf(visit);
  const { own, global } = await ask(visit, linkTargets);
  const among = (owner: string, paths: string[]) => linkResolver(paths.map((path) => ({ path, owner })));
  const [ownPage, globalPage] = [among(project, own), among(GLOBAL, global)];
  return (target) => {
    const page = ownPage(target, from) ?? globalPage(target, from);
    if (page) return { href: pageUrl(page.owner, page.path), exists: true };
    const path = `${withoutExtension(target)}.md`;
    const isOtherFile = /\.(?!md$)[a-z]+$/i.test(target);
    if (isOtherFile || faultOfPath(path)) return undefined;
    return { href: withQuery(projectUrl(project, "new"), { path }), exists: false };
  };
}

/** The title stands above the text already. */
function withoutTitle(body: string, title: string): string {
  const [line = "", heading] = /^# +(.*)/.exec(body) ?? [];
  return heading?.trim() === title ? body.slice(line.length) : body;
}

export const wikiRoutes = new Hono<Authorised>()
  .get("/wiki", async (visit) => {
    const project = projectOf(visit);
    const { kind, page } = visit.req.query();
    const { kinds, ...part } = await ask(visit, browsePages, { kind, page });
    const url = projectUrl(project, "wiki");
    const title = project === GLOBAL ? projectLabel(project) : "Wiki";
    const create = (
      <a class="button" href={projectUrl(project, "new")}>
        New page
      </a>
    );
    const choices = kinds.map((each) => ({
      label: <Text of={`${each.kind} ${each.count}`} />,
      href: withQuery(url, { kind: each.kind }),
      chosen: each.kind === kind,
    }));
    return visit.html(
      <Layout title={title} project={project} tab="Wiki">
        <div class="narrow">
          <Heading title={title} actions={create} />
          <Choices label="Kinds of page" of={[{ label: "All", href: url, chosen: !kind }, ...choices]} />
          {part.items.length === 0 && (
            <Empty title="No pages here">
              {project === GLOBAL
                ? "A global page is found from every project. "
                : "Each session gets a page, and agents can write more. "}
              A pinned page under <code>_rules/</code> reaches every new session.
            </Empty>
          )}
          <ul class="rows">
            {part.items.map(({ path, title, updated_at, ...flags }) => (
              <li>
                <div>
                  <a class="title" href={pageUrl(project, path)}>
                    <Text of={title} />
                  </a>
                  {Object.entries(flags).map(([flag, holds]) => holds && <span class="tag">{flag}</span>)}
                  <p class="facts">
                    <Text of={path} />
                  </p>
                </div>
                <Time at={updated_at} />
              </li>
            ))}
          </ul>
          <Pager of={part} url={url} query={{ kind }} />
        </div>
      </Layout>,
    );
  })
  .get(`/wiki${PAGE_ROUTE}`, async (visit) => {
    const project = projectOf(visit);
    const page = await ask(visit, readPage, { path: visit.req.param("path"), scope: "project" });
    const { path, title } = page;
    const { rivals } = await ask(visit, pageRivals, { path });
    const history = projectUrl(project, "history", path);
    const tags = fieldOf(page.frontmatter, "tags");
    const actions = [
      <a class="button" href={projectUrl(project, "edit", path)}>
        Edit
      </a>,
      <a class="button" href={history}>
        History
      </a>,
    ];
    return visit.html(
      <Layout title={title} project={project} tab="Wiki">
        <article class="narrow">
          {rivals.length > 0 && (
            <Alert>
              <p>This page was edited twice at once, and both texts are kept. Merge them, then delete the copy.</p>
              {rivals.map((rival) => (
                <p>
                  <a href={pageUrl(project, rival.path)}>{rival.path}</a> ·{" "}
                  <a href={withQuery(history, { version: rival.version_id, against: page.page_id })}>Compare</a>
                </p>
              ))}
            </Alert>
          )}
          <Heading title={title} actions={actions}>
            <p class="facts">
              <Text of={path} />
              <span>{byline(page.written_by, page.author)}</span>
              <Time at={page.updated_at} />
              {tags && <Text of={tags} />}
              {page.expired && <span>expired</span>}
            </p>
          </Heading>
          <Prose of={withoutTitle(page.body, title)} resolve={await linksFrom(visit, path)} />
        </article>
      </Layout>,
    );
  });
