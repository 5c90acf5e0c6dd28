import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Failure } from "../host/failure.ts";
import type { Host } from "../host/host.ts";
import { withUserUmask } from "../host/umask.ts";
import type { Target } from "./targets.ts";

/** cmd.exe, which runs npm's shims on Windows, would act on these even inside quotes. */
const UNSAFE_FOR_SHIMS = /["%^&|<>\r\n]/;

/** Runs the agent in this terminal until it exits, and returns its exit status. */
export async function launch(
  host: Host,
  { setup, folder }: Target,
  program: string,
  args: string[],
  brief: string,
): Promise<number> {
  const scratch = mkdtempSync(join(tmpdir(), "ai-memory-brief-"));
  try {
    const briefFile = join(scratch, "brief.md");
    writeFileSync(briefFile, brief);
    const start = (brief && setup.run?.({ host, folder, brief, briefFile, args })) || { args };
    if (/\.(cmd|bat)$/i.test(program) && start.args.some((arg) => UNSAFE_FOR_SHIMS.test(arg))) {
      throw new Failure(
        "invalid",
        `${program} cannot take these arguments safely. Name the agent's .exe with --executable.`,
      );
    }
    const options = { cwd: host.cwd, env: { ...host.env, ...start.env } };
    const child = withUserUmask(() =>
      Bun.spawn([program, ...start.args], { ...options, stdio: ["inherit", "inherit", "inherit"] }),
    );
    // The terminal sends Ctrl-C to the agent itself, and a second one would make it quit.
    process.on("SIGINT", () => {});
    for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
    return await child.exited;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
