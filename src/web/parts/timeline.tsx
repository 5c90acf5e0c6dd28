import { plural } from "../../events/wording.ts";
import type { TimelineEntry } from "../../operations/browse/sessions.ts";
import { sessionUrl } from "../urls.ts";
import { Empty } from "./layout.tsx";
import { Agent, agentTitle, Text, Time } from "./text.tsx";

interface Of {
  project: string;
  session: TimelineEntry;
}

export const sessionTitle = ({ title }: TimelineEntry): string => title || "Untitled session";

export const SessionFacts = ({ project, session }: Of) => {
  const { agent, handed_from: from, teammate, attended, files, outcome } = session;
  return (
    <p class="facts">
      <span>
        <Agent id={agent} />
        {from && (
          <>
            {from.continued ? " took over from " : " was briefed by "}
            <a href={sessionUrl(project, from.id)}>{agentTitle(from.agent)}</a>
          </>
        )}
      </span>
      {teammate && <Text of={`by ${teammate}`} />}
      <Time at={session.last_work_at ?? session.started_at} />
      {files.length > 0 && <span>{plural(files.length, "file")}</span>}
      {!attended && <span>unattended</span>}
      {outcome === "unfinished" && <span>unfinished</span>}
    </p>
  );
};

export const Timeline = ({ project, sessions }: { project: string; sessions: TimelineEntry[] }) =>
  sessions.length === 0 ? (
    <Empty title="No sessions here">
      Work with an agent in this project, or bring in earlier sessions with <code>ai-memory import</code>.
    </Empty>
  ) : (
    <ol class="timeline">
      {sessions.map((session, index) => (
        <li
          data-agent={session.agent}
          class={
            session.handed_from?.continued && session.handed_from.id === sessions[index + 1]?.id ? "joined" : undefined
          }
        >
          <a class="title" href={sessionUrl(project, session.id)}>
            <Text of={sessionTitle(session)} />
          </a>
          <SessionFacts project={project} session={session} />
        </li>
      ))}
    </ol>
  );
