// Codex skips a hook that the user has not approved, and `codex exec` does not even say so. We only ever read that trust.
import { join } from "node:path";
import { z } from "zod";
import type { Host } from "../../host/host.ts";
import type { Obstacle } from "../setup.ts";
import { readConfig } from "./config.ts";

const DEADLINE_MS = 10_000;

const Listing = z.object({
  id: z.literal("hooks"),
  result: z.object({
    data: z.array(
      z.object({
        hooks: z.array(
          z.object({ command: z.string().nullish(), enabled: z.boolean().optional(), trustStatus: z.string() }),
        ),
        warnings: z.array(z.string()).default([]),
      }),
    ),
  }),
});

const UNTRUSTED: Obstacle = {
  problem: "Codex skips the hooks until you trust them.",
  fix: 'Start `codex` and choose "Trust all and continue", or review them with /hooks.',
};

async function listHooks(host: Host, program: string) {
  const options = { cwd: host.home, env: host.env, timeout: DEADLINE_MS, windowsHide: true };
  const server = Bun.spawn([program, "app-server"], { ...options, stdin: "pipe", stderr: "ignore" });
  const calls = [
    { id: "start", method: "initialize", params: { clientInfo: { name: "ai-memory", version: "0" } } },
    { method: "initialized" },
    { id: "hooks", method: "hooks/list", params: { cwds: [host.home] } },
  ];
  try {
    server.stdin.write(calls.map((call) => `${JSON.stringify(call)}\n`).join(""));
    let output = "";
    for await (const chunk of server.stdout.pipeThrough(new TextDecoderStream())) {
      output += chunk;
      const answer = Bun.JSONL.parseChunk(output).values.find(
        (message) => Listing.shape.id.safeParse(Object(message).id).success,
      );
      if (answer) return Listing.safeParse(answer).data?.result.data[0];
    }
    return undefined;
  } finally {
    server.kill();
  }
}

/** Without Codex to ask, all that can be known is whether anything in the file was ever approved. */
const wasEverApproved = (folder: string): boolean =>
  Object.keys(readConfig(folder)?.hooks?.state ?? {}).some((key) => key.startsWith(join(folder, "hooks.json")));

export async function findDistrust(host: Host, folder: string, program?: string): Promise<Obstacle | undefined> {
  const listing = program ? await listHooks(host, program).catch(() => undefined) : undefined;
  if (!listing) return wasEverApproved(folder) ? undefined : UNTRUSTED;
  const ours = listing.hooks.filter(({ command }) => command?.includes("ai-memory"));
  if (ours.length === 0) {
    const fix = `Correct ${join(folder, "hooks.json")}, and check that config.toml does not turn hooks off.`;
    return { problem: ["Codex does not load the hooks.", ...listing.warnings].join(" "), fix };
  }
  return ours.every(({ trustStatus, enabled }) => trustStatus === "trusted" && enabled !== false)
    ? undefined
    : UNTRUSTED;
}
