import { Failure } from "./failure.ts";

/** A server's address in the one form that is stored, and so without credentials. Nothing if it is no such address. */
export function serverAddress(typed: string): string | undefined {
  const url = URL.parse(typed.trim());
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  // People paste the address that their MCP client or their browser has.
  return url.origin + url.pathname.replace(/(?:\/mcp|\/web(?:\/sign-in|\/search|\/(?:@|%40).*)?)?\/*$/, "");
}

export function requireServerAddress(typed: string): string {
  const server = serverAddress(typed);
  if (!server) throw new Failure("invalid", "A server's address starts with https:// or http://.");
  return server;
}
