export type FailureCode = "invalid" | "not_found" | "conflict" | "forbidden" | "unavailable";

/** An error that the user can act on. Its message names the cause and, where there is one, the way out. */
export class Failure extends Error {
  readonly code: FailureCode;

  constructor(code: FailureCode, message: string) {
    super(message);
    this.code = code;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` of a system or SQLite error. */
export const codeOf = (error: unknown): string => (error instanceof Error && "code" in error ? String(error.code) : "");
