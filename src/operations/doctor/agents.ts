import type { Host } from "../../host/host.ts";
import { standingOf } from "../../install/standing.ts";
import { allTargets, type Target } from "../../install/targets.ts";
import type { Context } from "../context.ts";
import { type Finding, note, ok, problem } from "./finding.ts";
import { checkFiring, checkTranscripts } from "./firing.ts";

const withCause = (message: string, error: string | undefined): string => (error ? `${message} ${error}` : message);

/** No command gets past a file that is left alone. */
const fixBy = (command: string, error: string | undefined): string =>
  error ? `Correct that file, then: ${command}` : command;

async function checkHooks(host: Host, target: Target, context: Context | undefined): Promise<Finding[]> {
  const { id, title, setup, folder, program } = target;
  const { state, since, error, server } = standingOf(host, target, "hooks");
  const fix = fixBy(`ai-memory install-hooks --agent ${id}${server ? ` --server-url ${server}` : ""} --apply`, error);
  if (state === "lost") return [problem(title, withCause("The hooks were removed, or are out of date.", error), fix)];
  // A folder alone may be what an agent left behind.
  if (state === "absent") return [(program ? problem : note)(title, withCause("No hooks are installed.", error), fix)];

  const obstacle = await setup.obstacle?.({ host, folder, program });
  if (obstacle) return [problem(title, obstacle.problem, obstacle.fix)];
  const installed = ok(
    title,
    setup.obstacle ? "The hooks are installed and allowed to run." : "The hooks are installed.",
  );
  return context ? [installed, await checkFiring(context, target, since)] : [installed];
}

function checkMcp(host: Host, target: Target): Finding {
  const { state, error } = standingOf(host, target, "mcp");
  const fix = fixBy(`ai-memory install-mcp --client ${target.id} --apply`, error);
  if (state === "installed") return ok(target.title, "The MCP server is installed.");
  return state === "lost"
    ? problem(target.title, withCause("The MCP server was removed, or is out of date.", error), fix)
    : note(target.title, withCause("The MCP server is not installed.", error), fix);
}

/** Without a context the store is broken, and only the agents' files are checked. */
export async function checkAgents(host: Host, context: Context | undefined): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const target of (await allTargets(host)).filter(({ isFound }) => isFound)) {
    if (target.setup.hooks) findings.push(...(await checkHooks(host, target, context)));
    if (target.setup.mcp) findings.push(checkMcp(host, target));
    if (context) findings.push(...(await checkTranscripts(context, target)));
  }
  return findings;
}
