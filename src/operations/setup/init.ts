import { existsSync } from "node:fs";
import { z } from "zod";
import { SETTINGS, variableOf } from "../../host/config.ts";
import { dataPath } from "../../host/data-dir.ts";
import { backUp } from "../../install/user-file.ts";
import { openSqlite } from "../../store/sqlite.ts";
import { flag, hostOperation } from "../operation.ts";

/** Commented out, so that a later version's defaults still apply. */
const configTemplate = (): string =>
  Object.entries(SETTINGS)
    .map(
      ([key, { about, fallback }]) => `# ${about} (${variableOf(key)})\n# ${key} = ${JSON.stringify(fallback ?? "")}\n`,
    )
    .join("\n");

export const init = hostOperation({
  name: "init",
  description: "Create the data directory and a config.toml that lists every setting (optional)",
  input: z.object({ force: flag("Replace config.toml, keeping a backup") }),
  async runOn(host, { force }) {
    await (await openSqlite(host)).db.destroy();
    const config = dataPath(host, "config");
    const existed = existsSync(config);
    const backup = existed && force ? backUp(config) : null;
    if (!existed || force) await Bun.write(config, configTemplate());
    return { data_dir: host.dataDir, config, config_written: !existed || force, backup };
  },
});
