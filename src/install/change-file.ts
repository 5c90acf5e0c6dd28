import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { redact } from "../events/redact.ts";
import { messageOf } from "../host/failure.ts";
import { withUserUmask } from "../host/umask.ts";
import { backUp, checkWritable, deleteUserFile, readUserFile, writeUserFile } from "./user-file.ts";

const BOM = "\ufeff";

export interface FileChange {
  file: string;
  action: "create" | "update" | "delete" | "none";
  diff?: string;
  backup?: string;
  /** Why the file was left alone. */
  error?: string;
}

export interface Rewrite {
  /** Nothing deletes the file. */
  text: string | undefined;
  /** The file holds nothing of the user's, so there is nothing to back up. */
  disposable?: boolean;
  /** If it is new, it gets the mode of any file that the user makes, and not a private one. */
  shared?: boolean;
  /** Called once the file has this text. */
  done(): void;
}

/** Settings hold keys, and a preview may well be read by an agent. */
function diffOf(file: string, before: string | undefined, after: string | undefined): string {
  const nameOf = (text: string | undefined) => (text === undefined ? "/dev/null" : file);
  const options = { context: 2, headerOptions: FILE_HEADERS_ONLY };
  return redact(
    createTwoFilesPatch(nameOf(before), nameOf(after), before ?? "", after ?? "", undefined, undefined, options),
  );
}

/** A file that cannot be edited is reported and not thrown, so that it does not hold up the other agents. */
export function changeFile(file: string, apply: boolean, rewrite: (text: string | undefined) => Rewrite): FileChange {
  try {
    const stored = readUserFile(file);
    const bom = stored?.startsWith(BOM) ? BOM : "";
    const before = stored?.slice(bom.length);
    const { text, disposable, shared, done } = rewrite(before);
    const action =
      text === before ? "none" : before === undefined ? "create" : text === undefined ? "delete" : "update";
    const change: FileChange = { file, action };
    if (action !== "none") {
      checkWritable(file);
      change.diff = diffOf(file, before, text);
    }
    if (!apply) return change;
    if (action !== "none" && action !== "create" && !disposable) change.backup = backUp(file);
    if (action === "delete") deleteUserFile(file);
    else if (action === "create" && shared) withUserUmask(() => writeUserFile(file, bom + text));
    else if (action !== "none") writeUserFile(file, bom + text);
    done();
    return change;
  } catch (error) {
    // The parsers recurse, so the stack is the limit: thousands of levels.
    const cause = error instanceof RangeError ? "it is nested too deeply" : messageOf(error);
    return { file, action: "none", error: `${file} was left alone: ${cause}.` };
  }
}
