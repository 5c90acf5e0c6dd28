import type { Command } from "./setup.ts";

export type Shell = "posix" | "powershell" | "cmd";

/** Words that need no quotes are left bare, so that a plain Windows path runs in PowerShell and cmd.exe alike. */
const PLAIN: Record<Shell, RegExp> = { posix: /^[\w./:-]+$/, powershell: /^[\w.\\/:-]+$/, cmd: /^[\w.\\:-]+$/ };

const QUOTE: Record<Shell, (word: string) => string> = {
  posix: (word) => `'${word.replaceAll("'", "'\\''")}'`,
  // PowerShell takes curly quotes for straight ones.
  powershell: (word) => `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`,
  cmd: (word) => `"${word}"`,
};

const NEVER_FAILING: Record<Shell, (line: string) => string> = {
  posix: (line) => `${line} 2>/dev/null || true`,
  powershell: (line) => `try { ${line} } catch {}; exit 0`,
  cmd: (line) => `${line} 2>nul || exit 0`,
};

/** The shell that runs an agent's hooks, given the one that it uses on Windows. */
export const shellOn = (platform: NodeJS.Platform, windows: Shell): Shell => (platform === "win32" ? windows : "posix");

/** `neverFail` is for agents that block the user's prompt when a hook's executable is missing. */
export function commandLine({ command, args }: Command, shell: Shell, { neverFail = false } = {}): string {
  const words = [command, ...args].map((word) => (PLAIN[shell].test(word) ? word : QUOTE[shell](word)));
  // To PowerShell, a quoted word on its own is a string and not a program.
  const line = (shell === "powershell" && words[0] !== command ? ["&", ...words] : words).join(" ");
  return neverFail ? NEVER_FAILING[shell](line) : line;
}
