// A plugin is installed as one file: its own source, with the forwarder and the hook commands written in.
import forwarder from "./plugin-forward.ts" with { type: "text" };
import type { Edit, HookContext } from "./setup.ts";

/** `source` is imported as text, though TypeScript gives it the module's type. */
export function pluginFile(file: string, source: unknown, { hook }: HookContext): Edit {
  const events = [...String(source).matchAll(/forward\("(\w+)"/g)].map(([, event = ""]) => event);
  const hooks = JSON.stringify(Object.fromEntries(events.map((event) => [event, hook(event)])), null, 2);
  const prelude = String(forwarder)
    .replace(/^declare const HOOKS.*/m, () => `const HOOKS = ${hooks};`)
    .replace("export default ", "");
  return { kind: "file", file, text: String(source).replace(/^import forward .*\n/m, () => prelude) };
}
