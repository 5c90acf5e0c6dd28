// Connects Pi to ai-memory. `ai-memory install-hooks` writes this file, and `ai-memory uninstall` removes it.
import forward from "../plugin-forward.ts";

interface Context {
  cwd: string;
  hasUI: boolean;
  sessionManager: {
    getSessionId(): string;
    getSessionFile(): string | undefined;
    getEntries(): { type: string; message?: { role: string } }[];
  };
}

interface Events {
  session_start: { reason: string };
  before_agent_start: { prompt: string };
  tool_result: { toolName: string; toolCallId: string; input: unknown; content: unknown; isError: boolean };
  agent_end: { messages: { role: string }[] };
  session_compact: { compactionEntry: { summary: string } };
  session_shutdown: object;
}

interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
}

const session = ({ cwd, hasUI, sessionManager }: Context): object => ({
  session_id: sessionManager.getSessionId(),
  transcript_path: sessionManager.getSessionFile(),
  cwd,
  unattended: !hasUI,
});

export default function aiMemory(pi: Pi): void {
  // Text reaches the model only with a prompt, so a start waits for one.
  let source: string | undefined;

  pi.on("session_start", ({ reason }, { sessionManager }) => {
    const hasHistory = sessionManager.getEntries().some(({ message }) => message?.role === "user");
    source = reason === "fork" ? "fork" : hasHistory ? "resume" : reason === "new" ? "clear" : "startup";
  });

  pi.on("before_agent_start", async ({ prompt }, context) => {
    const brief = source ? await forward("SessionStart", { ...session(context), source }) : "";
    source = undefined;
    const content = brief + (await forward("UserPromptSubmit", { ...session(context), prompt }));
    return content ? { message: { customType: "ai-memory", content, display: false } } : undefined;
  });

  pi.on("tool_result", async ({ toolName, toolCallId, input, content, isError }, context) => {
    await forward("PostToolUse", { ...session(context), toolName, toolCallId, input, content, isError });
  });

  pi.on("agent_end", async ({ messages }, context) => {
    await forward("Stop", { ...session(context), message: messages.findLast(({ role }) => role === "assistant") });
  });

  pi.on("session_compact", async ({ compactionEntry }, context) => {
    source = "compact";
    await forward("PostCompact", { ...session(context), compact_summary: compactionEntry.summary });
  });

  pi.on("session_shutdown", async (_, context) => {
    await forward("SessionEnd", session(context));
  });
}
