import { code, lines, say } from "../data/prose.ts";
import { hooksOf, makeSession, type Session, TEST_LINE } from "../data/session.ts";
import { perStage, type Row } from "../measure.ts";
import type { Stage } from "../stage.ts";

const LONG_SESSION_CALLS = 300;
/** So that no row is handed another's work. */
const PROJECTS = { ended: 1, killed: 2, recording: 3, sideBySide: 4 };

type Window = Pick<Session, "id" | "cwd">;

const newWindow = (stage: Stage, project: number): Window => ({ id: stage.dice.uuid(), cwd: stage.project(project) });

export const shellCall = ({ dice }: Stage, outputLines: number): object => ({
  tool_name: "Bash",
  tool_use_id: dice.uuid(),
  tool_input: { command: "npm test" },
  tool_response: { stdout: lines(dice, outputLines, outputLines, TEST_LINE), stderr: "" },
});

/** A session that has started, and has been asked for something. */
function openWindow(stage: Stage, project: number): Window {
  const window = newWindow(stage, project);
  stage.hook(window, "session-start", { source: "startup" });
  stage.hook(window, "user-prompt-submit", { prompt: say(stage.dice, "en", "request") });
  return window;
}

const recordingWindow = perStage((stage) => openWindow(stage, PROJECTS.recording));

function recording(name: string, event: string, target: number | undefined, fields: (stage: Stage) => object): Row {
  return {
    name,
    covers: ["hook"],
    target,
    on(stage) {
      const window = recordingWindow(stage);
      return () => {
        const { ms } = stage.hook(window, event, fields(stage));
        // Only the end of a turn starts a fold to wait for.
        if (event === "stop" || event === "session-end") stage.rest();
        return ms;
      };
    },
  };
}

/** Times a start that must receive a brief. Ending without a prompt gives the claim back. */
function start(stage: Stage, project: number): number {
  const window = newWindow(stage, project);
  const { ms, stdout } = stage.hook(window, "session-start", { source: "startup" });
  if (!stdout.includes("## Goal")) throw new Error(`A session start received no brief: ${stdout}`);
  stage.hook(window, "session-end");
  stage.rest();
  return ms;
}

const prompt = ({ dice }: Stage): object => ({ prompt: `${say(dice, "en", "request", 3)}\n${code(dice, 35)}` });

export const HOOK_ROWS: Row[] = [
  recording("Tool hook, 2 KB", "post-tool-use", 0.22, (stage) => shellCall(stage, 34)),
  recording("Prompt hook, 2 KB", "user-prompt-submit", 0.22, prompt),
  recording("Tool hook, 1 MB", "post-tool-use", 0.5, (stage) => shellCall(stage, 20_000)),
  recording("Failed tool hook, which looks for a fix", "post-tool-use-failure", undefined, (stage) => ({
    ...shellCall(stage, 0),
    error: `Exit code 1\n${lines(stage.dice, 1, 1, "TypeError: {function} is not a function")}`,
  })),
  recording("Stop hook", "stop", 0.35, ({ dice }) => ({ last_assistant_message: say(dice, "en", "answer", 8) })),
  recording("SessionEnd hook", "session-end", 0.35, () => ({ reason: "other" })),
  {
    name: "Prompt hook, beside a session in mid-turn",
    on(stage) {
      stage.hook(openWindow(stage, PROJECTS.sideBySide), "post-tool-use", shellCall(stage, 5));
      const window = openWindow(stage, PROJECTS.sideBySide);
      return () => stage.hook(window, "user-prompt-submit", prompt(stage)).ms;
    },
  },
  {
    name: "Session start, after 300 calls and a normal end",
    target: 0.8,
    on(stage) {
      const session = makeSession(stage.dice, stage.project(PROJECTS.ended), { calls: LONG_SESSION_CALLS });
      stage.writeTranscript(session);
      stage.hook(session, "session-end");
      stage.rest();
      return () => start(stage, PROJECTS.ended);
    },
  },
  {
    name: "Session start, after 300 calls and `kill -9`",
    target: 2.5,
    on: (stage) => () => {
      const session = makeSession(stage.dice, stage.project(PROJECTS.killed), { calls: LONG_SESSION_CALLS, turns: 1 });
      session.steps.pop();
      for (const [event, fields] of hooksOf(session)) stage.hook(session, event, fields);
      stage.writeTranscript(session);
      return start(stage, PROJECTS.killed);
    },
  },
];
