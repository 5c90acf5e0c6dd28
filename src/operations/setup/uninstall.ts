import { z } from "zod";
import { refuseForeignDataDir } from "../../host/data-dir.ts";
import { Failure } from "../../host/failure.ts";
import { removeExecutable } from "../../install/executable.ts";
import { purgeData } from "../../install/purge.ts";
import { type AgentEdit, PARTS } from "../../install/receipts.ts";
import { allTargets, editsFor, targetNamed } from "../../install/targets.ts";
import { uninstall } from "../../install/uninstall.ts";
import { flag, hostOperation } from "../operation.ts";
import { apply } from "./install.ts";

export const uninstallAll = hostOperation({
  name: "uninstall",
  description: "Take back all that was installed. The memory is kept",
  input: z.object({
    agent: z.string().optional().describe("Only this agent's"),
    only: z
      .enum(PARTS)
      .optional()
      .describe(`Only one part: ${PARTS.join(", ")}`),
    purge_data: flag("Delete the memory too, for good"),
    apply,
  }),
  async runOn(host, { agent, only, purge_data, apply }) {
    await refuseForeignDataDir(host);
    const isComplete = !agent && !only;
    if (purge_data && !isComplete)
      throw new Failure("invalid", "--purge-data deletes all memory, so it cannot go with --agent or --only.");

    const id = agent && (await targetNamed(host, agent)).id;
    const selects = (edit: AgentEdit) => (!id || edit.agent === id) && (!only || edit.part === only);
    const usual = (await allTargets(host)).flatMap((target) => PARTS.flatMap((part) => editsFor(host, target, part)));
    const changes = uninstall(host, usual, selects, apply);

    // While an entry remains, so must the executable that it calls.
    const isClean = isComplete && changes.every(({ error }) => !error);
    if (apply && isClean) (purge_data ? purgeData : removeExecutable)(host);
    return { applied: apply, changes, data_dir: host.dataDir, purged: purge_data && isClean };
  },
});
