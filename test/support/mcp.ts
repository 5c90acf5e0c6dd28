// The SDK's own client, talking to the built executable.
import { Client, type ClientOptions } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { EXECUTABLE, type World } from "./world.ts";

type Options = { cwd?: string; flags?: string[]; client?: Client; options?: ClientOptions };

/** Use with `await using`, which closes the connection. */
export async function connect(world: World, { cwd = world.project, flags = [], options, ...given }: Options = {}) {
  const client = given.client ?? new Client({ name: "test-agent", version: "1" }, options);
  const args = ["serve", "--transport", "stdio", ...flags];
  const env = Object.fromEntries(Object.entries(world.env).map(([name, value]) => [name, value ?? ""]));
  await client.connect(new StdioClientTransport({ command: EXECUTABLE, args, cwd, env }));

  async function text(name: string, input: Record<string, unknown>, expectError: boolean) {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    const said = content[0]?.type === "text" ? content[0].text : "";
    if (isError !== expectError) throw new Error(`${name} ${isError ? "failed" : "succeeded"}: ${said}`);
    return said;
  }

  return {
    client,
    text: (name: string, input = {}) => text(name, input, false),
    call: async (name: string, input = {}) => JSON.parse(await text(name, input, false)),
    /** The error of a call that must fail. */
    refused: (name: string, input = {}) => text(name, input, true),
    [Symbol.asyncDispose]: () => client.close(),
  };
}
