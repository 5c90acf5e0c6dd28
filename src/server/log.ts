import { messageOf } from "../host/failure.ts";
import { describeProblem } from "../host/problems.ts";

/** An error can quote stored text, so it is redacted and kept to one line. */
export const logError = (what: string, error: unknown): void =>
  console.error(`ai-memory: ${what}: ${describeProblem(messageOf(error))}`);
