import { resolve } from "node:path";
import { Failure } from "../../host/failure.ts";
import type { Host } from "../../host/host.ts";
import { standingOf } from "../../install/standing.ts";
import { type Target, targetNamed } from "../../install/targets.ts";

export interface Launch {
  target: Target;
  program: string;
  /** Working hooks deliver the brief themselves, and claim it too. */
  needsBrief: boolean;
}

export async function planLaunch(host: Host, agent: string, executable: string | undefined): Promise<Launch> {
  const target = await targetNamed(host, agent, "run");
  const { setup, folder } = target;
  const program = executable ? Bun.which(resolve(host.cwd, executable)) : target.program;
  if (!program) {
    const cause = executable
      ? `${executable} is not a program that can be run.`
      : `\`${setup.program}\` is not on PATH. Name it with --executable.`;
    throw new Failure("not_found", cause);
  }
  const hasHooks = setup.hooks !== undefined && standingOf(host, target, "hooks").state === "installed";
  return {
    target,
    program,
    needsBrief: !hasHooks || (await setup.obstacle?.({ host, folder, program })) !== undefined,
  };
}
