import { Hono } from "hono";
import { browseSession, type Shown, timeline } from "../../operations/browse/sessions.ts";
import { purgeSession } from "../../operations/privacy/delete.ts";
import type { Authorised } from "../../server/guards.ts";
import { Done } from "../parts/done.tsx";
import { EventItem } from "../parts/event.tsx";
import { Confirm, Empty, Heading, Layout } from "../parts/layout.tsx";
import { Choices, Pager } from "../parts/navigation.tsx";
import { Text, Time } from "../parts/text.tsx";
import { SessionFacts, sessionTitle, Timeline } from "../parts/timeline.tsx";
import { ask, projectOf } from "../request.ts";
import { projectUrl, sessionUrl, withQuery } from "../urls.ts";

const VIEWS: Record<Shown, string> = {
  all: "Everything",
  conversation: "Conversation",
  commands: "Commands",
  edits: "Changes",
};

export const sessionRoutes = new Hono<Authorised>()
  .get("/sessions", async (visit) => {
    const project = projectOf(visit);
    const part = await ask(visit, timeline, { page: visit.req.query("page") });
    return visit.html(
      <Layout title="Sessions" project={project} tab="Sessions">
        <div class="narrow">
          <Heading title="Sessions" />
          <Timeline project={project} sessions={part.items} />
          <Pager of={part} url={projectUrl(project, "sessions")} />
        </div>
      </Layout>,
    );
  })
  .get("/sessions/:session", async (visit) => {
    const project = projectOf(visit);
    const { session, show, events } = await ask(visit, browseSession, { ...visit.req.query(), ...visit.req.param() });
    const url = sessionUrl(project, session.id);
    const remove = (
      <a class="button" href={`${url}/delete`}>
        Delete…
      </a>
    );
    return visit.html(
      <Layout title={sessionTitle(session)} project={project} tab="Sessions">
        <div class="wide">
          <Heading title={sessionTitle(session)} actions={remove}>
            <SessionFacts project={project} session={session} />
            <p class="facts">
              <span>
                Started <Time at={session.started_at} as="full" /> in <Text of={session.cwd} />
              </span>
            </p>
          </Heading>
          <Choices
            label="Events to show"
            of={Object.entries(VIEWS).map(([view, label]) => ({
              label,
              href: withQuery(url, { show: view }),
              chosen: view === show,
            }))}
          />
          {events.items.length === 0 && (
            <Empty title="Nothing to show">
              {show === "all"
                ? "No events are kept for this part of the session."
                : "This session has nothing of that kind."}
            </Empty>
          )}
          <ol class="events">
            {events.items.map((event) => (
              <EventItem event={event} />
            ))}
          </ol>
          <Pager of={events} url={url} query={{ show }} />
        </div>
      </Layout>,
    );
  })
  .get("/sessions/:session/delete", async (visit) => {
    const project = projectOf(visit);
    const { session } = await ask(visit, browseSession, visit.req.param());
    return visit.html(
      <Layout title="Delete this session?" project={project} tab="Sessions">
        <Heading title="Delete this session?" />
        <Confirm verb="Delete for good" back={sessionUrl(project, session.id)}>
          <blockquote>
            <Text of={sessionTitle(session)} />
            <SessionFacts project={project} session={session} />
          </blockquote>
          <p>
            Its events go, with the notes and pages that came from it. This cannot be undone. The agent's own transcript
            stays where it is, and is not read in again.
          </p>
        </Confirm>
      </Layout>,
    );
  })
  .post("/sessions/:session/delete", async (visit) => {
    const project = projectOf(visit);
    const deleted = await ask(visit, purgeSession, { ...visit.req.param(), confirm: true });
    const back = { href: projectUrl(project, "sessions"), label: "Back to the sessions" };
    return visit.html(<Done title="The session is deleted" project={project} deleted={deleted} back={back} />);
  });
