import {
  type CallToolRequest,
  type CallToolResult,
  type ListToolsResult,
  ProtocolError,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import { clip, oneLine } from "../events/clip.ts";
import { redact } from "../events/redact.ts";
import { projectName } from "../operations/context.ts";
import { parseInput } from "../operations/operation.ts";
import { refusal, replyWith } from "./reply.ts";
import type { Lender } from "./server.ts";
import { inputOf, listingOf } from "./tool.ts";
import { TOOLS } from "./tools.ts";

const CLIENT_NAME_MAX_BYTES = 60;

interface Caller {
  lend: Lender;
  defaultProject?: string;
  /** What the client calls itself. */
  name?: string;
}

export const listTools = (): ListToolsResult => ({ tools: TOOLS.map(listingOf) });

export async function callTool(
  { lend, defaultProject, name = "" }: Caller,
  params: CallToolRequest["params"],
): Promise<CallToolResult> {
  const tool = TOOLS.find((candidate) => candidate.name === params.name);
  if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool "${params.name}".`);
  const { operation } = tool;
  const agent = clip(oneLine(redact(name)), CLIENT_NAME_MAX_BYTES) || "mcp";
  try {
    const input = parseInput(operation, { project: defaultProject, ...inputOf(tool, params.arguments ?? {}) });
    return await lend(operation.onlyReads === true, async (context) => {
      const result = (await operation.run({ ...context, agent }, input)) as { project?: string };
      const named = typeof input.project === "string" ? input.project : defaultProject;
      return replyWith({ ...result, project: result.project ?? (await projectName(context, named)) }, tool.unfenced);
    });
  } catch (error) {
    return refusal(error);
  }
}
