import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Host } from "../host/host.ts";
import { withUserUmask } from "../host/umask.ts";
import { commandFor } from "./shim.ts";
import type { Target } from "./targets.ts";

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
    const command = commandFor(host, program, start.args);
    const options = { cwd: host.cwd, env: { ...host.env, ...start.env } };
    const child = withUserUmask(() => Bun.spawn(command, { ...options, stdio: ["inherit", "inherit", "inherit"] }));
    // The terminal sends Ctrl-C to the agent itself, and a second one would make it quit.
    process.on("SIGINT", () => {});
    for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
    return await child.exited;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
