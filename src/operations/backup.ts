import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import { readArchive, writeArchive } from "../backup/archive.ts";
import { collect, stage, swapIn } from "../backup/contents.ts";
import { withScratch } from "../backup/set-aside.ts";
import { isoMinute } from "../events/wording.ts";
import { markAllBehind } from "../handoff/windows.ts";
import { dataPath, refuseForeignDataDir } from "../host/data-dir.ts";
import { Failure } from "../host/failure.ts";
import { openContext } from "./context.ts";
import { flag, hostOperation, operation } from "./operation.ts";
import { settle, settleWithEdits } from "./settle.ts";

export const backup = operation({
  name: "backup",
  description: "Save the store, the wiki and the settings in one archive. Agents can keep working",
  input: z.object({ to: z.string().describe("A new .tar.gz file, or a folder to put one in") }),
  onlyReads: true,
  async run(context, { to }) {
    const { host, store } = context;
    const target = resolve(host.cwd, to);
    const isFolder = /[/\\]$/.test(to) || statSync(target, { throwIfNoEntry: false })?.isDirectory();
    const path = isFolder ? join(target, `ai-memory-${isoMinute(Date.now()).replace(":", "")}.tar.gz`) : target;
    if (existsSync(path)) throw new Failure("conflict", `${path} already exists. Name another file with --to.`);
    await settleWithEdits(context);
    const files = await withScratch(dirname(path), (scratch) => collect(host, store, scratch));
    await writeArchive(path, files);
    return { path, bytes: statSync(path).size };
  },
});

export const restore = hostOperation({
  name: "restore",
  description: "Replace the memory with a backup's. What has been deleted since stays deleted",
  input: z.object({
    from: z.string().describe("The archive that `backup` made"),
    force: flag("Replace the present store, which is kept in `replaced/`"),
  }),
  async runOn(host, { from, force }) {
    await refuseForeignDataDir(host);
    const { madeAt, files } = await readArchive(resolve(host.cwd, from));
    if (!force && existsSync(dataPath(host, "database"))) {
      const kept = dataPath(host, "replaced");
      throw new Failure("conflict", `There is a store already. --force moves it to ${kept} and restores the backup.`);
    }
    const replaced = await withScratch(dataPath(host, "replaced"), async (dataDir) => {
      await stage({ ...host, dataDir }, files);
      return swapIn(host, { ...host, dataDir });
    });
    await markAllBehind(host);
    const context = await openContext(host);
    await settle(context).finally(() => context.store.db.destroy());
    return { made_at: madeAt, replaced };
  },
});
