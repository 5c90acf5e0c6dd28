import { findProgram, type Host } from "./host.ts";

const DEADLINE_MS = 700;

/** A repository's configuration can name programs. None of them may run because we looked at it. */
const INERT = ["core.fsmonitor=false", "core.hooksPath=/dev/null", "log.showSignature=false", "protocol.allow=never"];

/** A hook exits without waiting for an answer that it turned out not to need. */
const running = new Set<Bun.Subprocess>();
process.once("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});

/** What git prints, or nothing when it is missing, fails or is too slow. */
export async function git(
  host: Host,
  directory: string,
  args: string[],
  settings: string[] = [],
): Promise<string | undefined> {
  const program = findProgram(host, "git");
  if (!program) return undefined;
  const inherited = Object.entries(host.env).filter(([name]) => !name.startsWith("GIT_"));
  const options = [...INERT, ...settings].flatMap((setting) => ["-c", setting]);
  const child = Bun.spawn([program, "-C", directory, "--no-optional-locks", ...options, ...args], {
    cwd: "/",
    env: { ...Object.fromEntries(inherited), GIT_NO_LAZY_FETCH: "1" },
    stdin: "ignore",
    stderr: "ignore",
    timeout: DEADLINE_MS,
    killSignal: "SIGKILL",
    windowsHide: true,
  });
  running.add(child);
  const [output, code] = [child.stdout.text(), await child.exited];
  running.delete(child);
  return code === 0 ? output : undefined;
}
