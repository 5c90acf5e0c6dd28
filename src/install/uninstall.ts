import type { Edit } from "../agents/setup.ts";
import type { Host } from "../host/host.ts";
import { changeFile, type FileChange } from "./change-file.ts";
import { removeEdit } from "./edits.ts";
import { type AgentEdit, editsOn, fingerprintOf, type Receipt, readReceipts, writeReceipts } from "./receipts.ts";
import { removeEmptyFolders } from "./user-file.ts";

/** A key such as `version` goes only if nothing that came later may depend on it. */
function undo(before: string, edits: Edit[], receipt: Receipt | undefined): string {
  const remove = (text: string, edit: Edit) => removeEdit(text, edit, receipt?.blanks ?? {});
  const text = edits.filter(({ kind }) => kind !== "default").reduceRight(remove, before);
  if (text === before) return text;
  const bare = edits.filter(({ kind }) => kind === "default").reduceRight(remove, text);
  const isAsItWas = receipt?.original ? fingerprintOf(bare) === receipt.original : bare === "";
  return isAsItWas ? bare : text;
}

/**
 * Takes back the edits that `selects` picks: those on record, and those of `usual` in case the record is lost.
 * Without `apply` nothing is written.
 */
export function uninstall(
  host: Host,
  usual: AgentEdit[],
  selects: (edit: AgentEdit) => boolean,
  apply: boolean,
): FileChange[] {
  const receipts = readReceipts(host);
  const selected = [...usual, ...editsOn(receipts)].filter(selects);

  const changes = [...Map.groupBy(selected, ({ edit }) => edit.file)].flatMap(([file, group]) => {
    const receipt = receipts.files[file];
    const edits = group.map(({ edit }) => edit);
    const done = () => {
      if (receipt) receipt.edits = receipt.edits.filter((edit) => !selects(edit));
      if (receipt?.edits.length === 0) delete receipts.files[file];
    };
    let mentionsUs = false;
    const change = changeFile(file, apply, (before) => {
      if (!before?.includes("ai-memory")) return { text: before, done };
      mentionsUs = true;
      const text = undo(before, edits, receipt);
      const isOwnFile = edits.some(({ kind }) => kind === "file");
      if (text !== "" || (receipt?.original && !isOwnFile)) return { text, done };
      const untouched = !isOwnFile || edits.some((edit) => edit.kind === "file" && edit.text === before);
      return { text: undefined, disposable: receipt !== undefined && untouched, done };
    });
    // A broken file that we never wrote to is not our concern.
    return change.action !== "none" || (change.error && (receipt || mentionsUs)) ? [change] : [];
  });

  if (apply) writeReceipts(host, { ...receipts, createdFolders: removeEmptyFolders(receipts.createdFolders) });
  return changes;
}
