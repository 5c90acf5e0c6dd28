// One client, one process. The project is the directory that the client started us in.
import { statSync } from "node:fs";
import { PassThrough } from "node:stream";
import type { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { loadConfig } from "../host/config.ts";
import { dataPath } from "../host/data-dir.ts";
import type { Host } from "../host/host.ts";
import { isHomeOrRoot, realPath } from "../projects/paths.ts";
import type { Store } from "../store/store.ts";
import { createMcpServer, type Lender } from "./server.ts";

const CLOSE_AFTER_IDLE_MS = 10_000;
const ROOTS_WAIT_MS = 2000;

/** Calls take turns on a store that stays open during a burst of them, and is let go between bursts. */
function lender(host: Host, directory: () => Promise<string>): Lender {
  let open: { store: Store; inode: number | undefined } | undefined;
  let turn: Promise<unknown> = Promise.resolve();
  const inode = () => statSync(dataPath(host, "database"), { throwIfNoEntry: false })?.ino;

  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = turn.then(work);
    turn = result.catch(() => {});
    return result;
  }

  async function close(): Promise<void> {
    const store = open?.store;
    open = undefined;
    await store?.db.destroy();
  }

  const idle = setTimeout(() => inTurn(close), CLOSE_AFTER_IDLE_MS).unref();
  process.once("beforeExit", close);

  return (onlyReads, call) =>
    inTurn(async () => {
      // A snapshot goes stale, and a restore or a repair puts another file in the database's place.
      if (open && (open.store.isSnapshot || open.inode !== inode())) await close();
      const { openSqlite } = await import("../store/sqlite.ts");
      open ??= { store: await openSqlite(host, { onlyReads }), inode: inode() };
      idle.refresh();
      const context = { host: { ...host, cwd: await directory() }, store: open.store, config: await loadConfig(host) };
      return (await import("../operations/in-step.ts")).inStep(context, () => call(context));
    });
}

/** Editors start their servers in the home or the root directory, and name the open folder only when asked. */
async function clientDirectory(host: Host, server: Server): Promise<string> {
  if (!isHomeOrRoot(host.cwd, host.home) || !server.getClientCapabilities()?.roots) return host.cwd;
  const listed = await server.listRoots(undefined, { timeout: ROOTS_WAIT_MS }).catch(() => undefined);
  const uri = listed?.roots[0]?.uri;
  return uri ? realPath(Bun.fileURLToPath(uri)) : host.cwd;
}

export function serveOverStdio(host: Host, defaultProject?: string): void {
  // The SDK drops unanswered requests when its input ends. Kept from that, it answers them, and then nothing is left to run.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  input.once("pause", () => process.stdin.destroy());
  serveStdio(
    () => {
      const server: Server = createMcpServer(
        lender(host, () => clientDirectory(host, server)),
        defaultProject,
      );
      return server;
    },
    {
      transport: new StdioServerTransport(input),
      onerror: ({ message }) => console.error(`ai-memory: ${message}`),
    },
  );
}
