// Several agents also run the hooks that were installed for another. Each event still counts once, as the real agent's.
import type { Agent } from "../agents/agent.ts";
import { AGENTS } from "../agents/table.ts";
import type { Fields } from "../host/fields.ts";
import type { Environment, Host } from "../host/host.ts";

export const guestCalling = (named: string, payload: Fields, env: Environment): Agent | undefined =>
  AGENTS.find(({ guest }) => guest?.of.includes(named) && guest.recognises(payload, env));

/** If so, it is sending this same event to them. */
export async function hasOwnHooks(host: Host, agent: Agent): Promise<boolean> {
  const { setup } = (await agent.setup?.()) ?? {};
  const edits = setup?.hooks?.({ host, folder: setup.folder(host), hook: () => ({ command: "", args: [] }) }) ?? [];
  const file = edits[0] && Bun.file(edits[0].file);
  return Boolean(file && (await file.exists()) && (await file.text()).includes(`--agent ${agent.id}`));
}
