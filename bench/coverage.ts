// Finds what the program offers and no row times.
import { join } from "node:path";
import type { Command } from "commander";
import { buildProgram } from "../src/cli/program.ts";
import { currentHost } from "../src/host/host.ts";
import { TOOLS } from "../src/mcp/tools.ts";
import { openContext } from "../src/operations/context.ts";
import { createApp } from "../src/server/app.ts";
import { createService } from "../src/server/service.ts";
import type { Row } from "./measure.ts";
import { CACHE } from "./stores.ts";

function commandAt(parent: Command, [word, ...rest]: string[]): Command {
  const child = parent.commands.find((command) => command.name() === word);
  return child ? commandAt(child, rest) : parent;
}

const descendants = (command: Command): Command[] => command.commands.flatMap((own) => [own, ...descendants(own)]);

function untimedCommands(program: Command, lines: string[]): string[] {
  const timed = new Set(lines.map((line) => commandAt(program, line.split(" "))));
  return descendants(program)
    .filter((command) => !timed.has(command) && command.commands.length === 0)
    .map((command) => `${command.parent?.name()} ${command.name()}`);
}

async function untimedRoutes(lines: string[]): Promise<string[]> {
  const host = { ...currentHost(join(CACHE, "routes")), env: {} };
  const context = await openContext(host, { onlyReads: true, asSnapshot: true });
  const app = createApp(createService(context), []);
  const timed = new Set(
    lines.flatMap((line) => {
      const [method = "", path = ""] = line.split(/[ ?]/);
      return path.startsWith("/") ? app.router.match(method, path)[0].map(([[, route]]) => route) : [];
    }),
  );
  return app.routes.filter((route) => !timed.has(route)).map(({ method, path }) => `${method} ${path}`);
}

export async function untimed(rows: Row[]): Promise<string[]> {
  const lines = rows.flatMap(({ covers = [] }) => covers);
  return [
    ...untimedCommands(buildProgram(), lines),
    ...TOOLS.map(({ name }) => name).filter((name) => !lines.includes(name)),
    ...(await untimedRoutes(lines)),
  ];
}
