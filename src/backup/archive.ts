// A backup is a gzipped tar with a manifest of its files' hashes, so that damage shows before anything is replaced.

import { z } from "zod";
import { Failure, messageOf } from "../host/failure.ts";
import { decoded } from "../host/fields.ts";
import { replaceFile } from "../host/replace-file.ts";

const ARCHIVE_VERSION = 1;
const MANIFEST = "manifest.json";

const Manifest = z.object({ version: z.number(), made_at: z.string(), files: z.record(z.string(), z.string()) });

/** By path from the data directory, with forward slashes. */
export type Files = Map<string, Uint8Array>;

const hashOf = (bytes: Uint8Array): string => Bun.SHA256.hash(bytes, "hex");

export async function writeArchive(path: string, files: Files): Promise<void> {
  const manifest: z.input<typeof Manifest> = {
    version: ARCHIVE_VERSION,
    made_at: new Date().toISOString(),
    files: Object.fromEntries([...files].map(([name, bytes]) => [name, hashOf(bytes)])),
  };
  const entries = { [MANIFEST]: JSON.stringify(manifest), ...Object.fromEntries(files) };
  replaceFile(path, await new Bun.Archive(entries, { compress: "gzip" }).bytes());
}

export async function readArchive(path: string): Promise<{ madeAt: string; files: Files }> {
  const refuse = (reason: string) =>
    new Failure("invalid", `${path} cannot be restored: ${reason}. Nothing was changed.`);
  if (!(await Bun.file(path).exists())) throw new Failure("not_found", `${path} is not a file.`);
  const entries = await new Bun.Archive(await Bun.file(path).bytes()).files().catch((error: unknown) => {
    throw refuse(`it is damaged, or not an archive (${messageOf(error)})`);
  });
  if (entries.has("db/memory.sqlite")) {
    throw refuse("it is a backup of the Rust ai-memory. Unpack it, and use `ai-memory import --from-ai-memory`");
  }
  const written = decoded((await entries.get(MANIFEST)?.text()) ?? "");
  if (Number(written.version) > ARCHIVE_VERSION) throw refuse("a newer ai-memory made it, so upgrade this one");
  const manifest = Manifest.safeParse(written).data;
  if (!manifest) throw refuse("it is not a backup of ai-memory");
  const files: Files = new Map();
  for (const [name, hash] of Object.entries(manifest.files)) {
    const bytes = await entries.get(name)?.bytes();
    if (!bytes || hashOf(bytes) !== hash) throw refuse(`${name} in it is missing or damaged`);
    if (name.split(/[/\\]/).some((part) => /^(?:\.*|[a-z]:)$/i.test(part))) throw refuse(`${name} is not a plain path`);
    files.set(name, bytes);
  }
  return { madeAt: manifest.made_at, files };
}
