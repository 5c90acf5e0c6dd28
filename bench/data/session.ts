// A made-up session of Claude Code: what happens in it, and how its transcript and its hooks tell that.
import { join } from "node:path";
import type { Dice } from "./dice.ts";
import { code, fill, type Language, lines, say } from "./prose.ts";

const JAPANESE_SHARE = 0.3;
const FAILING_SHARE = 0.08;
const DECIDING_SHARE = 0.2;
const RULING_SHARE = 0.02;
const CALLS_PER_TURN = 25;
const STEP_MS = 4000;

export const TEST_LINE = " ✓ test/{thing}-{part}.test.ts ({number} tests) {number}ms";

interface Call {
  id: string;
  tool: string;
  input: object;
  output: string;
  /** What Claude Code keeps of a result besides what the model sees. */
  details?: object;
  failed?: boolean;
}

type Step = { prompt: string } | { reply: string; isLast?: boolean } | Call;

export interface Session {
  id: string;
  cwd: string;
  steps: Step[];
}

export interface Shape {
  calls: number;
  turns?: number;
  /** Of each file that is read or edited. Files make up most of a real transcript, and none of a store. */
  fileLines?: number;
}

function command(dice: Dice): Pick<Call, "input" | "output" | "failed"> {
  const passes = lines(dice, 3, 20, TEST_LINE);
  const failed = dice.roll() < FAILING_SHARE;
  const failing = [
    ["npm test -- {thing}", `${passes}\n FAIL {function}\nAssertionError: expected {number} to be {number}`],
    ["npx tsc --noEmit", "{path}({number},7): error TS2339: Property '{thing}' does not exist on type 'Input'."],
  ];
  const passing = [
    ["npm test", `${passes}\n\nTests: {number} passed`],
    ["npx tsc --noEmit", ""],
    ["git status --short", lines(dice, 1, 8, " M {path}")],
    ['git commit -am "{deed} the {thing}"', "[main {hash}] {deed} the {thing}\n {number} files changed"],
    ['grep -rn "{function}" src | head -20', lines(dice, 1, 20, "{path}:{number}:  await {function}({thing});")],
    ["ls src/{thing} && git log --oneline -5", lines(dice, 5, 5, "{hash} {deed} the {thing} {part}")],
  ];
  const [line = "", output = ""] = dice.pick(failed ? failing : passing);
  const input = { command: fill(dice, line), description: fill(dice, "Check the {thing}") };
  return { input, output: (failed ? "Exit code 1\n" : "") + fill(dice, output), failed };
}

function call(dice: Dice, files: string[], fileLines: number): Call {
  const id = `toolu_${dice.hex(24)}`;
  const file_path = dice.favour(files);
  const tool = dice.pick(["Bash", "Bash", "Bash", "Bash", "Read", "Read", "Read", "Edit", "Edit", "Grep"]);
  if (tool === "Bash") {
    const ran = command(dice);
    return { id, tool, ...ran, details: { stdout: ran.output, stderr: "", interrupted: false } };
  }
  if (tool === "Grep")
    return { id, tool, input: { pattern: fill(dice, "{function}") }, output: lines(dice, 1, 9, "{path}") };
  const content = code(dice, fileLines);
  if (tool === "Read") return { id, tool, input: { file_path }, output: content, details: { file: { content } } };
  const input = { file_path, old_string: code(dice, 3), new_string: code(dice, 6) };
  return { id, tool, input, output: `The file ${file_path} has been updated.`, details: { originalFile: content } };
}

export function makeSession(dice: Dice, cwd: string, shape: Shape): Session {
  const { calls, turns = Math.ceil(calls / CALLS_PER_TURN), fileLines = 120 } = shape;
  const language: Language = dice.roll() < JAPANESE_SHARE ? "ja" : "en";
  const files = dice.several(5, 25, () => join(cwd, fill(dice, "{path}")));
  const steps: Step[] = [];
  for (let turn = 0; turn < turns; turn++) {
    const rule = dice.roll() < RULING_SHARE ? ` ${say(dice, language, "rule")}` : "";
    steps.push({ prompt: say(dice, language, "request") + rule });
    for (let made = turn; made < calls; made += turns) {
      if (dice.roll() < 0.25) steps.push({ reply: say(dice, language, "remark", 1, 2) });
      steps.push(call(dice, files, fileLines));
    }
    const decision = dice.roll() < DECIDING_SHARE ? `${say(dice, language, "decision")}\n` : "";
    steps.push({ reply: decision + say(dice, language, "answer", 2, 8), isLast: true });
  }
  return { id: dice.uuid(), cwd, steps };
}

function rowsOf(step: Step): object[] {
  const user = (content: unknown) => ({ type: "user", message: { role: "user", content } });
  const assistant = (block: object, stop_reason: string) => ({
    type: "assistant",
    message: { role: "assistant", content: [block], stop_reason, usage: { input_tokens: 9000, output_tokens: 200 } },
  });
  if ("prompt" in step) return [user(step.prompt)];
  if ("reply" in step) return [assistant({ type: "text", text: step.reply }, step.isLast ? "end_turn" : "tool_use")];
  const result = { type: "tool_result", tool_use_id: step.id, content: step.output, is_error: step.failed };
  return [
    assistant({ type: "tool_use", id: step.id, name: step.tool, input: step.input }, "tool_use"),
    { ...user([result]), toolUseResult: step.details },
  ];
}

export function transcriptOf({ id, cwd, steps }: Session, endedAt: number): string {
  const rows = steps.flatMap(rowsOf);
  const uuid = (index: number): string => id.slice(0, -6) + String(index).padStart(6, "0");
  const common = { isSidechain: false, userType: "external", cwd, sessionId: id, gitBranch: "main", entrypoint: "cli" };
  return rows
    .map((row, index) => {
      const timestamp = new Date(endedAt - (rows.length - index) * STEP_MS).toISOString();
      return `${JSON.stringify({ parentUuid: uuid(index), ...common, ...row, uuid: uuid(index + 1), timestamp })}\n`;
    })
    .join("");
}

/** The hooks of its prompts and calls. A failed call is reported like any other, as Codex does, so that none folds. */
export const hooksOf = ({ steps }: Session): [event: string, fields: object][] =>
  steps.flatMap((step): [string, object][] => {
    if ("reply" in step) return [];
    if ("prompt" in step) return [["user-prompt-submit", step]];
    const { tool, input, id, details } = step;
    return [["post-tool-use", { tool_name: tool, tool_input: input, tool_use_id: id, tool_response: details }]];
  });
