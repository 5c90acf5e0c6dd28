import { createMcpHandler } from "@modelcontextprotocol/server";
import type { Handler } from "hono";
import { createMcpServer } from "../mcp/server.ts";
import type { Authorised } from "./guards.ts";

/** MCP over Streamable HTTP, with a server for each request. `?project=` names the project for calls that name none. */
export const serveMcp: Handler<Authorised> = ({ req, var: { context } }) =>
  createMcpHandler(() => createMcpServer((_, call) => call(context), req.query("project"))).fetch(req.raw);
