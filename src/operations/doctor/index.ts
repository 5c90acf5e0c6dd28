import { rmSync } from "node:fs";
import { z } from "zod";
import { commandLine, shellOn } from "../../agents/command-line.ts";
import { loadConfig } from "../../host/config.ts";
import { dataPath, refuseForeignDataDir } from "../../host/data-dir.ts";
import { messageOf } from "../../host/failure.ts";
import { currentHost, type Host } from "../../host/host.ts";
import { openSqlite } from "../../store/sqlite.ts";
import type { Context } from "../context.ts";
import { flag, hostOperation } from "../operation.ts";
import { refresh } from "../refresh.ts";
import { checkAgents } from "./agents.ts";
import { brokenStore, checkExecutable, checkLog, checkSpool, checkStore } from "./data.ts";
import { type Finding, problem } from "./finding.ts";
import { repair } from "./repair.ts";
import { checkWiki } from "./wiki.ts";

/** A broken setting or store is a finding here, where any other operation would stop at it. */
async function examine(host: Host): Promise<Finding[]> {
  const findings = [checkExecutable(host), ...checkSpool(host)];
  const config = await loadConfig(host, (fault) =>
    findings.push(problem("Settings", messageOf(fault), "Correct it, or remove it to get the default.")),
  );
  let context: Context | undefined;
  try {
    context = { host, config, store: await openSqlite(host, { onlyReads: true }) };
    const soundness = await checkStore(context);
    if (soundness.level !== "ok") return [...(await checkAgents(host, undefined)), ...findings, soundness];
    await refresh(context).catch((error: unknown) => {
      findings.push(
        problem(
          "Spool",
          `New events cannot be stored: ${messageOf(error)}`,
          "Remove the cause. They wait in the spool until then.",
        ),
      );
    });
    return [...(await checkAgents(host, context)), ...findings, soundness, await checkWiki(context)];
  } catch (error) {
    return [...(await checkAgents(host, undefined)), ...findings, brokenStore(error)];
  } finally {
    await context?.store.db.destroy();
  }
}

/** A fix is typed without the `--data-dir` that `doctor` was given, and must still act on that directory. */
function aimedAt({ dataDir, platform }: Host, findings: Finding[]): Finding[] {
  if (dataDir === currentHost().dataDir) return findings;
  const program = commandLine({ command: "ai-memory", args: ["--data-dir", dataDir] }, shellOn(platform, "powershell"));
  return findings.map((finding) => ({
    ...finding,
    fix: finding.fix?.replace(/(?<=^|`|: )ai-memory(?= )/g, () => program),
  }));
}

export const doctor = hostOperation({
  name: "doctor",
  description: "Check that every agent is connected and recording, and say how to fix what is not",
  input: z.object({
    repair: flag("First set a damaged store aside, and build it again"),
    clear_log: flag("First forget the failures that hooks have logged"),
  }),
  async runOn(host, { repair: mayRepair, clear_log }) {
    await refuseForeignDataDir(host);
    const repairs = mayRepair ? await repair(host) : [];
    if (clear_log || repairs.length > 0) rmSync(dataPath(host, "problems"), { force: true });
    const findings = aimedAt(host, [...repairs, ...(await examine(host)), ...checkLog(host)]);
    return { healthy: findings.every(({ level }) => level !== "problem"), findings };
  },
});
