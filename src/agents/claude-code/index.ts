import type { Agent } from "../agent.ts";
import { claudeDialect } from "../dialect.ts";
import { promptEvents, withExitCode } from "./shapes.ts";

export const claudeCode: Agent = {
  id: "claude-code",
  title: "Claude Code",
  aliases: ["claude"],
  transcripts: async () => (await import("./transcript.ts")).format,
  setup: () => import("./setup.ts"),
  hooks: claudeDialect({
    // A subagent's result also comes with its own hook.
    prompt: (submitted) => promptEvents(submitted).filter(({ kind }) => kind !== "report"),
    toolResult: withExitCode,
    session(payload, env) {
      // The agent's shell commands inherit these variables, so they may describe another session.
      if ((env.CLAUDE_CODE_SESSION_ID ?? payload.session_id) !== payload.session_id) return {};
      const { CLAUDE_CODE_SESSION_ATTENDED: flag, CLAUDE_CODE_ENTRYPOINT: entrypoint, CLAUDE_PROJECT_DIR: cwd } = env;
      return {
        attended: flag ? flag !== "0" : entrypoint ? !entrypoint.startsWith("sdk") : undefined,
        ...(cwd && { cwd }),
      };
    },
  }),
};
