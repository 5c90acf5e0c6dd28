import { existsSync } from "node:fs";
import { plural } from "../../events/wording.ts";
import { dataPath } from "../../host/data-dir.ts";
import { strayFolders } from "../../wiki/folders.ts";
import { mirrorPages } from "../../wiki/mirror.ts";
import type { Context } from "../context.ts";
import { checkWritable } from "./data.ts";
import { type Finding, note, ok, problem } from "./finding.ts";

export async function checkWiki(context: Context): Promise<Finding> {
  const { host, store } = context;
  const folder = dataPath(host, "wiki");
  const access = existsSync(folder) ? checkWritable("Wiki", folder) : undefined;
  if (access?.level === "problem") return access;

  await mirrorPages(context);
  const behind = await store.db.selectFrom("unmirrored").select("key").execute();
  if (behind.length > 0) {
    const message = `The files of ${plural(behind.length, "page")} could not be brought up to date.`;
    return problem("Wiki", message, `Make everything under ${folder} writable, then: ai-memory doctor --clear-log`);
  }
  const strays = await strayFolders(host, store);
  return strays.length > 0
    ? note("Wiki", `Pages in ${strays.join(", ")} belong to no project, so they are not searched.`, "ai-memory reindex")
    : ok("Wiki", `${folder} is up to date.`);
}
