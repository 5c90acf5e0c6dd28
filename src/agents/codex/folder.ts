import { join, resolve } from "node:path";
import type { Host } from "../../host/host.ts";

export const codexFolder = ({ env, home }: Host): string => resolve(env.CODEX_HOME || join(home, ".codex"));
