import { byteLength } from "../../events/clip.ts";
import { previewStart } from "../../operations/browse/next-start.ts";
import { timeline } from "../../operations/browse/sessions.ts";
import { listNotes } from "../../operations/notes.ts";
import { GLOBAL } from "../../store/page-tables.ts";
import { Brief } from "../parts/brief.tsx";
import { Empty, Layout } from "../parts/layout.tsx";
import { Choices } from "../parts/navigation.tsx";
import { Text } from "../parts/text.tsx";
import { Timeline } from "../parts/timeline.tsx";
import { ask, projectOf, type Visit } from "../request.ts";
import { projectUrl, sessionUrl, withQuery } from "../urls.ts";
import { Notes } from "./notes.tsx";

const SESSIONS_SHOWN = 6;
const NOTES_SHOWN = 5;

type Next = Awaited<ReturnType<typeof previewStart.run>>;

/** Another machine's path may have either kind of separator. */
const folderName = (root: string): string => root.split(/[/\\]/).findLast(Boolean) ?? root;

/** The shortest of its folder, its path and its numbered path that tells a worktree from the others. */
function worktreeLabel(roots: string[], place: number): string {
  const root = roots[place] ?? "";
  if (roots.filter((other) => folderName(other) === folderName(root)).length === 1) return folderName(root);
  const earlier = roots.slice(0, place).filter((other) => other === root).length;
  return earlier > 0 ? `${root} (${earlier + 1})` : root;
}

const WhyNoBrief = ({ project, sessionId }: { project: string; sessionId: string | null }) =>
  sessionId ? (
    <Empty title="No brief is waiting">
      The <a href={sessionUrl(project, sessionId)}>latest work</a> has already been handed over.{" "}
      <code>ai-memory handoff</code> still prints its brief.
    </Empty>
  ) : (
    <Empty title="No brief is waiting">Once an agent has worked here, the next one is told where it stopped.</Empty>
  );

const NextStart = ({ project, next }: { project: string; next: Next }) => (
  <section>
    <h2>What the next agent will receive</h2>
    <Choices
      label="Worktrees"
      of={next.worktrees.map(({ id, root, chosen }, place, all) => ({
        label: (
          <Text
            of={worktreeLabel(
              all.map((worktree) => worktree.root),
              place,
            )}
          />
        ),
        title: root,
        href: withQuery(projectUrl(project), { worktree: id }),
        chosen,
      }))}
    />
    <div class="stack">
      {next.kind === "nothing" && <WhyNoBrief project={project} sessionId={next.latest_session_id} />}
      {next.text && <Brief text={next.text} />}
    </div>
    {next.text && (
      <p class="more muted">
        {byteLength(next.text).toLocaleString("en")} of {next.max_bytes.toLocaleString("en")} bytes. Looking at it here
        does not use it up.
        {next.lacks_tree &&
          " The agent is also told the state of git in its directory, which cannot be seen from here."}
      </p>
    )}
  </section>
);

export async function showProject(visit: Visit) {
  const project = projectOf(visit);
  if (project === GLOBAL) return visit.redirect(projectUrl(GLOBAL, "wiki"));
  const next = await ask(visit, previewStart, { worktree: visit.req.query("worktree") });
  const sessions = await ask(visit, timeline, { limit: SESSIONS_SHOWN });
  const { notes } = await ask(visit, listNotes);
  return visit.html(
    <Layout title={project} project={project} tab="Overview">
      <h1 class="unseen">{project}</h1>
      <div class="columns">
        <NextStart project={project} next={next} />
        <aside>
          <section>
            <h2>Timeline</h2>
            <Timeline project={project} sessions={sessions.items} />
            {sessions.more && (
              <a class="more" href={projectUrl(project, "sessions")}>
                All sessions
              </a>
            )}
          </section>
          <section>
            <h2>Standing notes</h2>
            <Notes project={project} notes={notes.slice(0, NOTES_SHOWN)} />
            {notes.length > NOTES_SHOWN && (
              <a class="more" href={projectUrl(project, "notes")}>
                All {notes.length} notes
              </a>
            )}
          </section>
        </aside>
      </div>
    </Layout>,
  );
}
