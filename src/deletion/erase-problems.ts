import { existsSync, readFileSync } from "node:fs";
import { dataPath } from "../host/data-dir.ts";
import type { Host } from "../host/host.ts";
import { replaceFile } from "../host/replace-file.ts";
import type { Store } from "../store/store.ts";
import type { Project } from "../store/tables.ts";
import { folderOf } from "../wiki/paths.ts";

/** Takes the lines that name a project, its directories or its transcripts out of the log. Call it before the purge. */
export async function eraseProblems({ db }: Store, host: Host, project: Project): Promise<void> {
  const sessions = db.selectFrom("sessions").select("id").where("project_id", "=", project.id);
  const paths = await db
    .selectFrom("checkouts")
    .select("path")
    .where("project_id", "=", project.id)
    .union(db.selectFrom("sessions").select("root as path").where("project_id", "=", project.id))
    .union(db.selectFrom("transcripts").select("path").where("session_id", "in", sessions))
    .execute();
  const marks = [
    `"${project.name}"`,
    dataPath(host, "wiki", folderOf(project)),
    ...paths.flatMap(({ path }) => path || []),
  ];
  const log = dataPath(host, "problems");
  for (const file of [log, `${log}.old`].filter((file) => existsSync(file))) {
    const lines = readFileSync(file, "utf8").split("\n");
    replaceFile(file, lines.filter((line) => !marks.some((mark) => line.includes(mark))).join("\n"));
  }
}
