// A form names the version that it was opened on, so what somebody else has saved since is kept beside it.
import { Hono } from "hono";
import { Failure } from "../../host/failure.ts";
import { asFlag } from "../../host/toml.ts";
import { pageRivals } from "../../operations/browse/wiki.ts";
import { readPage } from "../../operations/pages/read.ts";
import { deletePage, writePage } from "../../operations/pages/write.ts";
import { type Authorised, statusOf } from "../../server/guards.ts";
import { fieldOf } from "../../wiki/content.ts";
import { Alert, Heading, Layout } from "../parts/layout.tsx";
import { langOf, Reason } from "../parts/text.tsx";
import { ask, formOf, projectOf, type Visit } from "../request.ts";
import { PAGE_ROUTE, pageUrl, projectUrl } from "../urls.ts";

type Draft = Partial<Record<"path" | "body" | "title" | "expires_at" | "pinned" | "was_pinned" | "based_on", string>>;

function Editor({ project, draft, problem }: { project: string; draft: Draft; problem?: string }) {
  const { path = "", body = "", based_on } = draft;
  const title = based_on ? `Edit ${path}` : "New page";
  return (
    <Layout title={title} project={project} tab="Wiki">
      <div class="wide">
        {problem && (
          <Alert>
            <Reason of={`Not saved. ${problem}`} />
          </Alert>
        )}
        <Heading title={title} />
        <form method="post" action={projectUrl(project, "save")} enctype="multipart/form-data" class="stack">
          <input type="hidden" name="based_on" value={based_on} />
          <input type="hidden" name="was_pinned" value={draft.was_pinned} />
          {based_on ? (
            <input type="hidden" name="path" value={path} />
          ) : (
            <label>
              Path
              <input name="path" value={path} placeholder="decisions/auth.md" autocapitalize="off" required />
            </label>
          )}
          <label>
            Text <span class="muted">in Markdown, with [[links]] to other pages</span>
            {/* A browser drops the line break that opens a text area. */}
            <textarea name="body" lang={langOf(body)}>{`\n${body}`}</textarea>
          </label>
          <div class="fields">
            <label>
              Title
              <input name="title" value={draft.title} placeholder="The first heading" />
            </label>
            <label>
              Expires
              <input name="expires_at" value={draft.expires_at} placeholder="Never, or YYYY-MM-DD" />
            </label>
          </div>
          <label>
            <input type="checkbox" name="pinned" checked={Boolean(draft.pinned)} />
            Pinned <span class="muted">so that it never ages. Under _rules/, it then reaches every new session</span>
          </label>
          <div class="actions">
            <button type="submit" class="primary">
              Save
            </button>
            <a class="button" href={based_on ? pageUrl(project, path) : projectUrl(project, "wiki")}>
              Cancel
            </a>
            {based_on && (
              <button type="submit" class="plain apart" form="delete">
                Delete this page
              </button>
            )}
          </div>
        </form>
        {based_on && <form id="delete" method="post" action={projectUrl(project, "delete", path)} />}
      </div>
    </Layout>
  );
}

/** A new page is based on nothing, so of two that are made at one path at once, both are kept. */
async function save(visit: Visit, { was_pinned, based_on = "", ...draft }: Draft): Promise<string> {
  const { exists } = await ask(visit, pageRivals, { path: draft.path });
  if (exists && !based_on) throw new Failure("conflict", "There is already a page at this path. Choose another.");
  const pinned = Boolean(draft.pinned) === Boolean(was_pinned) ? undefined : Boolean(draft.pinned);
  const { path, body, title, expires_at } = draft;
  return (await ask(visit, writePage, { path, body, title, expires_at: expires_at?.trim(), pinned, based_on })).path;
}

export const editorRoutes = new Hono<Authorised>()
  .get("/new", (visit) => visit.html(<Editor project={projectOf(visit)} draft={{ path: visit.req.query("path") }} />))
  .get(`/edit${PAGE_ROUTE}`, async (visit) => {
    const { path, body, frontmatter, page_id } = await ask(visit, readPage, {
      path: visit.req.param("path"),
      scope: "project",
    });
    const [title, expires_at] = [fieldOf(frontmatter, "title"), fieldOf(frontmatter, "expires_at")];
    const pinned = asFlag(fieldOf(frontmatter, "pinned")) ? "on" : "";
    const draft = { path, body, title, expires_at, pinned, was_pinned: pinned, based_on: page_id };
    return visit.html(<Editor project={projectOf(visit)} draft={draft} />);
  })
  .post("/save", async (visit) => {
    const project = projectOf(visit);
    const draft: Draft = await formOf(visit);
    try {
      return visit.redirect(pageUrl(project, await save(visit, draft)), 303);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return visit.html(<Editor project={project} draft={draft} problem={error.message} />, statusOf(error.code));
    }
  })
  .post(`/delete${PAGE_ROUTE}`, async (visit) => {
    const { path, checkpoint } = await ask(visit, deletePage, { path: visit.req.param("path") });
    return visit.redirect(
      checkpoint ? projectUrl(projectOf(visit), "history", path) : projectUrl(projectOf(visit), "wiki"),
      303,
    );
  });
