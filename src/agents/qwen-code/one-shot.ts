import { firstOperand, type Grammar, hasFlag, hasPromptFlag } from "../arguments.ts";

const GRAMMAR: Grammar = {
  switches:
    /^(?:-[cdsy]+|--(?:no-.+|continue|debug|sandbox|yolo|insecure|chat-recording|fork-session|screen-reader|experimental-lsp|include-partial-messages|openai-logging|telemetry(?:-log-prompts)?))$/,
  lists:
    /^(?:-e|--(?:extensions|add-dir|include-directories|fallback-model|allowed-mcp-server-names|disabled-slash-commands|(?:allowed|core|exclude)-tools))$/,
};

/** A bare prompt makes Qwen Code answer and exit, as `-p` does. It runs as `node [flags] <its script> [arguments]`. */
export function isOneShot(words: string[]): boolean {
  if (hasPromptFlag(words)) return true;
  const script = words.findIndex((word, index) => index > 0 && !word.startsWith("-"));
  if (!words[script]?.includes("qwen") || hasFlag(words, "-i", "--prompt-interactive", "--acp")) return false;
  return firstOperand(words.slice(script + 1), GRAMMAR) >= 0;
}
