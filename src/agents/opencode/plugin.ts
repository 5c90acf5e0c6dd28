// Connects OpenCode to ai-memory. `ai-memory install-hooks` writes this file, and `ai-memory uninstall` removes it.
import forward from "../plugin-forward.ts";

interface Part {
  id: string;
  type: string;
  sessionID: string;
  messageID: string;
  text?: string;
  synthetic?: boolean;
  time?: { end?: number };
  state?: { status: string; time?: { compacted?: number } };
}

interface BusEvent {
  type: string;
  properties: {
    sessionID?: string;
    info?: { id: string; parentID?: string; summary?: unknown };
    part?: Part;
    error?: unknown;
  };
}

interface Plugin {
  event(input: { event: BusEvent }): Promise<void>;
  "chat.message"(input: { sessionID: string }, output: { parts: Part[] }): Promise<void>;
  dispose(): Promise<void>;
}

export default async function aiMemory({ directory }: { directory: string }): Promise<Plugin> {
  // A subagent looks like a session of its own, but for its parent.
  const parents = new Map<string, string>();
  // Text reaches the model only with a prompt, so a start waits for one. A resumed session announces nothing.
  const starts = new Map<string, string>();
  const open = new Set<string>();
  const summaries = new Set<string>();
  const forwarded = new Set<string>();
  const session = (id: string): object => ({
    session_id: id,
    cwd: directory,
    unattended: process.argv.includes("run"),
  });

  async function onPart(part: Part): Promise<void> {
    const { id, sessionID, state, type, time } = part;
    const parent = parents.get(sessionID);
    const isDone = state
      ? /completed|error/.test(state.status) && !state.time?.compacted
      : type === "text" && time?.end;
    if (!isDone || forwarded.has(id) || (parent && !state)) return;
    forwarded.add(id);
    const payload = { ...session(parent ?? sessionID), part, agent_id: parent && sessionID };
    if (state) await forward("PostToolUse", payload);
    else if (summaries.has(part.messageID)) await forward("PostCompact", payload);
    else await forward("MessageDisplay", payload);
  }

  return {
    async event({ event: { type, properties } }) {
      const { info, part, error, sessionID: id = info?.id ?? "" } = properties ?? {};
      if (part) await onPart(part);
      if (info?.summary === true) summaries.add(info.id);
      if (type.startsWith("session.") && info?.parentID) parents.set(id, parents.get(info.parentID) ?? info.parentID);
      if (type === "session.created") starts.set(id, "startup");
      if (type === "session.compacted") starts.set(id, "compact");
      if (type === "session.idle" && open.has(id)) await forward("Stop", session(id));
      if (type === "session.error" && open.has(id)) await forward("StopFailure", { ...session(id), error });
    },

    async "chat.message"({ sessionID: id }, { parts }) {
      const last = parts?.at(-1);
      if (!last || parents.has(id)) return;
      const source = starts.get(id) ?? (open.has(id) ? undefined : "resume");
      starts.delete(id);
      open.add(id);
      const brief = source ? await forward("SessionStart", { ...session(id), source }) : "";
      const text = brief + (await forward("UserPromptSubmit", { ...session(id), parts }));
      // The id has to sort after the user's own part.
      if (text)
        parts.push({
          id: `${last.id}m`,
          sessionID: id,
          messageID: last.messageID,
          type: "text",
          synthetic: true,
          text,
        });
    },

    async dispose() {
      for (const id of open) await forward("SessionEnd", session(id));
    },
  };
}
