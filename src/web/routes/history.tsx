import { Hono } from "hono";
import { pageHistory } from "../../operations/browse/wiki.ts";
import { restorePage } from "../../operations/pages/history.ts";
import type { Authorised } from "../../server/guards.ts";
import { Diff } from "../parts/diff.tsx";
import { Heading, Layout } from "../parts/layout.tsx";
import { Pager } from "../parts/navigation.tsx";
import { byline, Text, Time } from "../parts/text.tsx";
import { ask, formOf, projectOf } from "../request.ts";
import { PAGE_ROUTE, pageUrl, projectUrl, withQuery } from "../urls.ts";

export const historyRoutes = new Hono<Authorised>()
  .get(`/history${PAGE_ROUTE}`, async (visit) => {
    const project = projectOf(visit);
    const path = visit.req.param("path");
    const { chosen, earlier, current_id, ...part } = await ask(visit, pageHistory, { ...visit.req.query(), path });
    const url = projectUrl(project, "history", path);
    const isComparison = visit.req.query("against") !== undefined;
    const restorable = chosen.deleted ? earlier : isComparison ? null : chosen;
    const back = current_id && (
      <a class="button" href={pageUrl(project, path)}>
        Back to the page
      </a>
    );
    return visit.html(
      <Layout title={`History of ${path}`} project={project} tab="Wiki">
        <Heading title="History" actions={back}>
          <p class="facts">
            <Text of={path} />
            {!current_id && <strong>This page is deleted.</strong>}
          </p>
        </Heading>
        <div class="columns">
          <section>
            <h2>{isComparison ? "How the other text differs" : "What this version changed"}</h2>
            <div class="stack">
              <Diff before={earlier} after={chosen} />
              {restorable && restorable.id !== current_id && (
                <form method="post" action={projectUrl(project, "restore", restorable.path)}>
                  <button type="submit" name="from" value={restorable.id}>
                    {chosen.deleted ? "Bring this text back" : "Restore this version"}
                  </button>
                </form>
              )}
            </div>
          </section>
          <section>
            <h2>Versions</h2>
            <ol class="rows">
              {part.items.map(({ id, deleted, writer, author, at }) => (
                <li aria-current={id === chosen.id ? "true" : undefined}>
                  <div>
                    <a class="title" href={withQuery(url, { version: id, page: part.page })}>
                      <Time at={at} as="full" />
                    </a>
                    <p class="facts">{deleted ? "Deleted" : byline(writer, author)}</p>
                  </div>
                  {id === current_id && <span class="tag">current</span>}
                </li>
              ))}
            </ol>
            <Pager of={part} url={url} />
          </section>
        </div>
      </Layout>,
    );
  })
  .post(`/restore${PAGE_ROUTE}`, async (visit) => {
    const { path } = await ask(visit, restorePage, { path: visit.req.param("path"), from: (await formOf(visit)).from });
    return visit.redirect(pageUrl(projectOf(visit), path), 303);
  });
