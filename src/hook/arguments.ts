export interface HookArguments {
  event?: string;
  agent?: string;
  dataDir?: string;
  serverUrl?: string;
}

const FLAGS = new Map<string, keyof HookArguments>([
  ["--event", "event"],
  ["--agent", "agent"],
  ["--data-dir", "dataDir"],
  ["--server-url", "serverUrl"],
]);

/** The arguments of `hook`, or nothing for any other command. An unknown flag is no reason to fail an agent's hook. */
export function hookArguments(args: string[]): HookArguments | undefined {
  const found: HookArguments = {};
  let command: string | undefined;
  for (let index = 0; index < args.length; index++) {
    const [flag = "", ...inline] = (args[index] ?? "").split("=");
    const name = FLAGS.get(flag);
    if (flag === "--help" || flag === "-h") return undefined;
    if (name) found[name] = inline.length > 0 ? inline.join("=") : args[++index];
    else command ??= flag;
  }
  return command === "hook" ? found : undefined;
}
