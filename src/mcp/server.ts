// The tools as an MCP server. It holds no state and knows no transport, so there can be one per process or per request.
import { ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { version } from "../../package.json";
import { clip, oneLine } from "../events/clip.ts";
import { redact } from "../events/redact.ts";
import { type Context, projectName } from "../operations/context.ts";
import { parseInput } from "../operations/operation.ts";
import { refusal, replyWith } from "./reply.ts";
import { inputOf, listingOf } from "./tool.ts";
import { INSTRUCTIONS, TOOLS } from "./tools.ts";

const CLIENT_NAME_MAX_BYTES = 60;

/** Gives one call the context that it may use, for as long as it runs. */
export type Lender = <Result>(onlyReads: boolean, call: (context: Context) => Promise<Result>) => Promise<Result>;

/** `defaultProject` stands in for the client's directory, when that means nothing. */
export function createMcpServer(lend: Lender, defaultProject?: string): Server {
  const server = new Server(
    { name: "ai-memory", version },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler("tools/list", () => ({ tools: TOOLS.map(listingOf) }));
  server.setRequestHandler("tools/call", async ({ params }) => {
    const tool = TOOLS.find(({ name }) => name === params.name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool "${params.name}".`);
    const { operation } = tool;
    const agent = clip(oneLine(redact(server.getClientVersion()?.name ?? "")), CLIENT_NAME_MAX_BYTES) || "mcp";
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
  });
  return server;
}
