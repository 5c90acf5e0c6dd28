import { Hono } from "hono";
import { Failure } from "../../host/failure.ts";
import { partOf } from "../../operations/browse/paging.ts";
import { forget, listNotes } from "../../operations/notes.ts";
import type { Authorised } from "../../server/guards.ts";
import { isUser } from "../../store/authors.ts";
import { Done } from "../parts/done.tsx";
import { Confirm, Empty, Heading, Layout } from "../parts/layout.tsx";
import { Pager } from "../parts/navigation.tsx";
import { Text, Time } from "../parts/text.tsx";
import { ask, pageNumberOf, projectOf, type Visit } from "../request.ts";
import { projectUrl, sessionUrl, withQuery } from "../urls.ts";

const NOTES_PER_PAGE = 50;

type Note = Awaited<ReturnType<typeof listNotes.run>>["notes"][number];

export const Notes = ({ project, notes }: { project: string; notes: Note[] }) =>
  notes.length === 0 ? (
    <Empty title="No notes here">
      Tell an agent something lasting, such as “we always use pnpm”, or run <code>ai-memory remember</code>.
    </Empty>
  ) : (
    <ul class="rows">
      {notes.map(({ id, text, created_at, global, session_id, author }) => (
        <li>
          <div>
            <Text of={text} />
            <p class="facts">
              <Time at={created_at} />
              {isUser(author) && <Text of={author} />}
              {global && <span>all projects</span>}
              {session_id && <a href={sessionUrl(project, session_id)}>source</a>}
            </p>
          </div>
          <a href={projectUrl(project, "notes", id, "forget")} aria-label={`Forget: ${text}`}>
            Forget
          </a>
        </li>
      ))}
    </ul>
  );

/** `forget` also goes by words, and an address must never remove any note but its own. */
async function noteOf(visit: Visit): Promise<Note> {
  const note = (await ask(visit, listNotes)).notes.find(({ id }) => id === visit.req.param("id"));
  if (!note) throw new Failure("not_found", "There is no such note. It may have been forgotten or replaced.");
  return note;
}

export const noteRoutes = new Hono<Authorised>()
  .get("/notes", async (visit) => {
    const project = projectOf(visit);
    const part = partOf((await ask(visit, listNotes)).notes, pageNumberOf(visit), NOTES_PER_PAGE);
    return visit.html(
      <Layout title="Standing notes" project={project} tab="Notes">
        <div class="narrow">
          <Heading title="Standing notes">
            <p class="muted">
              Every new session receives the newest of these, and any pinned{" "}
              <a href={withQuery(projectUrl(project, "wiki"), { kind: "rule" })}>rules</a>.
            </p>
          </Heading>
          <Notes project={project} notes={part.items} />
          <Pager of={part} url={projectUrl(project, "notes")} />
        </div>
      </Layout>,
    );
  })
  .get("/notes/:id/forget", async (visit) => {
    const project = projectOf(visit);
    const { text, global } = await noteOf(visit);
    return visit.html(
      <Layout title="Forget this note?" project={project} tab="Notes">
        <Heading title="Forget this note?" />
        <Confirm verb="Forget for good" back={projectUrl(project, "notes")}>
          <blockquote>
            <Text of={text} />
          </blockquote>
          <p>
            No later session {global && "in any project "}will receive it, and its words are taken out of the record.
            This cannot be undone.
          </p>
        </Confirm>
      </Layout>,
    );
  })
  .post("/notes/:id/forget", async (visit) => {
    const project = projectOf(visit);
    const { deleted } = await ask(visit, forget, { note: [(await noteOf(visit)).id] });
    const back = { href: projectUrl(project, "notes"), label: "Back to the notes" };
    return visit.html(<Done title="The note is forgotten" project={project} deleted={deleted} back={back} />);
  });
