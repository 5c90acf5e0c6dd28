import { join, resolve } from "node:path";
import type { Host } from "../../host/host.ts";

export const qwenFolder = ({ env, home }: Host): string => resolve(env.QWEN_HOME || join(home, ".qwen"));
