import { codeOf, Failure } from "../host/failure.ts";
import type { Context } from "../operations/context.ts";
import { createApp, type Pages } from "./app.ts";
import { createService } from "./service.ts";

const DEFAULT_BIND = "127.0.0.1:49374";
const IDLE_SECONDS = 120;

export interface ServerOptions {
  /** `host:port`. Port 0 takes any that is free. */
  bind?: string;
  /** The names that it answers to, besides `localhost` and bare addresses. */
  allowedHosts?: string[];
  pages: Pages;
}

function addressOf(bind: string): { hostname: string; port: number } {
  const [, hostname, port] = /^\[?(.*?)\]?:(\d{1,5})$/.exec(bind.trim()) ?? [];
  if (hostname && Number(port) < 2 ** 16) return { hostname, port: Number(port) };
  throw new Failure("invalid", `"${bind}" is not an address to listen on. Use one like ${DEFAULT_BIND}.`);
}

/** Listens until the process ends. `context` becomes the server's own, to keep open or to replace. */
export function startServer(context: Context, { bind = DEFAULT_BIND, allowedHosts = [], pages }: ServerOptions) {
  const address = addressOf(bind);
  const app = createApp(createService(context), [address.hostname, ...allowedHosts], pages);
  try {
    return Bun.serve({ ...address, fetch: app.fetch, development: false, idleTimeout: IDLE_SECONDS });
  } catch (error) {
    if (codeOf(error) !== "EADDRINUSE") throw error;
    throw new Failure("conflict", `${bind} is in use or is not this machine's. Choose another address with --bind.`);
  }
}
