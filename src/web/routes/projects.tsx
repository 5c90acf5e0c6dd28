import { plural } from "../../events/wording.ts";
import { partOf } from "../../operations/browse/paging.ts";
import { listProjects } from "../../operations/projects/projects.ts";
import { GLOBAL } from "../../store/page-tables.ts";
import { Empty, Heading, Layout } from "../parts/layout.tsx";
import { Pager } from "../parts/navigation.tsx";
import { Text, Time } from "../parts/text.tsx";
import { ask, pageNumberOf, type Visit } from "../request.ts";
import { HOME, projectLabel, projectUrl } from "../urls.ts";

const PROJECTS_PER_PAGE = 50;

const NoProjects = ({ isTeamUser }: { isTeamUser: boolean }) =>
  isTeamUser ? (
    <Empty title="No project is shared with you yet">
      Run <code>ai-memory connect</code> with this server's address in one of yours, or ask a teammate for access.
    </Empty>
  ) : (
    <Empty title="Nothing is recorded yet">
      Connect your agents with <code>ai-memory setup</code> and work as usual. To bring in earlier sessions, run{" "}
      <code>ai-memory import</code> in a project.
    </Empty>
  );

export async function showProjects(visit: Visit) {
  const { projects } = await ask(visit, listProjects);
  const part = partOf(projects, pageNumberOf(visit), PROJECTS_PER_PAGE);
  const isTeamUser = visit.var.context.store.user !== undefined;
  const global = !isTeamUser && (
    <a class="button" href={projectUrl(GLOBAL, "wiki")}>
      {projectLabel(GLOBAL)}
    </a>
  );
  return visit.html(
    <Layout title="Projects">
      <div class="narrow">
        <Heading title="Projects" actions={global} />
        {projects.length === 0 && <NoProjects isTeamUser={isTeamUser} />}
        <ul class="rows">
          {part.items.map(({ name, sessions, pages, last_work_at, directories }) => (
            <li>
              <div>
                <a class="title" href={projectUrl(name)}>
                  <Text of={name} />
                </a>
                <p class="facts">
                  <span>{plural(sessions, "session")}</span>
                  <span>{plural(pages, "page")}</span>
                  {directories.slice(-1).map((directory) => (
                    <Text of={directory} />
                  ))}
                </p>
              </div>
              {last_work_at && <Time at={last_work_at} />}
            </li>
          ))}
        </ul>
        <Pager of={part} url={HOME} />
      </div>
    </Layout>,
  );
}
