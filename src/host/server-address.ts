/** A server's address in the one form that is stored, and so without credentials. Nothing if it is no such address. */
export function serverAddress(typed: string): string | undefined {
  const url = URL.parse(typed.trim());
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  return url.origin + url.pathname.replace(/(?:\/mcp)?\/*$/, "");
}
