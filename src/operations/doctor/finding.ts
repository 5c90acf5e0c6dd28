export interface Finding {
  subject: string;
  /** A `note` is worth knowing, and nothing is wrong. */
  level: "ok" | "note" | "problem";
  message: string;
  fix?: string;
}

export const ok = (subject: string, message: string): Finding => ({ subject, level: "ok", message });
export const note = (subject: string, message: string, fix: string): Finding => ({
  subject,
  level: "note",
  message,
  fix,
});
export const problem = (subject: string, message: string, fix: string): Finding => ({
  subject,
  level: "problem",
  message,
  fix,
});
