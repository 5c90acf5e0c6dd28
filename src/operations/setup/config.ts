import { z } from "zod";
import { loadConfig, SETTINGS, type SettingKey, settingFrom, variableOf } from "../../host/config.ts";
import { withSetting } from "../../host/config-edit.ts";
import { dataPath, refuseForeignDataDir } from "../../host/data-dir.ts";
import { Failure, messageOf } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { plainKey, readToml } from "../../host/toml.ts";
import { changeFile } from "../../install/change-file.ts";
import { hostOperation } from "../operation.ts";

const KEYS = Object.keys(SETTINGS) as SettingKey[];

const keyInput = z.string().describe("Such as llm_provider");

function keyNamed(typed: string): SettingKey {
  const key = KEYS.find((known) => known === plainKey(typed) || variableOf(known) === typed);
  if (key) return key;
  const advice = /api.?key/i.test(typed)
    ? "Keys are read from the environment only"
    : "`ai-memory config get` lists them";
  throw new Failure("not_found", `There is no setting "${typed}". ${advice}.`);
}

async function save(host: Host, key: SettingKey, value?: string | number | boolean) {
  await refuseForeignDataDir(host);
  const file = dataPath(host, "config");
  const rewrite = (text = "") => ({ text: withSetting(text, key, value), disposable: true, done() {} });
  const { error } = changeFile(file, true, rewrite);
  if (error) throw new Failure("invalid", error);
  const variable = variableOf(key);
  return { key, value: value ?? SETTINGS[key].fallback, file, overridden_by: host.env[variable] ? variable : null };
}

export const getConfig = hostOperation({
  name: "get",
  description: "Show one setting, or all of them and where each comes from",
  input: z.object({ key: keyInput.optional() }),
  async runOn(host, { key }) {
    const problems: string[] = [];
    const file = await readToml(dataPath(host, "config"));
    const config = await loadConfig(host, (fault) => problems.push(messageOf(fault)));
    const settings = (key === undefined ? KEYS : [keyNamed(key)]).map((name) => ({
      key: name,
      value: config[name],
      source: host.env[variableOf(name)] ? variableOf(name) : file.has(name) ? "config.toml" : "default",
    }));
    return { settings, problems };
  },
});

export const setConfig = hostOperation({
  name: "set",
  description: "Change a setting in config.toml, leaving the rest of the file as it is",
  input: z.object({ key: keyInput, value: z.string() }),
  async runOn(host, input) {
    const key = keyNamed(input.key);
    return save(host, key, settingFrom(key, input.value, key));
  },
});

export const unsetConfig = hostOperation({
  name: "unset",
  description: "Put a setting back to its default",
  input: z.object({ key: keyInput }),
  runOn: async (host, { key }) => save(host, keyNamed(key)),
});
