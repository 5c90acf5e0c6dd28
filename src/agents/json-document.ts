import { readFileSync, statSync } from "node:fs";
import { Failure } from "../host/failure.ts";
import { decoded, type Fields } from "../host/fields.ts";

const DOCUMENT_MAX_BYTES = 256 * 1024 * 1024;

/** A transcript that is one JSON document, which has to be read whole. */
export function jsonDocument(path: string): Fields | undefined {
  if (!path.endsWith(".json")) return undefined;
  if (statSync(path).size > DOCUMENT_MAX_BYTES) {
    throw new Failure("invalid", `${path} is over ${DOCUMENT_MAX_BYTES / 2 ** 20} MiB.`);
  }
  return decoded(readFileSync(path, "utf8").trim());
}
