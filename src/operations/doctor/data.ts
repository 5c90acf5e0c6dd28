// The checks of what is in the data directory.
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../../package.json";
import { ago, plural } from "../../events/wording.ts";
import { dataPath } from "../../host/data-dir.ts";
import { messageOf } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { recentProblems } from "../../host/problems.ts";
import { executablePath } from "../../install/executable.ts";
import { damageIn } from "../../store/sqlite.ts";
import { isDamage } from "../../store/sqlite-driver.ts";
import type { Context } from "../context.ts";
import { type Finding, note, ok, problem } from "./finding.ts";

const START_DEADLINE_MS = 10_000;

function versionOf(executable: string): string | undefined {
  try {
    const { success, stdout } = Bun.spawnSync([executable, "--version"], {
      timeout: START_DEADLINE_MS,
      windowsHide: true,
    });
    return success ? /^\d+\.\d+\.\d+\S*/.exec(stdout.toString())?.[0] : undefined;
  } catch {
    return undefined;
  }
}

export function checkExecutable(host: Host): Finding {
  const path = executablePath(host);
  const fail = (cause: string) =>
    problem("Executable", `${path}, which agents call, ${cause}.`, "ai-memory setup --apply");
  if (!existsSync(path)) return fail("is not there");
  const found = versionOf(path);
  if (!found) return fail("does not start");
  return Bun.semver.order(found, version) < 0
    ? fail(`is still version ${found}`)
    : ok("Executable", `${path} runs (${found}).`);
}

/** Permissions alone would not show a full disk. */
export function checkWritable(subject: string, folder: string): Finding {
  const probe = join(folder, `.probe-${process.pid}`);
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(probe, "probe");
    rmSync(probe);
    return ok(subject, `${folder} can be written.`);
  } catch (error) {
    return problem(
      subject,
      `Nothing can be written to ${folder}: ${messageOf(error)}.`,
      `Make ${folder} a folder that you own, on a disk with free space.`,
    );
  }
}

export function checkSpool(host: Host): Finding[] {
  const folder = dataPath(host, "damaged");
  const damaged = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")).length : 0;
  const setAside = note(
    "Spool",
    `${plural(damaged, "damaged file")} had to be set aside in ${folder}.`,
    "ai-memory import --all",
  );
  return [checkWritable("Spool", dataPath(host, "spool")), ...(damaged > 0 ? [setAside] : [])];
}

const REPAIR = "ai-memory doctor --repair";

/** A repair cures no lock, full disk or newer format. */
export const brokenStore = (error: unknown): Finding =>
  isDamage(error)
    ? problem("Store", messageOf(error).replace(/ Run `.*/, ""), REPAIR)
    : problem("Store", messageOf(error), "Remove the cause. Hooks record to the spool until then.");

export async function checkStore({ host, store }: Context): Promise<Finding> {
  const [damage, path] = [await damageIn(store), dataPath(host, "database")];
  return damage ? problem("Store", `${path} is damaged: ${damage}`, REPAIR) : ok("Store", `${path} is sound.`);
}

export const checkLog = (host: Host): Finding[] =>
  recentProblems(host).map(({ message, count, at }) =>
    problem(
      "Log",
      `${message} (${plural(count, "time")}, last ${ago(at, Date.now())})`,
      "Once the cause is gone: ai-memory doctor --clear-log",
    ),
  );
