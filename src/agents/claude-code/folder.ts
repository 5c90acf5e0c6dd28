import { join, resolve } from "node:path";
import type { Host } from "../../host/host.ts";

export const claudeFolder = ({ env, home }: Host): string => resolve(env.CLAUDE_CONFIG_DIR || join(home, ".claude"));
