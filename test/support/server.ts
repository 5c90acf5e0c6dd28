// A running `ai-memory serve`, and machines that are connected to it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { caller } from "./sync.ts";
import { World } from "./world.ts";

type Options = { world?: World; databaseUrl?: string; port?: number; env?: Record<string, string> };

/** Use with `await using`, which stops it. */
export async function serve({ world = new World(), databaseUrl, port = 0, env }: Options = {}) {
  const database = databaseUrl ? ["--database-url", databaseUrl] : [];
  const child = world.spawn(["serve", "--bind", `127.0.0.1:${port}`, ...database], { env });
  const { value } = await child.stdout.getReader().read();
  const url = /http:\S+/.exec(new TextDecoder().decode(value))?.[0];
  if (!url) throw new Error(`serve did not start: ${await child.stderr.text()}`);
  const log = child.stderr.text();
  const admin = (...args: string[]) => world.json([...args, ...database]);

  async function stop() {
    child.kill("SIGKILL");
    await child.exited;
    return log;
  }

  return {
    url,
    world,
    admin,
    port: Number(new URL(url).port),
    ownerToken: readFileSync(join(world.dataDir, "token"), "utf8").trim(),
    /** A new user. */
    user(name: string) {
      const token: string = admin("user", "add", name).token;
      return { token, ...caller(url, token) };
    },
    /** Returns what it logged. */
    stop,
    [Symbol.asyncDispose]: async () => void (await stop()),
  };
}

export async function until(holds: () => boolean | Promise<boolean>) {
  while (!(await holds())) await Bun.sleep(100);
}

/** A home whose project is a clone of `remote`, connected if a token is given. */
export function machine(url: string, token?: string, remote = "git@example.com:team/shop.git") {
  const world = new World();
  world.git(["remote", "add", "origin", remote]);
  if (token) world.ok(["connect", url], { env: { AI_MEMORY_AUTH_TOKEN: token } });
  return world;
}

/** A session that stops at a usage limit: no hook ends its turn, so nothing of it runs in the background. */
export function workOn(world: World, goal = "Add refresh tokens to the login API.") {
  const session = world.session();
  session.start();
  session.prompt(goal);
  session.edit("src/refresh.ts");
  return session;
}
