// Some agents tell their hooks nothing of whether a person is there. On Linux, their command line does.

/** A hook's parent is the agent, or a shell that the agent started. */
async function agentArguments(): Promise<string[]> {
  const argumentsOf = async (pid: number | string) =>
    (await Bun.file(`/proc/${pid}/cmdline`).text()).split("\0").slice(0, -1);
  const parent = await argumentsOf(process.ppid);
  if (parent[1] !== "-c") return parent;
  const status = await Bun.file(`/proc/${process.ppid}/status`).text();
  return argumentsOf(/^PPid:\s+(\d+)/m.exec(status)?.[1] ?? process.ppid);
}

/** Whether the agent was started for a person, where that can be found out. */
export async function isAttended(isUnattended: (words: string[]) => boolean): Promise<boolean | undefined> {
  const words = await agentArguments().catch(() => undefined);
  return words && !isUnattended(words);
}
