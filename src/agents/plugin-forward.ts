import { execFile } from "node:child_process";

declare const HOOKS: Record<string, { command: string; args: string[] }>;

const HOOK_TIMEOUT_MS = 10_000;

let queue: Promise<unknown> = Promise.resolve();

function runHook(event: string, payload: object): Promise<string> {
  return new Promise((resolve, reject) => {
    const hook = HOOKS[event];
    if (!hook) throw new Error(`No hook for ${event}`);
    const options = { timeout: HOOK_TIMEOUT_MS, windowsHide: true };
    const child = execFile(hook.command, hook.args, options, (error, reply) =>
      error ? reject(error) : resolve(reply),
    );
    child.stdin?.on("error", reject).end(JSON.stringify(payload));
  });
}

/** Hands events to ai-memory in order, and resolves to any text for the model. A failure never reaches the agent. */
export default function forward(event: string, payload: object): Promise<string> {
  const context = queue
    .then(() => runHook(event, payload))
    .then((reply): string => JSON.parse(reply).hookSpecificOutput?.additionalContext ?? "")
    .catch(() => "");
  queue = context;
  return context;
}
