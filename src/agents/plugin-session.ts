import type { HookReport } from "./agent.ts";
import type { Fields } from "./fields.ts";

/** Our own plugins say whether a person is there. */
export const pluginSession = ({ unattended }: Fields): Partial<HookReport> =>
  typeof unattended === "boolean" ? { attended: !unattended } : {};
