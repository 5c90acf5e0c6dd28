// On Windows, npm installs a program as a batch file. cmd.exe would act on the text of a brief, so we go round it.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Failure } from "../host/failure.ts";
import { findProgram, type Host } from "../host/host.ts";

/** cmd.exe acts on these even inside quotes. */
const UNSAFE_FOR_BATCH = /["%^&|<>\r\n]/;
const NPM_CALL = /(?:"%_prog%"(?<flags>[^"\r\n]*)|^)"%dp0%\\(?<target>[^"]+)" +%\*/m;

/** What an npm shim would run: an executable, or a script on the Node beside the shim or on PATH. */
function behindShim(host: Host, shim: string): string[] | undefined {
  const text = readFileSync(shim, "utf8");
  const { flags, target } = NPM_CALL.exec(text)?.groups ?? {};
  if (!target) return undefined;
  const path = join(dirname(shim), ...target.split("\\"));
  if (flags === undefined) return /\.exe$/i.test(path) ? [path] : undefined;
  if (!text.includes('SET "_prog=node"')) return undefined;
  const beside = join(dirname(shim), "node.exe");
  const node = existsSync(beside) ? beside : findProgram(host, "node.exe");
  return node ? [node, ...(flags.match(/\S+/g) ?? []), path] : undefined;
}

/** The command that gives `program` exactly these arguments. */
export function commandFor(host: Host, program: string, args: string[]): string[] {
  if (!/\.(cmd|bat)$/i.test(program) || !args.some((arg) => UNSAFE_FOR_BATCH.test(arg))) return [program, ...args];
  const direct = behindShim(host, program);
  if (direct) return [...direct, ...args];
  throw new Failure(
    "invalid",
    `${program} cannot take these arguments safely. Name the agent's .exe with --executable.`,
  );
}
