import { Failure } from "../host/failure.ts";
import type { Store } from "./store.ts";
import type { Session } from "./tables.ts";

export const sessionById = ({ db }: Store, id: string): Promise<Session | undefined> =>
  db.selectFrom("sessions").selectAll().where("id", "=", id).executeTakeFirst();

/** The project's session that `wanted` names: by our id, the start of it, or the agent's own. */
export async function findSession({ db }: Store, projectId: string, wanted: string): Promise<Session> {
  const prefix = /^[0-9a-f]{4,}$/i.test(wanted) ? `${wanted.toLowerCase()}%` : "";
  const [found, another] = await db
    .selectFrom("sessions")
    .selectAll()
    .where("project_id", "=", projectId)
    .where((where) => where.or([where("id", "like", prefix), where("vendor_id", "=", wanted)]))
    .limit(2)
    .execute();
  if (!found) throw new Failure("not_found", `This project has no session "${wanted}".`);
  if (another) throw new Failure("invalid", `"${wanted}" names more than one session. Give more of its id.`);
  return found;
}

export const filesOf = (session: Session): string[] => JSON.parse(session.files);
