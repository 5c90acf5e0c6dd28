// MCP over stdio, in bare JSON-RPC, so that no client library is in the times.
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { question, say } from "../data/prose.ts";
import { elapsed, perStage, type Row } from "../measure.ts";
import { aSession, newPage, pageBody } from "../props.ts";
import type { Stage } from "../stage.ts";
import { PAGE } from "../stores.ts";
import { shellCall } from "./hooks.ts";

const HELLO = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1" } };

/** Resolves at the server's first reply. */
export async function connect(stage: Stage) {
  const server = stage.spawn(["serve", "--transport", "stdio"]);
  const replies = createInterface({ input: Readable.from(server.stdout) })[Symbol.asyncIterator]();
  let id = 0;

  async function request(method: string, params: object = {}): Promise<{ content?: { text: string }[] }> {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`);
    server.stdin.flush();
    const { value } = await replies.next();
    const { result } = JSON.parse(value ?? "{}");
    if (!result || result.isError) throw new Error(`${method} ${JSON.stringify(params)} failed: ${value}`);
    return result;
  }

  await request("initialize", HELLO);
  return {
    pid: server.pid,
    request,
    call: (name: string, input: object = {}) => request("tools/call", { name, arguments: input }),
    [Symbol.asyncDispose]: () => server[Symbol.asyncDispose](),
  };
}

type Client = Awaited<ReturnType<typeof connect>>;

const clientOf = perStage(async (stage, cleanup: AsyncDisposableStack) => cleanup.use(await connect(stage)));

function tool(name: string, input: (stage: Stage, client: Client) => object = () => ({})): Row {
  return {
    name: `\`${name}\``,
    covers: [name],
    isRequest: true,
    async on(stage, cleanup) {
      const client = await clientOf(stage, cleanup);
      return async () => {
        const given = await input(stage, client);
        return elapsed(() => client.call(name, given));
      };
    },
  };
}

const handover = ({ dice }: Stage): object => ({ summary: say(dice, "en", "answer", 4) });

async function pendingHandoff(stage: Stage, client: Client): Promise<{ handoff_id: string }> {
  const { content } = await client.call("memory_handoff_begin", handover(stage));
  return { handoff_id: JSON.parse(content?.[0]?.text ?? "").handoff_id };
}

function starting(name: string, target: number | undefined, then?: (client: Client) => Promise<unknown>): Row {
  return {
    name,
    target,
    on: (stage) => async () => {
      const began = performance.now();
      await using client = await connect(stage);
      await then?.(client);
      return performance.now() - began;
    },
  };
}

const query = tool("memory_query", ({ dice }) => ({ query: question(dice) }));

const queryAfterWork = tool("memory_query", (stage) => {
  stage.hook({ id: "asking", cwd: stage.project() }, "post-tool-use", shellCall(stage, 34));
  return { query: question(stage.dice) };
});

export const TOOL_ROWS: Row[] = [
  starting("Start to first reply", 2),
  starting("Start to the list of tools", undefined, (client) => client.request("tools/list")),
  { ...query, name: "`memory_query`, p95", target: 0.6, quantile: 0.95, samplesPerRound: 100 },
  { ...query, samplesPerRound: 5 },
  { ...queryAfterWork, name: "`memory_query`, with a tool call to fold first" },
  ...["recent", "status", "briefing", "explore", "lint", "forget_sweep", "install_self_routing"].map((name) =>
    tool(`memory_${name}`),
  ),
  ...["read_session_observations", "consolidate", "auto_improve"].map((name) =>
    tool(`memory_${name}`, (stage) => ({ session_id: aSession(stage) })),
  ),
  tool("memory_read_page", () => ({ path: PAGE })),
  tool("memory_feedback", () => ({ path: PAGE, signal: "helpful" })),
  tool("memory_write_page", (stage) => ({ path: PAGE, body: pageBody(stage) })),
  tool("memory_delete_page", (stage) => ({ path: newPage(stage) })),
  tool("memory_handoff_begin", handover),
  tool("memory_handoff_accept", (stage, client) => pendingHandoff(stage, client).then(() => ({}))),
  tool("memory_handoff_cancel", pendingHandoff),
];
