import type { Fields } from "../host/fields.ts";
import type { HookReport } from "./agent.ts";

/** Our own plugins say whether a person is there. */
export const pluginSession = ({ unattended }: Fields): Partial<HookReport> =>
  typeof unattended === "boolean" ? { attended: !unattended } : {};
