// A throwaway PostgreSQL on loopback, from whatever binaries this machine has.
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { SQL } from "bun";

const debian = process.platform === "linux" ? [...new Bun.Glob("/usr/lib/postgresql/*/bin/initdb").scanSync("/")] : [];
const initdb = Bun.which("initdb") ?? debian.sort().at(-1);

export const hasPostgres = initdb !== undefined;
if (!hasPostgres && process.env.AI_MEMORY_REQUIRE_POSTGRES) throw new Error("PostgreSQL's `initdb` was not found.");
if (!hasPostgres) console.warn("PostgreSQL's `initdb` was not found, so what needs PostgreSQL is skipped.");

function freePort() {
  using probe = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  return probe.port;
}

/** It refuses to run as root. */
const NOBODY = 65_534;
const isRoot = process.getuid?.() === 0;
const unprivileged = isRoot ? ["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"] : [];

/** Tests do not wait for the disk. A benchmark does. */
export async function startPostgres({ durable = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "ai-memory-postgres-"));
  if (isRoot) chownSync(folder, NOBODY, NOBODY);
  const command = (program: string, ...args: string[]) => [
    ...unprivileged,
    join(dirname(initdb ?? ""), program),
    ...["-D", folder, ...args],
  ];
  const made = Bun.spawnSync(command("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "-N"), {
    cwd: folder,
  });
  if (!made.success) throw new Error(`initdb: ${made.stderr}`);
  const port = freePort();
  const options = ["-h", "127.0.0.1", "-p", `${port}`, "-k", "", ...(durable ? [] : ["-F"])];
  const child = Bun.spawn(command("postgres", ...options), { cwd: folder, stdout: "ignore", stderr: "ignore" });
  const urlOf = (name: string) => `postgres://postgres@127.0.0.1:${port}/${name}`;
  let databases = 0;

  async function run(statement: string) {
    await using admin = new SQL(urlOf("postgres"), { max: 1 });
    await admin.unsafe(statement);
  }

  while (
    await run("select 1").then(
      () => false,
      () => true,
    )
  ) {
    if (child.exitCode !== null) throw new Error(`postgres exited with ${child.exitCode}`);
    await Bun.sleep(50);
  }
  return {
    /** The address of a new, empty database. */
    async database() {
      const name = `memory_${++databases}`;
      await run(`create database ${name}`);
      return urlOf(name);
    },
    async stop() {
      child.kill("SIGQUIT");
      await child.exited;
      rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}

/** The tables of a database that hold `text` in any column. */
export async function tablesHolding(url: string, text: string) {
  await using sql = new SQL(url, { max: 1 });
  const holding: string[] = [];
  for (const { tablename } of await sql`select tablename from pg_tables where schemaname = current_schema()`) {
    const rows = await sql`select 1 from ${sql(tablename)} as whole where whole::text ilike ${`%${text}%`} limit 1`;
    if (rows.length > 0) holding.push(tablename);
  }
  return holding;
}
