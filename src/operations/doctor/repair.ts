// A damaged store is set aside, and made again from what can be read of it, the spool, the transcripts and the wiki.
import { existsSync, readdirSync, statSync } from "node:fs";
import { salvage } from "../../backup/salvage.ts";
import { discoverTranscripts } from "../../capture/discover.ts";
import { markAllBehind } from "../../handoff/windows.ts";
import { loadConfig } from "../../host/config.ts";
import { dataPath } from "../../host/data-dir.ts";
import type { Host } from "../../host/host.ts";
import { createPlaceless } from "../../projects/placeless.ts";
import { GLOBAL } from "../../store/page-tables.ts";
import { damageIn, openSqlite } from "../../store/sqlite.ts";
import { isDamage } from "../../store/sqlite-driver.ts";
import { writeRulePages } from "../../wiki/generate.ts";
import { mirrorPages } from "../../wiki/mirror.ts";
import { folderOf } from "../../wiki/paths.ts";
import type { Context } from "../context.ts";
import { readAll } from "../import/transcripts.ts";
import { refresh } from "../refresh.ts";
import { settleWithEdits } from "../settle.ts";
import { type Finding, note } from "./finding.ts";

/** A lock, a full disk or a newer format is thrown instead: a new store would cure none of them. */
async function isDamaged(host: Host): Promise<boolean> {
  try {
    const store = await openSqlite(host);
    return (await damageIn(store).finally(() => store.db.destroy())) !== undefined;
  } catch (error) {
    if (isDamage(error)) return true;
    throw error;
  }
}

/** A project that left no transcript and nothing in the spool is known only by its folder. */
async function adoptWikiFolders({ host, store }: Context): Promise<void> {
  const wiki = dataPath(host, "wiki");
  const projects = await store.db.selectFrom("projects").selectAll().execute();
  const owned = new Set([GLOBAL, ...projects.map(folderOf)]);
  for (const entry of existsSync(wiki) ? readdirSync(wiki, { withFileTypes: true }) : []) {
    if (entry.isDirectory() && !entry.name.startsWith(".") && !owned.has(entry.name))
      await createPlaceless(store, entry.name);
  }
}

async function rebuild(context: Context): Promise<void> {
  const { host, store } = context;
  await refresh(context);
  // Sessions from before ai-memory was here were never ours, unless they were imported.
  const found = await discoverTranscripts(host, { since: statSync(host.dataDir).birthtimeMs });
  const known = await store.db.selectFrom("transcripts").select(["path", "agent"]).execute();
  await readAll(context, [...found, ...known]);
  await adoptWikiFolders(context);
  await settleWithEdits(context);
  const projects = await store.db.selectFrom("projects").select("id").execute();
  for (const { id } of [...projects, { id: GLOBAL }]) await writeRulePages(store, id);
  await mirrorPages(context);
  await markAllBehind(host);
}

export async function repair(host: Host): Promise<Finding[]> {
  const aside = (await isDamaged(host)) ? await salvage(host) : undefined;
  const context = { host, config: await loadConfig(host, () => {}), store: await openSqlite(host) };
  try {
    const isEmpty = !(await context.store.db.selectFrom("projects").select("id").executeTakeFirst());
    if (!aside && !isEmpty) return [];
    await rebuild(context);
  } finally {
    await context.store.db.destroy();
  }
  const done = aside ? `The damaged store is in ${aside}. A new one was built` : "The store was built";
  return [note("Repair", `${done} from all that could be read.`, "For older sessions: ai-memory import --all")];
}
