import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fields } from "../host/fields.ts";
import type { Setup } from "./setup.ts";

/** A file that is missing or broken sets nothing. */
function settingIn(file: string, key: string): unknown {
  try {
    const settings: unknown = Bun.JSONC.parse(readFileSync(file, "utf8"));
    return key.split(".").reduce((value, name) => fields(value)[name], settings);
  } catch {
    return undefined;
  }
}

/** For an agent with a setting that turns every hook off. `projectFiles` override the user's, the first foremost. */
export const switchedOffBy =
  (key: string, off: boolean, projectFiles: string[]): Setup["obstacle"] =>
  async ({ host, folder }) => {
    const files = [...projectFiles.map((file) => join(host.cwd, file)), join(folder, "settings.json")];
    const file = files.find((path) => settingIn(path, key) !== undefined);
    if (!file || settingIn(file, key) !== off) return undefined;
    return { problem: `"${key}": ${off} turns every hook off.`, fix: `Remove that setting from ${file}.` };
  };
