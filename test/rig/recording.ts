// Keeps what a real agent sent to its hooks and left in its transcripts, for `npm test` to replay.
// `RIG_RECORD=1 npm run test:agents` writes test/fixtures/recordings afresh.
import { Database } from "bun:sqlite";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { agentNamed } from "../../src/agents/table.ts";
import { usualDataDir } from "../../src/host/host.ts";
import type { RealAgent } from "./recipes.ts";
import type { Rig } from "./rig.ts";

/** Nothing that a scenario says is this long, and most of what vendors add is. */
const VENDOR_TEXT_CHARS = 700;
const BOOKKEEPING = new RegExp(
  "^(?:api-request|file-history|system$|last-prompt|(?:permission-)?mode$|atis|cost-state|token_|thread_settings|" +
    "world_state|turn_context|system\\.|session\\.(?:usage|shutdown)|hook[._](?:start|end|success)|assistant\\.turn)",
);
const VENDOR_KEYS = /^(?:base_instructions|usage|tokens|usageMetadata|rendered|toolsAdded|requestRef|sections)$/;

function stripped(key: string, value: unknown): unknown {
  if (VENDOR_KEYS.test(key)) return undefined;
  if (typeof value !== "string" || (value.length < VENDOR_TEXT_CHARS && !value.startsWith("<session_context>")))
    return value;
  const tag = /^<([\w-]+)>/.exec(value)?.[1];
  const result = /<result>.*<\/result>/s.exec(value)?.[0] ?? "[stripped]";
  return tag ? `<${tag}>${result}</${tag}>` : "[stripped]";
}

const linesOf = (path: string): string[] => readFileSync(path, "utf8").split("\n").filter(Boolean);

function rowsOf(path: string): object[] {
  if (path.endsWith(".db")) {
    using database = new Database(path, { readonly: true });
    const queries = {
      session: "id, parent_id, directory, time_created, time_updated",
      message: "id, session_id, time_created, data",
      part: "id, session_id, message_id, time_updated, data",
    };
    return Object.entries(queries).flatMap(([table, columns]) =>
      database
        .query<{ data?: string }, []>(`select ${columns} from ${table}`)
        .all()
        .map((row) => ({ table, row: { ...row, data: row.data && JSON.parse(row.data) } })),
    );
  }
  return linesOf(path).flatMap((line) => {
    const row = JSON.parse(line);
    const isVendorAttachment = row.attachment && !/queued_command|hook_additional_context/.test(row.attachment.type);
    const isVendorMessage = /^(?:developer|system)$/.test(row.payload?.role ?? row.message?.role);
    const isBookkeeping = [row.type, row.payload?.type].some((type) => BOOKKEEPING.test(type));
    return isVendorAttachment || isVendorMessage || isBookkeeping ? [] : [{ row }];
  });
}

/** Call once the hooks are installed. The function that it returns saves the recording. */
export function record(rig: Rig, agent: RealAgent, name: string): () => Promise<void> {
  if (!process.env.RIG_RECORD) return async () => {};
  const host = { env: {}, platform: process.platform, home: rig.home, cwd: rig.project, dataDir: "" };
  const executable = join(usualDataDir(host), "bin", "ai-memory");
  const log = join(rig.root, "hooks");
  mkdirSync(log);
  renameSync(executable, `${executable}.real`);
  writeFileSync(
    executable,
    `#!/bin/sh\n[ "$1" = hook ] || exec "$0.real" "$@"\npayload=$(cat)\nprintf '{"hook":"%s","payload":%s}\\n' "$3" "$payload" > ${log}/$(date +%s%N)\nprintf %s "$payload" | "$0.real" "$@"\n`,
  );
  chmodSync(executable, 0o755);

  return async () => {
    const format = await agentNamed(agent)?.transcripts?.();
    const files = (format?.folders(host) ?? [])
      .filter((folder) => existsSync(folder))
      .flatMap((cwd) => [...new Bun.Glob(format?.glob ?? "").scanSync({ cwd, absolute: true })])
      .sort((a, b) => a.length - b.length || Bun.file(a).lastModified - Bun.file(b).lastModified);
    const lines = [
      ...readdirSync(log)
        .sort()
        .map((call) => JSON.parse(readFileSync(join(log, call), "utf8"))),
      ...files.flatMap((path) => [{ file: relative(rig.home, path) }, ...rowsOf(path)]),
    ];
    const text = lines
      .map((line) => `${JSON.stringify(line, stripped)}\n`)
      .join("")
      .replaceAll(rig.home, "/home/user")
      .replaceAll(rig.root, "/home/user")
      .replaceAll(rig.root.replaceAll("/", "-"), "-home-user");
    writeFileSync(join(import.meta.dir, "../fixtures/recordings", `${name}.jsonl`), text);
  };
}
