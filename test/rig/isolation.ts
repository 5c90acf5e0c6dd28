// A real agent only ever runs with an empty environment, in namespaces that have no network but loopback and
// that take every process with them when the test ends.
import { test } from "bun:test";
import { networkInterfaces, userInfo } from "node:os";

const SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin";
const TEST_TIMEOUT_MS = 600_000;

function inNamespaces(command: string[]): string[] {
  const { uid, homedir } = userInfo();
  // An agent that asks the system for the home directory finds it empty, unless this checkout is in there.
  const hideHome = import.meta.dir.startsWith(`${homedir}/`) ? "" : 'mount -t tmpfs none "$0" &&';
  return [
    ...["unshare", ...(uid === 0 ? [] : ["--map-root-user"]), "--net", "--pid", "--fork", "--kill-child"],
    ...["--mount-proc", "sh", "-c", `ip link set lo up && ${hideHome} "$@"; exit $?`, homedir, ...command],
  ];
}

const { RIG_KEEP, RIG_RECORD } = process.env;
const env = { PATH: SYSTEM_PATH, LANG: "C.UTF-8", RIG_ISOLATED: "1", RIG_KEEP, RIG_RECORD };

function obstacle(): string | undefined {
  if (process.platform !== "linux") return "they need Linux";
  if (!Bun.which("unshare", { PATH: SYSTEM_PATH })) return "unshare is not installed";
  const { success, stderr } = Bun.spawnSync(inNamespaces(["true"]), { env });
  return success ? undefined : `namespaces are unavailable (${stderr.toString().trim()})`;
}

export const isIsolated = (): boolean =>
  process.env.RIG_ISOLATED === "1" && Object.keys(networkInterfaces()).every((name) => name === "lo");

/** Declares a test of `file` that runs in a second `bun test`, inside the namespaces. */
export function isolatedTest(file: string, name: string, body: () => Promise<void>): void {
  if (isIsolated()) {
    test(name, body, TEST_TIMEOUT_MS);
    return;
  }
  const reason = obstacle();
  if (reason && !(process.env.CI === "true" && process.platform === "linux")) {
    console.warn(`Skipped "${name}". Real agents cannot run here: ${reason}.`);
    test.skip(name, body);
    return;
  }
  const relaunch = async (): Promise<void> => {
    if (reason) throw new Error(`CI must run the real agents, but ${reason}.`);
    const command = inNamespaces([process.execPath, "test", file, "-t", `^${RegExp.escape(name)}$`]);
    const child = Bun.spawn(command, { env, stdout: "inherit", stderr: "pipe" });
    const [report, status] = await Promise.all([child.stderr.text(), child.exited]);
    if (status !== 0) throw new Error(report);
  };
  test(name, relaunch, TEST_TIMEOUT_MS);
}
