// Looks for memory that has reached the wrong project. It reads where things are filed, never what they say.
import { existsSync } from "node:fs";
import { z } from "zod";
import { locate } from "../../projects/locate.ts";
import { realPath, within } from "../../projects/paths.ts";
import { findWorkplace } from "../../projects/registry.ts";
import type { Checkout } from "../../store/tables.ts";
import { type Context, requireProject } from "../context.ts";
import { operation } from "../operation.ts";
import { refresh } from "../refresh.ts";

export type Finding = { entity_id: string; landed_project: string } & (
  | { check: "session_wrong_bucket"; entity_kind: "session"; expected_project: string | null; cwd: string }
  | { check: "project_spans_directories"; entity_kind: "project"; directories: string[] }
  | { check: "handoff_crossed_projects"; entity_kind: "handoff"; expected_project: string; from: string; to: string }
);

/** The project that a session's directory belongs to, if that is provably not the one that holds the session. */
async function rightfulProject({ host, store }: Context, cwd: string, projectId: string, own: Checkout[]) {
  const place = (await locate(host, cwd).catch(() => undefined))?.place;
  if (!place) return undefined;
  const found = (await findWorkplace(store, host, place))?.project;
  if (found ? found.id === projectId : !existsSync(cwd)) return undefined;
  // It was filed rightly if its project stood there at the time, and has since moved or gone.
  const directory = realPath(cwd);
  const stoodThere = ({ path }: Checkout): boolean =>
    within(path, directory) !== undefined && (!found || within(place.path, path) !== undefined);
  return own.some(stoodThere) ? undefined : { name: found?.name ?? null };
}

async function misfiledSessions(context: Context, checkouts: Map<string, Checkout[]>): Promise<Finding[]> {
  const { db, origin } = context.store;
  const sessions = await db
    .selectFrom("sessions")
    .innerJoin("projects", "projects.id", "project_id")
    .select(["sessions.id", "cwd", "project_id", "name"])
    .where("sessions.origin", "=", origin)
    .execute();
  const findings: Finding[] = [];
  for (const alike of Map.groupBy(sessions, ({ project_id, cwd }) => `${project_id} ${cwd}`).values()) {
    const [first] = alike;
    const rightful =
      first && (await rightfulProject(context, first.cwd, first.project_id, checkouts.get(first.project_id) ?? []));
    if (!rightful) continue;
    for (const { id, cwd, name } of alike) {
      const where = { landed_project: name, expected_project: rightful.name, cwd };
      findings.push({ check: "session_wrong_bucket", entity_kind: "session", entity_id: id, ...where });
    }
  }
  return findings;
}

const LINKS = ["id", "path", "fingerprint", "remote", "anchor"] as const;

/** One directory from each set of checkouts that no move, shared history or confirmed join connects. */
function unrelatedDirectories(checkouts: Checkout[]): string[] {
  let families: Checkout[][] = [];
  for (const checkout of checkouts) {
    const kin = families.filter((family) =>
      family.some((other) => LINKS.some((link) => checkout[link] && checkout[link] === other[link])),
    );
    families = [...families.filter((family) => !kin.includes(family)), [checkout, ...kin.flat()]];
  }
  return families.flatMap((family) => (family.some(({ joined }) => joined) ? [] : (family[0]?.path ?? [])));
}

async function crossedHandoffs({ store }: Context): Promise<Finding[]> {
  const crossed = await store.db
    .selectFrom("claims")
    .innerJoin("sessions as source", "source.id", "source_id")
    .innerJoin("sessions as receiver", "receiver.id", "receiver_id")
    .innerJoin("projects as sent", "sent.id", "source.project_id")
    .innerJoin("projects as landed", "landed.id", "receiver.project_id")
    .select(["claims.id as entity_id", "landed.name as landed_project", "sent.name as expected_project"])
    .select(["source.id as from", "receiver.id as to"])
    .whereRef("sent.id", "!=", "landed.id")
    .execute();
  return crossed.map((claim) => ({ check: "handoff_crossed_projects", entity_kind: "handoff", ...claim }));
}

export const auditContamination = operation({
  name: "audit-contamination",
  description: "Check that no session, directory or handoff has reached the wrong project",
  input: z.object({ project: z.string().optional().describe("Only this project; default: all") }),
  onlyReads: true,
  async run(context, { project }) {
    const { db } = context.store;
    await refresh(context);
    const only = project === undefined ? undefined : (await requireProject(context, project)).name;
    const rows = await db.selectFrom("checkouts").selectAll().orderBy("seen_at").execute();
    const checkouts = Map.groupBy(rows, ({ project_id }) => project_id);
    const spanning = (await db.selectFrom("projects").selectAll().execute()).flatMap(({ id, name }): Finding[] => {
      const directories = unrelatedDirectories(checkouts.get(id) ?? []);
      const check = "project_spans_directories";
      return directories.length > 1
        ? [{ check, entity_kind: "project", entity_id: id, landed_project: name, directories }]
        : [];
    });
    const findings = [
      ...(await misfiledSessions(context, checkouts)),
      ...spanning,
      ...(await crossedHandoffs(context)),
    ].filter(
      (finding) =>
        !only ||
        finding.landed_project === only ||
        ("expected_project" in finding && finding.expected_project === only),
    );
    const count = (check: Finding["check"]): number => findings.filter((finding) => finding.check === check).length;
    const summary = {
      sessions_misbucketed: count("session_wrong_bucket"),
      projects_spanning_directories: count("project_spans_directories"),
      handoffs_crossed: count("handoff_crossed_projects"),
    };
    return { summary, findings };
  },
});
