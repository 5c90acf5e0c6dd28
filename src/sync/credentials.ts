// Each server's token, in one private file that no backup includes.

import { existsSync, readFileSync } from "node:fs";
import { dataPath } from "../host/data-dir.ts";
import { decoded, text } from "../host/fields.ts";
import type { Host } from "../host/host.ts";
import { replaceFile } from "../host/replace-file.ts";

const read = (path: string): string => (existsSync(path) ? readFileSync(path, "utf8").trim() : "");

export const savedToken = (host: Host, server: string): string =>
  text(decoded(read(dataPath(host, "servers")))[server]);

export const tokenFor = (host: Host, server: string): string =>
  savedToken(host, server) || (host.env.AI_MEMORY_AUTH_TOKEN?.trim() ?? "");

/** With no token, forgets the server. */
export function saveToken(host: Host, server: string, token: string | undefined): void {
  const path = dataPath(host, "servers");
  const saved = JSON.stringify({ ...decoded(read(path)), [server]: token }, null, 2);
  replaceFile(path, `${saved}\n`);
}
