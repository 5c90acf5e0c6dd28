import { z } from "zod";
import type { Headless } from "../headless.ts";

const count = z.number().catch(0);
const Result = z.object({
  result: z.string(),
  is_error: z.boolean(),
  usage: z.object({
    input_tokens: count,
    cache_creation_input_tokens: count,
    cache_read_input_tokens: count,
    output_tokens: count,
  }),
});

export const headless: Headless = {
  program: "claude",
  overheadTokens: 1000,

  start: ({ model, instructionsFile, text, maxOutputTokens }) => ({
    // `--bare` would do as much, but ignores a subscription's login.
    args: [
      ...["-p", "--safe-mode", "--tools", "", "--no-session-persistence", "--output-format", "json"],
      ...["--system-prompt-file", instructionsFile, "--model", model],
    ],
    env: { CLAUDECODE: undefined, CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(maxOutputTokens) },
    // Claude Code attaches the file that `@path` names, even with no tools. A JSON answer turns this back into `@`.
    input: text.replace(/(?<![\w`])@/g, "\\u0040"),
  }),

  read(stdout) {
    // With `verbose` set, every message is printed, and the result is the last.
    const { data } = Result.safeParse(Bun.JSONL.parseChunk(stdout).values.flat().at(-1));
    const tokens = Object.values(data?.usage ?? {}).reduce((sum, part) => sum + part, 0);
    return data?.is_error ? { error: data.result, tokens } : { text: data?.result, tokens };
  },
};
