import { join, resolve } from "node:path";

export type Environment = Readonly<Record<string, string | undefined>>;

/** Everything that the program takes from the machine it runs on, read once and passed in. */
export interface Host {
  env: Environment;
  platform: NodeJS.Platform;
  home: string;
  /** Empty for a request over HTTP, which comes from no directory here. */
  cwd: string;
  dataDir: string;
  /** A PostgreSQL database that takes the place of the data directory's own. */
  databaseUrl?: string;
}

/** Where the data is kept when nothing but the home directory is known. */
export function usualDataDir({ platform, home }: Pick<Host, "platform" | "home">): string {
  const base =
    platform === "win32" ? "AppData/Local" : platform === "darwin" ? "Library/Application Support" : ".local/share";
  return join(home, base, "ai-memory-ts");
}

function workingDirectory(home: string): string {
  try {
    return process.cwd();
  } catch {
    // The directory has been deleted. A hook's payload still says where the session is.
    return home;
  }
}

export function currentHost(dataDirFlag?: string): Host {
  const { env, platform } = process;
  const home = (platform === "win32" ? env.USERPROFILE : env.HOME) || process.getBuiltinModule("node:os").homedir();
  const cwd = workingDirectory(home);
  const chosen = (dataDirFlag || env.AI_MEMORY_DATA_DIR)?.replace(/^~(?=[/\\]|$)/, () => home);
  const base = platform === "win32" ? env.LOCALAPPDATA : platform === "darwin" ? undefined : env.XDG_DATA_HOME;
  const dataDir = chosen || (base ? join(base, "ai-memory-ts") : usualDataDir({ platform, home }));
  return { env, platform, home: resolve(cwd, home), cwd, dataDir: resolve(cwd, dataDir) };
}

/** Where a program is on the host's PATH, which Windows may spell `Path`. */
export const findProgram = ({ env }: Host, name: string): string | undefined =>
  Bun.which(name, { PATH: env.PATH ?? env.Path ?? "" }) ?? undefined;
