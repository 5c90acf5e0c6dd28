// A token is 256 random bits, so one fast hash keeps it safe. Only the owner's is kept in the clear, in their own files.
import { linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dataPath } from "../host/data-dir.ts";
import { codeOf, Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";

export const newToken = (): string => `aim_${crypto.getRandomValues(new Uint8Array(32)).toHex()}`;

/** A token as it was pasted: after "Bearer", in quotes, or amid all that `user add` printed. */
export const tokenIn = (pasted: string): string => /(?<![\w-])aim_[0-9a-f]{64}(?![\w-])/.exec(pasted)?.[0] ?? pasted;

export const hashOf = (token: string): string => Bun.SHA256.hash(token, "hex");

/** The token of the data directory's owner, made when it is first asked for. */
export function localToken(host: Host): string {
  const path = dataPath(host, "token");
  const draft = `${path}.${process.pid}`;
  mkdirSync(host.dataDir, { recursive: true });
  writeFileSync(draft, `${newToken()}\n`, { mode: 0o600 });
  try {
    // Of two processes, one links its whole file and the other reads it.
    linkSync(draft, path);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  } finally {
    rmSync(draft);
  }
  const token = readFileSync(path, "utf8").trim();
  if (!token) throw new Failure("invalid", `${path} is empty. Delete it, and a new token is made.`);
  return token;
}
