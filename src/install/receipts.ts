// What was installed where, and the little that an exact undoing needs to know. No text of the user's is kept.
import { rmSync } from "node:fs";
import { z } from "zod";
import type { Edit } from "../agents/setup.ts";
import { dataPath } from "../host/data-dir.ts";
import type { Host } from "../host/host.ts";
import { readUserFile, writeUserFile } from "./user-file.ts";

export const PARTS = ["hooks", "mcp", "instructions"] as const;
export type Part = (typeof PARTS)[number];

const AgentEdit = z.object({
  agent: z.string(),
  part: z.enum(PARTS),
  /** The team server that a hook names. */
  server: z.string().optional(),
  edit: z.custom<Edit>((edit) => z.object({ kind: z.string(), file: z.string() }).safeParse(edit).success),
});

const Receipt = z.object({
  /** The hash of the file before our first edit. Absent when we created it. */
  original: z.string().optional(),
  blanks: z.record(z.string(), z.string()),
  edits: z.array(AgentEdit),
  changedAt: z.number(),
});

const Receipts = z.object({ files: z.record(z.string(), Receipt), createdFolders: z.array(z.string()) });

export type AgentEdit = z.infer<typeof AgentEdit>;
export type Receipt = z.infer<typeof Receipt>;
export type Receipts = z.infer<typeof Receipts>;

/** Without receipts our entries are still found, in the usual files. Only an emptied `{}` may then come out differently. */
export function readReceipts(host: Host): Receipts {
  try {
    return Receipts.parse(JSON.parse(readUserFile(dataPath(host, "receipts")) ?? ""));
  } catch {
    return { files: {}, createdFolders: [] };
  }
}

export function writeReceipts(host: Host, receipts: Receipts): void {
  const file = dataPath(host, "receipts");
  if (Object.keys(receipts.files).length === 0) rmSync(file, { force: true });
  else writeUserFile(file, JSON.stringify(receipts));
}

export const editsOn = (receipts: Receipts): AgentEdit[] => Object.values(receipts.files).flatMap(({ edits }) => edits);

export const fingerprintOf = (text: string | undefined): string | undefined =>
  text === undefined ? undefined : Bun.SHA256.hash(text, "hex");
